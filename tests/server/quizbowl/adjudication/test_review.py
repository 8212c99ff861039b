import csv
import io
from unittest import mock

from podium.server.organiser.loading import load
from podium.server.quizbowl.adjudication import queue
from podium.server.quizbowl.kind import KIND
from tests.server.conftest import IN_FINALS, path, phase_row, work
from tests.server.entries import PLAYER, QUIZ, artifact, edit
from tests.server.leaderboards.steps import PRACTICE, enrolment_of, queue_run
from tests.server.quizbowl.adjudication.event import DESK, EVENT_API
from tests.server.quizbowl.adjudication.steps import API, FINAL, recomputed


def open_guesses(organiser):
    return [each["guess"] for each in organiser.get(f"{API}cases", {"open": True}).json()]


def test_the_desk_has_the_rows_of_the_review_file_in_its_order(final, organiser, podium, tmp_path):
    recomputed(organiser, FINAL, "systems", tmp_path)
    folder, review = tmp_path / "systems", tmp_path / "review.csv"
    inputs = ("--questions", folder / "packets", "--runs", folder / "runs")
    assert podium("quizbowl", "score", *inputs, "--review", review).status == 0
    rows = list(csv.DictReader(io.StringIO(review.read_text(encoding="utf-8-sig"))))
    at_the_desk = organiser.get(f"{API}cases", {"open": True}).json()
    assert [(each["qid"], each["part"], each["points"]) for each in at_the_desk] == [
        (row["qid"], int(row["part"]), float(row["points"])) for row in rows
    ]
    assert "Rimaq" in open_guesses(organiser)
    page = organiser.get(f"/organise{path(FINAL)}desk/").text
    assert rows[0]["why"].replace("'", "&#x27;") in page
    assert "could change a rank" in page


def test_the_finalise_page_names_the_ranks_that_could_change_until_none_can(final, organiser):
    def page():
        return organiser.get(f"/organise{path(FINAL)}finalise/").text

    assert "Heavyweight (any size): Owls (1–2), Larks (1–2)." in page()
    for each in organiser.get(f"{API}cases", {"open": True}).json():
        organiser.send(f"{API}adjudications", case=each["case"], verdict=each["verdict"])
    assert "could change" not in page()


def test_a_last_guess_that_earns_nothing_is_evidence_and_no_case(team, clock, sandbox, organiser):
    clock.set(IN_FINALS)
    team().entered(QUIZ, artifact(script=PLAYER.replace('"commit": "commit"', '"buzz": False')))
    cases = organiser.get(f"{API}cases").json()
    assert {each["part"] for each in cases} == {1, 2, 3}


def test_only_new_entries_need_the_whole_review(event, organiser, monkeypatch):
    def waiting():
        return [each["case"] for each in organiser.get(f"{EVENT_API}cases?open=true").json()]

    KIND.tend_cases(event.phase)
    with monkeypatch.context() as patch:
        patch.delattr(queue, "review_all")
        before = waiting()
        reply = organiser.post(DESK, {"case": before[2], "verdict": "accept"})
        assert before[2] not in waiting()
        assert reply.url.endswith(f"?at={waiting()[2]}")
        organiser.post(DESK, {"undo": organiser.get(DESK).context["undoable"].pk})
        assert waiting() == before
    event.enter("late")
    work()
    assert set(waiting()) - set(before)


def test_a_case_that_needs_no_review_comes_back_alone_when_it_is_undone(event, organiser):
    plain = organiser.get(f"{EVENT_API}cases").json()[0]
    organiser.post(DESK, {"case": plain["case"], "verdict": "reject"})
    line = organiser.get(DESK).context["undoable"]
    page = organiser.post(DESK, {"undo": line.pk}, follow=True)
    assert [each.case.key for each in page.context["cases"]] == [plain["case"]]


def test_no_page_or_decision_waits_for_a_large_phases_new_entries(
    event, organiser, anyone, monkeypatch
):
    monkeypatch.setattr(queue, "_MOST_ANSWERS_IN_A_HURRY", 0)
    manage, behind = DESK.removesuffix("desk/"), "may lack some cases"
    assert "Not yet counted" in organiser.get(manage).text
    first = organiser.get(DESK).context["cases"][0].case.key
    event.enter("late")
    work()
    with monkeypatch.context() as patch:
        patch.delattr(queue, "review_all")
        desk = organiser.post(DESK, {"case": first, "verdict": "accept"}, follow=True)
        assert behind in desk.text
        assert "Not yet counted" in organiser.get(manage).text
        assert anyone.get(f"{EVENT_API}cases?open=true").json()
    reviewed = organiser.post(DESK, {"review": ""}, follow=True)
    assert behind not in reviewed.text
    assert reviewed.context["page"].paginator.count > desk.context["page"].paginator.count

    event.enter("later")
    work()
    with mock.patch.object(queue, "review_all", wraps=queue.review_all) as reviews:
        assert "Cases still open" in organiser.get(f"{manage}finalise/").text
    assert (reviews.call_count, behind in organiser.get(DESK).text) == (1, False)


def test_under_a_cap_the_finalise_page_covers_the_divisions_awards_too(files, team, organiser):
    load(edit(files[QUIZ], "[[tracks]]", "[scoring]\nheavyweight_cap = 9_000_000_000\n[[tracks]]"))
    queue_run(enrolment_of(team()), 2)
    queue_run(enrolment_of(team("Larks")), 2, "Beethoven or Mozart", size=8 * 10**9)
    work()
    [warning] = (each for each in KIND.finalising_warnings(phase_row(PRACTICE)) if "Ranks" in each)
    assert "the divisions' ranking: Owls (1–2)" in warning
