"""Hiding and freezing: one rule."""

import pytest

from podium.server.organiser.loading import load
from podium.server.quizbowl.rooms.models import Room
from podium.server.services import mail
from tests.server.conftest import AFTERWARDS, IN_FINALS, path, phase_row, work
from tests.server.entries import AUDIO, QUIZ, answers, edit
from tests.server.leaderboards.steps import (
    API,
    PRACTICE,
    case_of,
    close_and_finalise,
    correct_the_key,
    decide,
    enrolment_of,
    queue_run,
    set_standing,
)
from tests.server.leaderboards.walk import addresses, differences, walk
from tests.server.quizbowl.rooms.live import FORM

FINAL = f"{AUDIO}/final"
held_back = pytest.mark.parametrize(("hold", "lift"), [("hide", "show"), ("freeze", "unfreeze")])


@held_back
def test_no_page_tells_of_a_late_submission_decision_or_rescore(
    files, team, organiser, anyone, hold, lift
):
    rival, late = team("Rival"), team("Late", "undergraduate")
    entries = [queue_run(enrolment_of(rival), 2, "Ludwig"), queue_run(enrolment_of(late), 1)]
    work()
    protest = {"case": case_of(organiser, "Ludwig"), "reason": "His name."}
    assert rival.send(f"{API}protests", **protest).status_code == 201
    rooms = [anyone.post(f"{path(PRACTICE)}practise/", {"system": entries[0]}).url.split("/")[2]]
    pages = addresses(PRACTICE, submissions=entries, rooms=rooms)

    def seen():
        new_room = anyone.post(f"{path(PRACTICE)}play/", FORM).url.split("/")[2]
        script = (room := Room.objects.get(code=new_room)).script
        room.delete()
        as_a_team = {f"team {page}": read for page, read in walk(rival, pages).items()}
        return walk(anyone, pages) | as_a_team | {"a new room": script}

    organiser.act(PRACTICE, hold)
    before = seen()
    assert before[f"team /submissions/{entries[0]}/?track=&"][0] == 200

    queue_run(enrolment_of(late), 5, "Ludwig", name="Surprise")
    work()
    assert decide(organiser, "Ludwig", "accept").status_code == 201
    queue_run(enrolment_of(team("Newcomer")), 4)
    assert differences(before, seen()) == []

    load(correct_the_key(files[QUIZ]))
    key = f"{path(PRACTICE)}key.zip"
    assert differences(before, seen()) == [key, f"team {key}"]
    work()
    assert differences(before, seen()) == [key, f"team {key}"]

    organiser.act(PRACTICE, lift)
    told = {page for page, read in walk(anyone, pages).items() if b"Surprise" in read[2]}
    assert {f"{path(PRACTICE)}{tab}?track=&" for tab in ("", "awards/", "play/")} <= told


@held_back
def test_no_audio_page_tells_of_a_late_submission(team, organiser, anyone, clock, hold, lift):
    clock.set(IN_FINALS)
    rival, late = team("Rival"), team("Late")
    pages = addresses(FINAL, submissions=[rival.entered(AUDIO, answers(3))], track="agent")
    organiser.act(FINAL, hold)
    before = [walk(visitor, pages) for visitor in (anyone, rival)]
    late.entered(AUDIO, answers(9))
    late.submit(AUDIO, answers(12))
    for visitor, then in zip((anyone, rival), before, strict=True):
        assert differences(then, walk(visitor, pages)) == []
    organiser.act(FINAL, lift)
    assert anyone.ranks(FINAL) == [(1, "Late"), (2, "Rival")]


def test_show_undoes_hide_and_nothing_more(files, team, organiser, anyone, clock):
    load(edit(files[AUDIO], "total = 3", 'total = 3\nboard = "after_release"'))
    clock.set(IN_FINALS)
    team().entered(AUDIO, answers())
    assert [organiser.act(FINAL, each).status_code for each in ("hide", "show")] == [302, 302]
    assert "wait until the organiser releases" in organiser.act(FINAL, "show").text
    assert anyone.board(FINAL)["hidden"]
    clock.set(AFTERWARDS)
    organiser.act(FINAL, "release")
    assert anyone.ranks(FINAL) == [(1, "Owls")]


@held_back
def test_only_the_organiser_lifts_it_and_the_days_for_protests_then_start(
    team, organiser, anyone, clock, mailoutbox, hold, lift
):
    organiser.act(PRACTICE, hold)
    queue_run(enrolment_of(team()), 3)
    work()
    close_and_finalise(organiser)
    mail.deliver()
    board = anyone.board(PRACTICE)
    assert (board["final"], board["rows"], board["awards"], mailoutbox) == (True, [], [], [])
    assert "Owls" not in anyone.get(f"{path(PRACTICE)}awards/").text
    organiser.act(PRACTICE, "reopen")
    assert "No team could protest" in organiser.get(f"/organise{path(PRACTICE)}finalise/").text

    clock.set(AFTERWARDS)
    organiser.act(PRACTICE, lift)
    mail.deliver()
    assert anyone.ranks(PRACTICE) == [(1, "Owls")]
    assert phase_row(PRACTICE).takes_protests
    assert ["protest a verdict until 2026-02-17" in each.body for each in mailoutbox] == [True]


def test_a_frozen_board_keeps_its_classes_but_loses_a_disqualified_team(
    files, team, organiser, anyone
):
    owls, larks = team(), team("Larks")
    early = queue_run(enrolment_of(owls), 3)
    queue_run(enrolment_of(larks), 2)
    work()
    load(edit(files[QUIZ], "[[tracks]]", '[scoring]\nclasses = [{name = "open"}]\n[[tracks]]'))
    assert "being rescored" in anyone.get(path(PRACTICE)).text
    organiser.act(PRACTICE, "freeze")
    before = anyone.board(PRACTICE), owls.shown(early)
    assert (before[0]["teams"], len(before[0]["boards"]), len(before[1]["scores"])) == (2, 3, 3)
    late = queue_run(enrolment_of(owls), 5)
    work()
    assert (anyone.board(PRACTICE), owls.shown(early)) == before
    assert owls.shown(late)["scores"].keys() == before[1]["scores"].keys()
    set_standing(organiser, owls, "disqualify")
    assert anyone.ranks(PRACTICE) == [(1, "Larks")]
    set_standing(organiser, owls, "reinstate")
    assert anyone.board(PRACTICE) == before[0]


def test_a_teams_late_entries_tell_it_of_no_later_decision_or_correction(files, team, organiser):
    owls = team()

    def enter():
        entry = queue_run(enrolment_of(owls), 2, "Ludwig")
        work()
        return entry

    early = enter()
    assert decide(organiser, "Ludwig", "accept").status_code == 201
    organiser.act(PRACTICE, "freeze")
    late = enter()
    then = owls.shown(late)
    assert then["scores"] == owls.shown(early)["scores"] != {}
    assert decide(organiser, "Ludwig", "reject").status_code == 201
    assert owls.shown(late) == then
    load(correct_the_key(files[QUIZ]))
    assert owls.shown(late) == then
    assert owls.shown(enter())["scores"] == then["scores"]
    assert owls.shown(late) == then
    organiser.act(PRACTICE, "unfreeze")
    now = owls.shown(late)["scores"]
    assert now["heavyweight"]["score"] == pytest.approx(then["scores"]["heavyweight"]["score"] / 3)
    organiser.act(PRACTICE, "freeze")
    assert owls.shown(late)["scores"] == now


@held_back
def test_the_organiser_is_warned_of_days_for_protests_that_teams_cannot_use(
    organiser, clock, hold, lift
):
    for action in ("close", "release", hold):
        organiser.act(PRACTICE, action)
    manage = f"/organise{path(PRACTICE)}"
    assert "these days run on" in organiser.get(manage).text
    assert "cannot while results are held back" in organiser.post(f"{manage}finalise/").text
    clock.set(AFTERWARDS)
    assert organiser.post(f"{manage}finalise/").status_code == 302
