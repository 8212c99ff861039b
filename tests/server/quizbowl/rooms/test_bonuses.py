import json
from collections import Counter

from podium.server.quizbowl.rooms.models import Consultation, Suggestion
from tests.server.quizbowl.rooms.made import system


def at_a_bonus(table, *systems, teams=("Owls", "Larks"), title="Bonus 1, part 1"):
    room = table(*systems, counts="on")
    players = [room.join(team) for team in teams]
    room.go_to(title)
    return room, *players


def stored():
    return [
        (each.team, each.first, [one.guess for one in each.suggestions.all()], each.final)
        for each in Consultation.objects.all()
    ]


def test_suggestions_come_unnamed_after_every_first_answer_and_all_three_are_stored(table):
    room, owls, larks = at_a_bonus(table, system("Sage", answers=["Sverige", "Uppsala"]))
    room.say(owls, "Norway")
    assert room.move(owls, "answer", guess="Denmark") == 409
    for who in (owls, larks, None):
        assert not any(word in json.dumps(room.seen(who)) for word in ("Sverige", "Sweden"))
    assert "Norway" not in json.dumps([room.seen(larks), room.seen()])
    room.say(larks, "")
    assert room.seen(owls)["suggestions"] == [
        {"guess": "Sverige", "confidence": 0.75, "explanation": "It <i>came</i> to me."}
    ]
    assert "Sverige" not in json.dumps(room.seen())
    room.say(owls, "Sverige")
    assert set(room.scores.values()) == {"0"}
    room.say(larks, "Finland")
    assert room.scores == {"Owls": "3.33", "Larks": "0", "Sage Lab: Sage": "3.33"}
    assert stored() == [
        ("Owls", "Norway", ["Sverige"], "Sverige"),
        ("Larks", "", ["Sverige"], "Finland"),
    ]
    assert not any(word in json.dumps(room.seen(owls)) for word in ("Uppsala", "fourteen"))


def test_out_of_time_a_first_answer_stands_and_an_absent_team_leaves_no_record(table):
    room, owls, _ = at_a_bonus(table, system("Sage", answers=["Norway"]))
    room.say(owls, "Sweden")
    room.wait(room.seen()["seconds"] + 19.5)
    assert room.seen()["stage"] == "first"
    room.wait(20)
    room.move(owls, "lapse")
    room.wait(0.5)  # The absent team is waited for only once.
    assert stored() == [("Owls", "Sweden", ["Norway"], "Sweden")]
    assert room.scores["Owls"] == "3.33"


def test_a_team_that_missed_its_first_answer_scores_but_credits_no_system(table):
    room, owls = at_a_bonus(table, system("Sage", answers=["Sweden"]), teams=["Owls"])
    room.next()
    room.say(owls, "Sweden")
    assert (stored(), room.scores["Owls"]) == ([], "3.33")


def test_each_system_is_shown_equally_often_and_in_every_place(table):
    names = ["A", "B", "C", "D", "E"]
    systems = [system(name, answers=[name] * 18) for name in names]
    room, *players = at_a_bonus(table, *systems, teams=("Owls", "Larks", "Wrens"))
    while (stage := room.seen()["stage"]) != "over":
        for player in players if stage == "first" else ():
            room.say(player, "?")
        room.next()
        counts = Counter(Suggestion.objects.values_list("guess", flat=True))
        assert max(counts[name] for name in names) - min(counts[name] for name in names) <= 1
    shown = [suggestions for _, _, suggestions, _ in stored()]
    assert {len(set(each)) for each in shown} == {3}
    assert len(shown) == 3 * 18
    assert len({tuple(each) for each in shown}) > 12


def test_both_answers_are_prompted_and_a_repeat_is_no_reply(table):
    room, owls, larks = at_a_bonus(table, system("Sage"), title="Bonus 3, part 1")
    room.say(owls, "Henry")
    assert room.move(owls, "answer", guess="Henry", prompts=0) == 409
    room.say(owls, "VII", prompts=1)
    room.say(larks, "Henry")
    room.next()
    room.say(owls, "Henry")
    room.say(larks, "Henry")
    room.say(larks, "Tudor", prompts=1)
    room.next()
    assert stored() == [
        ("Owls", "Henry VII", [""], "Henry VII"),
        ("Larks", "Henry", [""], "Henry Tudor"),
    ]


def test_an_overruling_holds_for_everyone_who_said_those_words(table):
    room, owls, larks = at_a_bonus(table, system("Sage", answers=["Svea rike"]))
    for guess in ("Norway", "svea  RIKE"):
        room.say(owls, guess)
        room.say(larks, "Svea rike")
    assert room.move(room.host, "overrule", target="Denmark", correct="true") == 409
    room.move(room.host, "overrule", target="Svea rike", correct="true")
    assert set(room.scores.values()) == {"3.33"}
    rulings = Consultation.objects.values_list("first_ruled", "final_ruled", "suggestions__ruled")
    assert list(rulings) == [(None, True, True), (True, True, True)]
    room.next()
    assert "Sage</bdi></b>\n</div>" in owls.get(f"{room.url}scoresheet/").text
    room.correct(1, "Svea rike", "false")
    assert set(room.scores.values()) == {"0"}
    assert list(rulings.all()) == [(None, False, False), (False, False, False)]


def test_with_no_systems_one_answer_ends_the_part(table):
    room, owls = at_a_bonus(table, teams=["Owls"])
    room.say(owls, "Sweden")
    assert (room.seen()["stage"], stored()) == ("review", [("Owls", "Sweden", [], "Sweden")])


def test_a_systems_words_can_be_shown_and_typed_back(table):
    room, owls = at_a_bonus(table, system("Odd", answers=["a\0b\n" + "c" * 900]), teams=["Owls"])
    room.say(owls, "")
    [suggestion] = room.seen(owls)["suggestions"]
    assert suggestion["guess"] == "a b " + "c" * 295 + "…"
    room.say(owls, suggestion["guess"])
    assert stored()[0][3] == suggestion["guess"]
