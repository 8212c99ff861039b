import csv
import io
import zipfile

import pytest

from podium.server.accounts.models import Team
from podium.server.competitions.kinds import kind_named
from podium.server.organiser.loading import load
from tests.judge.servers import faulty
from tests.server.conftest import AFTERWARDS, IN_FINALS, body, path, work
from tests.server.entries import AUDIO, QUIZ, answers, edit
from tests.server.leaderboards.steps import (
    PRACTICE,
    close_and_finalise,
    decide,
    enrolment_of,
    finalise,
    queue_run,
    set_standing,
)

EXPORT = f"/organise{path(PRACTICE)}export.zip"


def won(visitor, phase=PRACTICE):
    return {each["title"]: each["teams"] for each in visitor.board(phase)["awards"]}


@pytest.fixture
def entrant(team):
    def enter(name, division, right, **more):
        made = team(name, division)
        made.pk = queue_run(enrolment_of(made), right, name=f"{name} entry", **more)
        work()
        return made

    return enter


def test_classes_have_second_places_and_undergraduates_are_academic(entrant, organiser, anyone):
    entrant("Firm", "other", 5, size=10**9)
    entrant("College", "undergraduate", 4)
    entrant("Lab", "academic", 3)
    entrant("School", "secondary", 3)
    close_and_finalise(organiser)
    assert won(anyone) == {
        "Winner, Heavyweight (any size)": ["Firm"],
        "Second place, Heavyweight (any size)": ["College"],
        "Winner, Middleweight (under 6 GB)": ["Firm"],
        "Second place, Middleweight (under 6 GB)": ["College"],
        "Winner, Lightweight (under 500 MB)": ["College"],
        "Second place, Lightweight (under 500 MB)": ["Lab", "School"],
        "Best system from an academic team": ["College"],
        "Best system from undergraduates": ["College"],
        "Best system from secondary education": ["School"],
    }
    assert anyone.ranks(PRACTICE, division="academic") == [(1, "College"), (2, "Lab")]


def test_a_shared_first_place_takes_the_second_too(team, organiser, anyone):
    for name, right in {"Owls": 3, "Larks": 3, "Wrens": 1}.items():
        queue_run(enrolment_of(team(name)), right)
    work()
    assert anyone.ranks(PRACTICE) == [(1, "Owls"), (1, "Larks"), (3, "Wrens")]
    close_and_finalise(organiser)
    assert {tuple(each["teams"]) for each in anyone.board(PRACTICE)["awards"]} == {
        ("Owls", "Larks")
    }
    assert anyone.get(f"{path(PRACTICE)}awards/").text.count("as first place is shared") == 3


def test_divisions_go_by_the_undeflated_score_under_a_heavyweight_cap(
    files, entrant, organiser, anyone
):
    load(edit(files[QUIZ], "[[tracks]]", "[scoring]\nheavyweight_cap = 10_000_000_000\n[[tracks]]"))
    large = entrant("Large", "academic", 4, size=9 * 10**9)
    queue_run(enrolment_of(large), 1, name="Its best after deflation")
    entrant("Small", "academic", 3)
    entrant("Over the cap", "secondary", 2, size=11 * 10**9)
    close_and_finalise(organiser)
    awards = won(anyone)
    assert awards["Winner, Heavyweight (under 10 GB)"] == ["Small"]
    assert awards["Best system from an academic team"] == ["Large"]
    assert awards["Best system from secondary education"] == ["Over the cap"]
    assert "Large entry</bdi> · 0.4002" in anyone.get(f"{path(PRACTICE)}awards/").text
    assert anyone.board(PRACTICE)["boards"] == ["heavyweight", "middleweight", "lightweight"]


def test_final_awards_outlast_changes_to_tracks_and_teams(files, entrant, organiser, anyone):
    entrant("Owls", "academic", 3)
    entrant("Larks", "secondary", 2)
    close_and_finalise(organiser)

    def seen():
        page = anyone.get(f"{path(PRACTICE)}awards/").text
        return [page, str(anyone.board(PRACTICE)), str(anyone.board(PRACTICE, division="academic"))]

    before = seen()
    added = '"Programs"\n[[tracks]]\nslug = "more"\ntitle = "More"'
    load(edit(files[QUIZ], '"Systems"', added))
    Team.objects.filter(name="Owls").update(name="Tawny", division="other")
    assert [text.replace("Tawny", "Owls") for text in seen()] == before
    assert "Tawny</bdi></b><small><bdi>Owls entry" in seen()[0]
    organiser.act(PRACTICE, "reopen")
    assert anyone.ranks(PRACTICE, division="academic") == []


@pytest.mark.parametrize(
    ("first", "then"), [("disqualify", "reinstate"), ("reinstate", "disqualify")]
)
def test_a_reopened_board_agrees_with_the_teams_page(entrant, organiser, anyone, first, then):
    owls = entrant("Owls", "academic", 3)

    def is_out():
        out = anyone.ranks(PRACTICE) == []
        assert bool(owls.shown(owls.pk)["disqualification"]) == out
        return out

    set_standing(organiser, owls, first)
    close_and_finalise(organiser)
    set_standing(organiser, owls, then)
    assert is_out() == (first == "disqualify")
    organiser.act(PRACTICE, "reopen")
    assert is_out() == ("Disqualified:" in organiser.get("/organise/teams/").text)
    assert is_out() == (then == "disqualify")


def test_reinstating_a_team_leaves_an_entrys_own_disqualification(entrant, organiser, anyone):
    owls = entrant("Owls", "academic", 3)
    form = {"action": "disqualify", "reason": "Two teams."}
    organiser.post(f"/organise/submissions/{owls.pk}/", form)
    for action in ("disqualify", "reinstate"):
        set_standing(organiser, owls, action)
    assert anyone.ranks(PRACTICE) == []


def test_a_board_of_estimates_says_so_and_gives_no_awards(files, team, organiser, anyone, clock):
    pytest.importorskip("openai")
    final = f"{AUDIO}/final"
    clock.set(IN_FINALS)
    with faulty() as server:
        judge = f'kind = "endpoint"\nurl = "{server.url}"\nmodel = "small"\nestimate = true'
        load(edit(files[AUDIO], 'kind = "none"', judge))
        team().entered(AUDIO, answers(1))
    clock.set(AFTERWARDS)
    close_and_finalise(organiser, final)
    board = anyone.board(final)
    assert (board["estimate"], board["teams"], board["awards"]) == (True, 1, [])
    for tab in ("", "awards/"):
        assert "gives no awards" in anyone.get(path(final) + tab).text
    assert "Owls" not in anyone.get(f"{path(final)}awards/").text


def test_export_and_finalise_wait_for_a_rescore(entrant, organiser):
    entrant("Owls", "academic", 3)
    for action in ("close", "release", "rescore"):
        organiser.act(PRACTICE, action)
    replies = organiser.get(EXPORT), finalise(organiser)
    assert [each.status_code for each in replies] == [409, 409]
    assert "still being rescored: 1" in replies[0].text
    work()
    assert organiser.get(EXPORT).status_code == 200


def test_an_export_that_a_decision_overtakes_is_refused(entrant, organiser, monkeypatch):
    entrant("Owls", "academic", 3, last="Ludwig")
    kind = kind_named("quizbowl")
    monkeypatch.setattr(kind, "export_records", lambda *_: decide(organiser, "Ludwig", "accept"))
    assert "scores changed" in organiser.get(EXPORT).text


def test_an_export_names_what_it_leaves_out(entrant, organiser):
    set_standing(organiser, entrant("Owls", "academic", 3), "disqualify")
    queue_run(enrolment_of(entrant("Larks", "other", 2)), 4)
    bundle = zipfile.ZipFile(io.BytesIO(body(organiser.get(EXPORT))))
    rows = csv.DictReader(io.StringIO(bundle.read("left-out.csv").decode("utf-8-sig")))
    assert [(row["team"], row["why"]) for row in rows] == [
        ("Owls", "disqualified"),
        ("Larks", "queued"),
    ]
    assert b"There are 2." in bundle.read("README.txt")
