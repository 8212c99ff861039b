import pytest

from podium.server.accounts.models import Enrolment
from podium.server.organiser.loading import load
from podium.server.quizbowl.adjudication.models import Decision
from podium.server.submissions.models import Submission
from tests.server.conftest import path, work
from tests.server.entries import AUDIO, QUIZ, answers, edit
from tests.server.quizbowl.adjudication.steps import API, FINAL, case, decide, recomputed


def test_the_desk_groups_doubts_and_names_no_system(final, organiser):
    waiting = organiser.get(f"{API}cases", {"open": True}).json()
    [doubt] = [each for each in waiting if each["guess"] == "Lear"]
    assert (doubt["systems"], doubt["points"]) == (2, 6.66)
    page = organiser.get(f"/organise{path(FINAL)}desk/").text
    assert "Goneril" in page
    assert not any(name in page for name in ("Owls", "Larks", "player"))


def test_a_decision_moves_the_human_score_and_a_reversal_moves_it_back(final, organiser, anyone):
    organiser.act(FINAL, "release")
    assert anyone.ranks(FINAL) == [(1, "Owls"), (2, "Larks")]
    decide(organiser, "Rimaq", "accept", reason="The Quechua name.")
    leader = anyone.board(FINAL)["rows"][0]
    assert leader["team"] == "Larks"
    assert (leader["columns"]["overall"], leader["score"]) == pytest.approx(
        (15 / 49.98, 30 / 49.98)
    )
    decide(organiser, "Rimaq", "reversed")
    assert anyone.ranks(FINAL) == [(1, "Owls"), (2, "Larks")]
    assert decide(organiser, "Rimaq", "reversed").status_code == 409
    assert [line["verdict"] for line in anyone.get(f"{API}adjudications").json()] == [
        "accept",
        "reversed",
    ]
    assert "The Quechua name." in anyone.get(f"{path(FINAL)}adjudications.csv").text


def test_the_log_cannot_be_rewritten(final, organiser):
    decide(organiser, "Lear", "accept")
    line = Decision.objects.get()
    for change in (line.save, line.delete, Decision.objects.all().delete, Decision.objects.update):
        with pytest.raises(TypeError, match="append-only"):
            change()


def test_a_last_position_leaves_later_commits_alone(final, organiser):
    decide(organiser, "Rimaq", "accept", last_position=6)
    assert organiser.ranks(FINAL, live=True)[0] == (1, "Owls")
    decide(organiser, "Rimaq", "accept", last_position=7)
    assert organiser.ranks(FINAL, live=True)[0] == (1, "Larks")


def test_a_protest_opens_a_case_only_in_its_window(final, organiser, clock, team):
    owls, larks = final
    protest = {"case": case(organiser, "Mercury"), "reason": "It is also a metal."}
    assert larks.send(f"{API}protests", **protest).status_code == 409
    organiser.act(FINAL, "release")
    assert [larks.send(f"{API}protests", **protest).status_code for _ in range(2)] == [201, 409]
    assert team("Absent").send(f"{API}protests", **protest).status_code == 403

    def open_cases():
        return [each["guess"] for each in organiser.get(f"{API}cases", {"open": True}).json()]

    assert open_cases()[0] == "Mercury"
    decide(organiser, "Mercury", "accept")
    assert "Mercury" not in open_cases()
    decide(organiser, "Mercury", "reversed")
    assert open_cases()[0] == "Mercury"
    clock.set("2026-02-17 12:00:01")
    assert owls.send(f"{API}protests", **protest).status_code == 409


def test_finalising_warns_then_sets_the_awards_and_holds_the_ranks(final, organiser, anyone, files):
    def finalise(**form):
        return organiser.post(f"/organise{path(FINAL)}finalise/", form)

    assert "released first" in finalise(despite=1).text
    organiser.act(FINAL, "release")
    decide(organiser, "Rimaq", "accept")
    organiser.act(FINAL, "rescore")
    assert "still being scored: 2" in finalise(despite=1).text
    work()
    waiting = organiser.get(f"{API}cases", {"open": True}).json()
    assert f"still open at the desk: {len(waiting)}." in finalise().text
    assert finalise(despite=1).status_code == 302

    assert {award["title"]: award["teams"] for award in anyone.board(FINAL)["awards"]} == {
        "Winner, Heavyweight (any size)": ["Larks"],
        "Winner, Middleweight (under 6 GB)": ["Larks"],
        "Winner, Lightweight (under 500 MB)": ["Larks"],
        "Second place, Heavyweight (any size)": ["Owls"],
        "Second place, Middleweight (under 6 GB)": ["Owls"],
        "Second place, Lightweight (under 500 MB)": ["Owls"],
        "Best system from an academic team": ["Owls"],
        "Best system from secondary education": ["Larks"],
    }
    assert decide(organiser, "Rimaq", "reversed").status_code == 409
    table = anyone.board(FINAL)
    assert (
        "left as it was"
        in load(edit(files[QUIZ], "[[tracks]]", "[scoring]\npower = 0\n[[tracks]]"))[1]
    )
    enrolment = Enrolment.objects.get(team__name="Larks", competition__slug=QUIZ)
    form = {"action": "disqualify", "reason": "Later conduct."}
    assert organiser.post(f"/organise/teams/{enrolment.pk}/", form).status_code == 302
    assert anyone.board(FINAL) == table
    organiser.post(f"/organise/teams/{enrolment.pk}/", {"action": "reinstate"})
    organiser.act(FINAL, "reopen")
    assert decide(organiser, "Rimaq", "reversed").status_code == 201


def test_a_corrected_answer_line_rescores_without_playing_again(final, organiser, files):
    records = set(Submission.objects.values_list("record"))
    edit(files[QUIZ].with_name("final.jsonl"), "Lima</u></b> [", "Lima</u></b> [or <u>Rimaq</u>; ")
    load(files[QUIZ])
    work()
    assert organiser.ranks(FINAL, live=True) == [(1, "Larks"), (2, "Owls")]
    assert set(Submission.objects.values_list("record")) == records


def test_a_freeze_holds_back_the_guesses_too(files, organiser, anyone):
    organiser.act(f"{QUIZ}/practice", "freeze")
    assert anyone.get(f"/api{path(f'{QUIZ}/practice')}cases").status_code == 403


def test_new_limits_leave_the_board_alone(final, organiser, files):
    assert load(edit(files[QUIZ], "[[tracks]]", "[limits]\ncall_seconds = 5\n[[tracks]]"))[
        1
    ].endswith("updated")
    assert len(organiser.ranks(FINAL, live=True)) == 2


def test_the_export_gives_the_same_table_on_the_command_line(final, organiser, tmp_path):
    decide(organiser, "Rimaq", "accept")
    decide(organiser, "a\0<b>=1", "accept")
    systems = recomputed(organiser, FINAL, "systems", tmp_path)["systems"]
    assert [system["name"] for system in systems] == ["000002-larks", "000001-owls"]
    for board in ("lightweight", "middleweight", "heavyweight"):
        rows = organiser.board(FINAL, board=board, live=True)["rows"]
        assert [(r["rank"], r["score"]) for r in rows] == [
            (s["ranks"][board], s["adjusted"][board]) for s in systems
        ]
    assert [row["interval"] for row in rows] == [system["interval"] for system in systems]


def test_a_judged_export_needs_no_judge_to_recompute(team, organiser, files, tmp_path):
    pytest.importorskip("torch")
    load(edit(files[AUDIO], 'kind = "none"', 'kind = "local"'))
    team().entered(AUDIO, answers(3, chain="The siren grows louder, drops in pitch, then fades."))
    phase = f"{AUDIO}/preliminary"
    [entry] = recomputed(organiser, phase, "agent", tmp_path / "export")["submissions"]
    [row] = organiser.board(phase, live=True)["rows"]
    assert (row["score"], row["interval"]) == (entry["reasoning"], entry["interval"])
    assert entry["reasoning"] > 0
