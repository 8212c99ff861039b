"""Tossup 1 has 55 tokens, a picture at 30, and decision points at 7, 12, 19, 26, 29, 31 and 38."""

import io
import json

import pytest
from PIL import Image

from podium.server.organiser.loading import load
from podium.server.quizbowl.rooms import store
from tests.server.entries import QUIZ, edit
from tests.server.quizbowl.rooms.made import system


def started(table, *systems, teams=("Owls", "Larks")):
    room = table(*systems)
    players = [room.join(team) for team in teams]
    room.next()
    return room, *players


def test_nothing_of_a_tossup_is_seen_before_its_time(table):
    room, owls, _ = started(table, system("Late", [(49, "Al-Jabbar")]))
    for second in range(1, 30):
        room.wait(1)
        for seen in (room.seen(owls), room.seen()):
            assert len(seen["tokens"]) == second
            assert not any(word in json.dumps(seen) for word in ("Orion", "Jabbar", "49", "55"))
    assert owls.get(f"{room.url}pictures/0/30").status_code == 404
    room.wait(1)
    assert room.seen(owls)["tokens"][-2:] == ["here.", None]
    drawn = Image.open(io.BytesIO(owls.get(f"{room.url}pictures/0/30").content))
    assert (drawn.format, dict(drawn.getexif())) == ("JPEG", {})
    for later in ("1/2", "4/45", "999/1"):
        assert room.host.get(f"{room.url}pictures/{later}").status_code == 404


@pytest.mark.parametrize(("position", "points"), [(1, "15"), (7, "15"), (8, "13"), (13, "12")])
def test_a_buzz_scores_as_a_commit_at_the_next_decision_point(table, position, points):
    room, owls, _ = started(table)
    room.wait(position)
    room.move(owls, "buzz")
    room.say(owls, "orion")
    assert room.scores == {"Owls": points, "Larks": "0"}


def test_the_first_buzz_locks_the_rest_out_and_a_wrong_team_stays_out(table):
    room, owls, larks = started(table)
    room.wait(5)
    step = room.seen()["step"]
    assert [room.move(each, "buzz", step=step) for each in (owls, larks)] == [204, 409]
    assert (room.move(larks, "buzz"), room.move(larks, "answer", guess="Orion")) == (409, 409)
    room.wait(4)
    room.say(owls, "Taurus")
    room.wait(2.5)
    assert (room.seen()["stage"], len(room.seen()["tokens"])) == ("reading", 5)
    assert (room.move(owls, "buzz"), room.move(larks, "buzz", step=step)) == (409, 409)
    assert room.move(larks, "buzz") == 204


def test_a_wrong_buzz_costs_a_team_the_penalty_that_it_costs_a_system(table, files):
    load(edit(files[QUIZ], "[[tracks]]", "[scoring]\npenalty = 5\n[[tracks]]"))
    room, owls, _ = started(table, system("Rash", [(7, "Taurus")]))
    room.wait(11)
    room.move(owls, "buzz")
    room.say(owls, "Leo")
    assert room.scores == {"Larks": "0", "Owls": "-5", "Rash Lab: Rash": "-5"}


def test_a_system_buzzes_where_it_committed_and_all_are_shown_afterwards(table):
    commits = {"Rash": (7, "Taurus"), "Sure": (19, "Orion"), "Slow": (38, "Orion"), "Shy": None}
    room, owls, _ = started(table, *(system(name, [at]) for name, at in commits.items()))
    room.wait(7.5)
    assert room.seen()["buzzes"] == []
    room.wait(0.5)
    assert (room.seen()["stage"], room.move(owls, "buzz")) == ("ruling", 409)
    room.wait(17)
    seen = room.seen(owls)
    assert [(b["name"], b["position"], b["late"], b["points"]) for b in seen["buzzes"]] == [
        ("Rash Lab: Rash", 7, False, "0"),
        ("Sure Lab: Sure", 19, False, "12"),
        ("Slow Lab: Slow", 38, True, None),
    ]
    assert len(seen["tokens"]) == 55
    assert seen["answer"].startswith("<b><u>Orion</u></b>")


def test_a_person_who_is_as_early_as_a_system_goes_first(table):
    room, owls, _ = started(table, system("Sure", [(7, "Orion")]))
    room.wait(7.5)
    room.move(owls, "buzz")
    room.say(owls, "Orion")
    room.wait(3)
    assert room.scores == {"Owls": "15", "Larks": "0", "Sure Lab: Sure": "0"}


@pytest.mark.parametrize(
    ("replies", "correct"),
    [
        (["Mary Shelley"], True),
        (["Mary"], True),
        (["Percy"], False),
        (["Percy Mary"], False),
        (["Mary or Percy"], False),
        ([""], False),
        (["Shelley", "Shelley"], False),
    ],
)
def test_a_prompt_asks_again_and_tells_nothing(table, replies, correct):
    room, owls, _ = started(table)
    room.go_to("Tossup 2")
    room.wait(3)
    room.move(owls, "buzz")
    step = room.seen()["step"]
    room.say(owls, "Shelley")
    assert room.seen()["buzzes"][0]["prompted"] == ["Shelley"]
    assert "Mary" not in json.dumps(room.seen(owls))
    assert room.move(owls, "answer", guess="Shelley", step=step) == 409
    for reply in replies:
        room.say(owls, reply)
    assert room.seen()["buzzes"][0]["correct"] is correct


def test_an_answer_not_given_in_time_is_wrong_and_an_unanswered_tossup_goes_dead(table):
    room, owls = started(table, teams=["Owls"])
    room.wait(2)
    room.move(owls, "buzz")
    room.wait(9.5)
    assert room.seen()["seconds"] == 0.5
    room.move(owls, "lapse")
    room.wait(3)
    assert (room.seen()["stage"], room.scores) == ("review", {"Owls": "0"})


def test_an_answer_held_up_by_a_dropped_connection_still_counts(table):
    room, owls, _ = started(table)
    room.wait(2)
    room.move(owls, "buzz")
    room.wait(29)
    assert room.seen()["seconds"] == 0
    room.say(owls, "Orion")
    assert room.scores["Owls"] == "15"


def test_overruling_in_time_lets_the_tossup_go_on_and_later_moves_its_points(table):
    room, owls, larks = started(table)
    room.wait(2)
    room.move(owls, "buzz")
    room.say(owls, "Orion")
    assert room.move(larks, "overrule", target="t1", correct="false") == 403
    room.move(room.host, "overrule", target="t1", correct="false")
    room.wait(13)
    room.move(larks, "buzz")
    room.say(larks, "Orion")
    room.wait(3)
    assert room.scores == {"Larks": "13", "Owls": "0"}
    room.move(room.host, "overrule", target="t1", correct="true")
    assert (room.seen()["stage"], room.scores) == ("review", {"Owls": "15", "Larks": "0"})
    room.next()
    sheet = owls.get(f"{room.url}scoresheet/").text
    assert "Owls</bdi></small><b>15</b>" in sheet
    assert "<b>15</b> <span>right: 10, + 3 in quarter 1, + 2 for the power" in sheet
    assert "<b>0</b> <span>void, since an earlier buzz was right" in sheet
    assert ("Reject" in sheet, owls.post(f"{room.url}scoresheet/").status_code) == (False, 403)
    room.correct(0, "t1", "false")
    assert (room.seen()["title"], room.scores) == ("Bonus 1, part 1", {"Larks": "13", "Owls": "0"})


def test_a_skip_waits_for_what_is_typed_and_a_late_answer_is_told_from_a_repeat(table):
    room, owls, larks = started(table)
    room.wait(2)
    room.move(owls, "buzz")
    step = room.seen()["step"]
    assert [room.move(room.host, "next") for _ in ["double", "click"]] == [204, 204]
    room.wait(2)
    assert (room.seen()["step"], room.seen()["seconds"]) == (step, 0)
    sent = {"guess": "Taurus", "step": step, "id": "a"}
    assert [room.move(owls, "answer", **sent) for _ in ["sent", "again"]] == [204, 204]
    assert room.seen()["buzzes"][0]["guess"] == "Taurus"
    room.next()
    room.move(larks, "buzz")
    late = {"action": "answer", "guess": "Orion", "step": room.seen()["step"], "prompts": 0}
    room.next()
    reply = larks.post(f"{room.url}move", late | {"id": "b"}).json()
    assert reply == {"errors": ["the answer 'Orion' came too late, and does not count"]}


def test_a_match_stands_still_while_paused_or_unwatched(table):
    room, owls, _ = started(table, system("Sure", [(12, "Orion")]))
    room.wait(4)
    room.move(room.host, "pause")
    room.wait(20)
    assert (len(room.seen()["tokens"]), room.move(owls, "buzz")) == (4, 409)
    room.move(room.host, "resume")
    room.wall.now += 3_600
    store.questions_of.cache_clear()
    store.move(room.code)
    assert (room.seen()["stage"], len(room.seen()["tokens"])) == ("reading", 6)
