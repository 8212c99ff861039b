"""A decision on an answer that is then corrected counts only once it is confirmed."""

import pytest

from podium.server.accounts.models import Enrolment
from podium.server.jobs.evaluation import evaluate
from podium.server.leaderboards import scores
from podium.server.organiser import phases
from podium.server.organiser.loading import load
from podium.server.quizbowl.adjudication.decisions import in_force
from podium.server.quizbowl.adjudication.models import Decision
from podium.server.submissions.models import Status, Submission
from tests.server.conftest import body, path, phase_row, work
from tests.server.entries import QUIZ, edit
from tests.server.quizbowl.adjudication.event import EVENT
from tests.server.quizbowl.adjudication.steps import API, FINAL, case, decide, recomputed

DESK = f"/organise{path(FINAL)}desk/"
LINE = '"answerline": "<b><u>Lima</u></b> [', '"answerline": "<b><u>Lima</u></b> [or Callao; '
ALTERNATIVES = LINE[0], f'"clean_answers": ["Callao"], {LINE[0]}'


def correct(files, old, new):
    edit(files[QUIZ].with_name("final.jsonl"), old, new)
    said = load(files[QUIZ])[1]
    work()
    return said


def leader(organiser):
    return organiser.ranks(FINAL, live=True)[0][1]


def undo(organiser):
    line = organiser.get(DESK).context["undoable"]
    return line and organiser.post(DESK, {"undo": line.pk})


@pytest.mark.parametrize("change", [LINE, ALTERNATIVES])
def test_it_counts_nowhere_until_it_is_confirmed(final, organiser, files, tmp_path, change):
    organiser.act(FINAL, "release")
    decide(organiser, "Rimaq", "accept", reason="The Quechua name.", last_position=9)
    decide(organiser, "Mercury", "accept")
    assert "1 adjudications on a changed answer" in correct(files, *change)

    assert leader(organiser) == "Owls"
    assert [each.guess for each in in_force(phase_row(FINAL))] == ["Mercury"]
    larks = Submission.objects.get(enrolment__team__name="Larks")
    assert b"Quechua" not in body(organiser.get(f"/submissions/{larks.pk}/report"))
    if change is LINE:
        assert "owls" in recomputed(organiser, FINAL, "systems", tmp_path)["systems"][0]["name"]
    first, _, last = organiser.get(f"{API}adjudications").json()
    assert (last["verdict"], last["suspends"]) == ("reversed", first["id"])
    assert "awaits confirmation" in final[0].get(f"{path(FINAL)}adjudications/").text
    assert "only if you confirm them: 1" in organiser.get(f"/organise{path(FINAL)}finalise/").text
    assert organiser.get(f"{API}cases", {"open": True}).json()[0]["guess"] == "Rimaq"

    decide(organiser, "Rimaq", "accept", last_position=9)
    assert leader(organiser) == "Larks"
    assert "if you confirm it" not in organiser.get(DESK).text
    undo(organiser)
    assert (leader(organiser), "if you confirm it" in organiser.get(DESK).text) == ("Owls", True)
    decide(organiser, "Rimaq", "reversed", last_position=9)
    assert "if you confirm it" not in organiser.get(DESK).text


def test_taking_the_correction_back_confirms_nothing(final, organiser, files):
    decide(organiser, "Rimaq", "accept")
    correct(files, *LINE)
    correct(files, *reversed(LINE))
    assert (leader(organiser), "if you confirm it" in organiser.get(DESK).text) == ("Owls", True)
    decide(organiser, "Rimaq", "accept")
    assert leader(organiser) == "Larks"


def test_an_undo_does_not_bring_back_a_decision_on_the_old_answer(final, organiser, files):
    decide(organiser, "Rimaq", "accept")
    decide(organiser, "Rimaq", "reversed")
    correct(files, *LINE)
    undo(organiser)
    assert (leader(organiser), "if you confirm it" in organiser.get(DESK).text) == ("Owls", True)


def test_undo_restores_each_earlier_decision_in_turn(final, organiser):
    for verdict in ("accept", "reject", "reversed"):
        decide(organiser, "Rimaq", verdict, reason=f"I {verdict}.")
    found = []
    while undo(organiser):
        found.append([each.reason for each in in_force(phase_row(FINAL))] + [leader(organiser)])
    assert found == [["I reject.", "Owls"], ["I accept.", "Larks"], ["Owls"]]


def test_a_form_sent_twice_counts_once_and_an_old_one_overrules_nobody(final, organiser):
    form = {"case": case(organiser, "Rimaq"), "verdict": "accept", "seen": 0}
    assert [organiser.post(DESK, form).status_code for _ in range(2)] == [302, 302]
    assert organiser.post(DESK, form | {"verdict": "reject"}).status_code == 409
    line = Decision.objects.get()
    assert [organiser.post(DESK, {"undo": line.pk}).status_code for _ in range(2)] == [302, 302]
    assert Decision.objects.count() == 2


def test_a_page_from_before_a_correction_decides_nothing(event, organiser):
    desk = f"/organise{path(EVENT)}desk/"
    shown = organiser.get(desk).context["cases"][0].case
    edit(event.key, shown.answer_line, "_Lima_")
    load(event.file)
    work()
    form = {"case": shown.key, "verdict": "accept", "answer_seen": shown.answer_hash}
    assert "has been corrected" in organiser.post(desk, form).text
    assert not Decision.objects.exists()


def test_a_failed_rescoring_holds_the_old_board_until_the_entry_is_disqualified(event, anyone):
    before = anyone.board(EVENT)["rows"]
    load(edit(event.file, "penalty = 60", "penalty = 0"))
    failed, *others = Submission.objects.all()
    Submission.objects.filter(pk=failed.pk).update(status=Status.FAILED)
    for each in [*others, event.enter("late")]:
        evaluate(str(each.pk), each.turn)
    scores.finish_rescores()
    assert anyone.board(EVENT)["rows"] == before
    assert "being rescored" in anyone.get(path(EVENT)).text
    phases.disqualify_team(Enrolment.objects.get(pk=failed.enrolment_id), "It cannot be scored.")
    assert scores.outdated(event.phase).exists()
    scores.finish_rescores()
    rows = anyone.board(EVENT)["rows"]
    assert (len(rows), min(row["score"] for row in rows) >= 0) == (5, True)
    assert not scores.outdated(event.phase).exists()
