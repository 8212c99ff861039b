"""Matches by the Human Rules. The systems are s1 to s5, from Ash to Elm."""

import json
import re

import pytest

from podium.files import InputError
from podium.server.competitions.models import Phase
from podium.server.organiser.loading import load
from podium.server.quizbowl.rooms import records, store, views
from podium.server.quizbowl.rooms.hub import Channel
from podium.server.quizbowl.rooms.models import Room
from podium.server.submissions.models import Submission
from tests.server.conftest import IN_FINALS, Visitor, phase_row
from tests.server.entries import QUIZ, edit
from tests.server.quizbowl.rooms.example import EARLIER, SYSTEMS
from tests.server.quizbowl.rooms.live import FINAL, FORM, PRACTICE
from tests.server.quizbowl.rooms.made import system
from tests.server.quizbowl.rooms.test_records_csv import SHEET, confirm, edited, figures, upload


@pytest.fixture
def entries(files):
    return [system(name, *run) for name, run in SYSTEMS.items()]


def drafted(table, entries, organiser):
    """The Owls have Ash and Birch, and the Larks have Cedar and Dogwood."""
    upload(organiser, EARLIER)
    room = table(*entries, game="human", counts="on")
    larks, owls = room.join("Larks"), room.join("OWLS")
    room.next()
    assert room.move(larks, "pick", system="s1") == room.move(owls, "pick", system="") == 409
    for who, pick in ((owls, "s1"), (owls, "s2"), (larks, "s3"), (larks, "s4")):
        assert room.move(who, "pick", system=pick) == 204
        assert room.move(larks, "pick", system=pick) == 409
    return room, owls, larks


def part(room, who, first, final=None):
    room.next()
    room.say(who, first)
    assert room.move(who, "stand" if final is None else "look") == 204
    if final is not None:
        room.say(who, final)


def rebound(room, owls):
    """Cedar is wrong on the first tossup, and the Owls are right."""
    room.next()
    room.wait(11)
    room.move(owls, "buzz")
    room.say(owls, "Orion")
    room.next()


def standings():
    found = records.wins_and_losses(phase_row(f"{QUIZ}/practice"))
    return {team: tuple(record) for team, (_, record) in found.items()}


class Wiretap:
    """All that each screen is sent: its stream, its pages and the replies to its moves."""

    def __init__(self, room, monkeypatch, **screens):
        self.room, self.screens, self.watches = room, screens, {}
        self.heard = dict.fromkeys(screens, "")
        for name, (who, suffix) in screens.items():
            keep = lambda watches, name=name: self.watches.update({name: watches[0]}) or []  # noqa: E731
            monkeypatch.setattr(views.HUB, "stream", keep)
            who.get(f"/rooms/{room.code}{suffix}/events")

    def listen(self, *, pages=False):
        channel = Channel(store.read(self.room.code))
        for name, (who, _) in self.screens.items():
            self.heard[name] += self.watches[name].news(channel).decode()
            for page in ("", "?screen", "scoresheet/") if pages else ():
                self.heard[name] += re.sub("<svg.*</svg>", "", who.get(self.room.url + page).text)

    def who_heard(self, text):
        return {name for name, heard in self.heard.items() if text in heard}


def test_no_screen_gets_an_answer_before_a_look_or_another_teams_confidence(
    table, entries, organiser, monkeypatch
):
    room, owls, larks = drafted(table, entries, organiser)
    screens = {"owls": owls, "larks": larks, "moderator": organiser, "spectator": Visitor()}
    projectors = {"projector": (organiser, "-screen"), "owls' projector": (owls, "-screen")}
    tap = Wiretap(room, monkeypatch, **{n: (who, "") for n, who in screens.items()}, **projectors)
    move = room.move

    def tapped(who, action, **fields):
        status = move(who, action, **fields)
        tap.listen()
        return status

    room.move = tapped
    room.move(owls, "mode", system="s2", mode="controlled")
    assert room.move(larks, "mode", system="s2", mode="muted") == 409
    assert room.move(larks, "mode", system="s2", mode="muted", side="t2") == 403
    rebound(room, owls)
    part(room, owls, "Sweden")
    room.next()
    room.say(owls, "Uppsala")
    assert (room.move(larks, "look"), room.move(larks, "look", side="t2")) == (409, 403)
    tap.listen(pages=True)
    assert tap.who_heard("Stockholm") == tap.who_heard("Malm") == set()
    room.move(owls, "look")
    assert tap.who_heard("Stockholm") == set(tap.screens) - {"larks"}
    room.say(owls, "Stockholm")
    part(room, owls, "Mars")
    room.move(larks, "mode", system="s3", mode="muted")
    room.next()
    for _ in range(7):
        assert tap.who_heard("0.87") == (set() if _ < 6 else {"owls"})
        room.wait(1)
        tap.listen()
    assert room.move(larks, "buzz", system="s2") == 422
    room.move(owls, "buzz", system="s2")
    room.next()
    room.move(room.host, "end")
    tap.listen(pages=True)
    for secret in ("0.41", "0.87", "0.75", 'confidence":'):
        assert tap.who_heard(secret) == {"owls"}
    for unseen in ("Finland", "Denmark", "Kronan", "s guess", "Radcliffe", "0.93"):
        assert tap.who_heard(unseen) == set()
    assert room.scores == {"Larks": "-5", "OWLS": "33"}


def test_modes_change_only_in_a_break_but_for_one_mute_between_tossups(table, entries, organiser):
    room, owls, larks = drafted(table, entries, organiser)
    room.next()
    assert room.move(larks, "mode", system="s3", mode="muted") == 409
    room.wait(11)
    assert room.move(larks, "buzz") == 409  # Its system has used the team's buzz.
    room.next()
    assert room.move(larks, "mode", system="s3", mode="controlled") == 409
    assert [room.move(larks, "mode", system=s, mode="muted") for s in ("s3", "s4")] == [204, 409]
    room.next()
    assert room.seen()["title"] == "Tossup 2"
    assert owls.get(f"{room.url}pictures/1/2").status_code == 404
    room.wait(9)
    assert room.seen()["buzzes"] == []
    while room.seen()["stage"] != "break":
        room.next()
    assert room.move(larks, "mode", system="s3", mode="autonomous") == 204
    room.next()
    room.wait(11)
    # Birch takes tossup 2 for 8, Dogwood is wrong on 3, and Cedar takes 4 for 4.
    assert (room.seen()["title"], room.scores) == ("Tossup 4", {"Larks": "-6", "OWLS": "8"})


def test_totals_standings_records_and_awards_follow_a_correction(table, entries, organiser):
    room, owls, larks = drafted(table, entries, organiser)
    rebound(room, owls)
    part(room, owls, "Sweden")
    room.next()
    room.correct(0, "t1", "true")
    room.say(owls, "Uppsala")
    room.move(owls, "look")
    room.say(owls, "Stockholm")
    assert room.scores == {"Larks": "4", "OWLS": "0"}
    part(room, larks, "Vasa")
    room.move(room.host, "end")
    assert room.scores == {"Larks": "14", "OWLS": "0"}
    assert standings() == {"larks": (2, 0, 0), "owls": (0, 2, 0)}
    room.correct(0, "t1", "false")
    assert room.scores == {"Larks": "-5", "OWLS": "25"}
    assert standings() == {"larks": (1, 1, 0), "owls": (1, 1, 0)}
    assert figures()["Ash"].helped == 1
    room.correct(2, "Uppsala", "true")
    assert (figures()["Ash"].helped, figures()["Ash"].shown) == (0, 1)
    shares = {name: (each.times_chosen, each.offered) for name, each in figures().items()}
    assert shares == dict(zip(SYSTEMS, [(1, 1), (1, 2), (1, 3), (1, 4), (0, 4)], strict=True))

    exported = organiser.get(SHEET).text
    assert edited(exported, None).splitlines()[6].endswith("buzz,7,Taurus,reject,,")
    page = upload(organiser, edited(edited(exported, 7, verdict="yes"), 15, points=9), replace="on")
    assert "<code>points</code> is not imported" in page.text
    confirm(organiser, page)
    assert (room.scores["Larks"], standings()["larks"]) == ("14", (2, 0, 0))
    exported, before = organiser.get(SHEET).text, (figures(), standings())
    Room.objects.all().delete()
    assert upload(organiser, exported).status_code == 302
    assert organiser.get(SHEET).text.splitlines() == exported.splitlines()
    assert (figures(), standings()) == before
    for line, cells, cause in [
        (3, {"pick": 1}, "line 2 has pick 1 too"),
        (6, {"team": "Owls"}, "give both"),
        (7, {"position": 56}, "ends at position 55"),
        (7, {"final_verdict": "yes"}, "its verdict under"),
        (14, {"points": "1,215"}, "two ways"),
        (14, {"room": "Other", "record": ""}, "has 2 totals"),
        (3, {"record": exported.splitlines()[1].split(",")[18].strip('"')}, "the same"),
    ]:
        assert cause in upload(organiser, edited(exported, line, **cells), replace="on").text


def test_a_moderator_plays_both_teams_in_a_hall_and_keeps_their_time(table, entries, organiser):
    assert "2 systems or more" in organiser.post(f"{PRACTICE}play/", FORM | {"game": "human"}).text
    room = table(*entries[:2], game="human")
    host = room.host
    assert (room.move(host, "add", team="Owls"), room.move(host, "next")) == (204, 409)
    assert [room.move(host, "add", team=name) for name in ("Larks", "Wrens")] == [204, 409]
    *_, fourth = [room.join("Larks") for _ in range(3)] + [Visitor()]
    fourth.get(room.url)
    assert room.move(fourth, "join", team="Larks") == 409
    room.next()
    for pick in ("s1", "s2"):
        [side] = (each["side"] for each in room.seen()["sides"] if each["owes"])
        assert room.move(host, "pick", system=pick, side=side) == 204
    assert [len(each["systems"]) for each in room.seen()["sides"]] == [1, 1]
    room.next()
    room.wait(2)
    room.move(host, "buzz", side="t1")
    room.wait(35)
    room.move(host, "answer", guess="Orion", side="t1")
    assert room.scores == {"Owls": "10", "Larks": "0"}


def test_only_the_laptop_watches_a_system_for_a_team_with_no_device(
    table, entries, organiser, monkeypatch
):
    room, owls, larks = drafted(table, entries, organiser)
    screens = {"larks": larks, "moderator": organiser, "spectator": Visitor(), "owls": owls}
    projector = organiser, "-screen"
    tap = Wiretap(room, monkeypatch, **{n: (who, "") for n, who in screens.items()}, p=projector)
    room.move(organiser, "remove", target="t2")
    room.move(organiser, "mode", system="s2", mode="controlled", side="t2")
    room.move(larks, "mode", system="s3", mode="controlled")
    room.go_to("Tossup 2")
    assert room.seen(organiser)["outputs"] == {"s2": None}
    for _ in range(8):
        room.wait(1)
        tap.listen()
    assert (tap.who_heard("0.87"), tap.who_heard("0.93")) == ({"moderator"}, {"larks"})
    assert tap.who_heard("Shelley") == set()
    room.move(organiser, "buzz", system="s2", side="t2")
    assert room.scores == {"Larks": "0", "OWLS": "8"}


def test_a_moderator_who_plays_does_not_watch_the_other_teams_system(table, entries, organiser):
    room = table(*entries[1:3], game="human")
    organiser.get(room.url)
    room.move(organiser, "join", team="Owls")
    room.move(organiser, "add", team="Larks")
    room.next()
    for side in store.read(room.code).state.pickers[:2]:
        room.move(organiser, "pick", system={"t1": "s2", "t2": "s1"}[side], side=side)
    assert room.move(organiser, "mode", system="s1", mode="controlled", side="t2") == 204
    room.next()
    assert (room.seen()["stage"], room.seen(organiser).get("outputs")) == ("reading", None)


def test_a_moderator_can_undo_a_slip_in_the_draft_at_the_buzzer_or_on_a_bonus(
    table, entries, organiser
):
    room, owls, larks = drafted(table, entries, organiser)
    assert [room.move(who, "undo") for who in (larks, organiser, organiser)] == [403, 204, 409]
    assert figures() == {}
    for who, pick in ((owls, "s2"), (owls, ""), (larks, "s1"), (larks, "s4")):
        assert room.move(who, "pick", system=pick) == 204
    assert [figures()[name].offered for name in SYSTEMS] == [2, 1, 3, 3, 3]
    room.next()
    room.wait(5)
    assert (room.move(organiser, "undo"), room.move(larks, "buzz")) == (409, 204)
    assert room.move(organiser, "undo") == 204
    room.wait(2)
    assert (len(room.seen()["tokens"]), room.move(owls, "buzz")) == (5, 204)
    room.say(owls, "Taurus")
    assert room.move(organiser, "undo") == 409
    room.next()
    room.move(larks, "buzz")
    room.say(larks, "Orion")
    room.go_to("Bonus 1, part 1")
    room.say(larks, "")
    assert room.move(organiser, "undo") == 204
    room.say(larks, "Sweden")
    assert (room.move(larks, "stand"), room.move(organiser, "undo")) == (204, 409)
    assert room.scores == {"Larks": "20", "OWLS": "-5"}


def test_a_late_player_is_let_in_and_a_skip_loses_no_answer_in_silence(table, entries, organiser):
    room, owls, _ = drafted(table, entries, organiser)
    rebound(room, owls)
    (late := Visitor()).get(room.url)
    assert room.move(late, "join", team="owls") == 409
    [request] = room.seen(organiser)["requests"]
    assert (request["team"], room.move(organiser, "admit", target=request["id"])) == ("OWLS", 204)
    step = room.seen()["step"]
    assert [room.move(organiser, "next", step=step) for _ in ["double", "click"]] == [204, 409]
    room.move(organiser, "next")
    room.wait(2)
    room.say(late, "Norway")
    room.move(late, "look")
    sent = {"action": "answer", "guess": "Sweden", "step": room.seen()["step"], "prompts": 0}
    room.next()
    assert "'Sweden' came too late" in late.post(f"{room.url}move", sent).text
    assert room.seen()["team_answers"][0]["why"] == "wrong after looking"


def test_an_old_export_loses_no_newer_play_and_a_renamed_room_counts_once(
    table, entries, organiser
):
    room, owls, _ = drafted(table, entries, organiser)
    rebound(room, owls)
    part(room, owls, "Norway", "Svea rike")
    exported = organiser.get(SHEET).text
    part(room, owls, "Uppsala", "Stockholm")
    room.move(organiser, "end")
    page = upload(organiser, edited(exported, 9, final_judged="accept"), replace="on")
    assert "put accept in <code>final_verdict</code>" in page.text
    page = upload(organiser, exported.replace("Hall", "Town hall"), replace="on")
    assert all(lost in page.text for lost in ("3 records that", "“Stockholm”", "total of 15"))
    before = figures(), standings()
    confirm(organiser, page)
    assert (figures(), standings()) == before
    assert [each.name for each in Room.objects.all()] == ["Last week", "Town hall"]


def test_one_person_plays_a_team_of_systems(table, entries, anyone):
    room = table()
    room.url = anyone.post(f"{PRACTICE}practise/", {"game": "human"}).url
    room.host, room.code = anyone, room.url.split("/")[2]
    room.move(anyone, "pick", system="s2")
    room.move(anyone, "pick", system="")
    assert room.move(anyone, "mode", system="s5", mode="muted", side="t2") == 409
    theirs = [each["name"] for each in room.seen()["sides"][1]["systems"]]
    assert theirs == ["Cedar Lab: Cedar", "Elm Lab: Elm"]
    room.move(anyone, "mode", system="s2", mode="muted")
    room.go_to("Bonus 4, part 2")
    before = float(room.scores["The systems"])
    room.wait(30)
    assert (room.seen()["stage"], float(room.scores["The systems"])) == ("review", before + 5)
    assert standings() == {}


def test_the_draft_shows_only_figures_that_are_public(
    table, entries, organiser, clock, monkeypatch
):
    def pool(room):
        tap = Wiretap(room, monkeypatch, moderator=(organiser, ""))
        tap.listen()
        found = json.loads(tap.heard["moderator"].partition("data: ")[2])["pool"]
        return [(each["class"], each["scale"], each["figures"]) for each in found]

    room = table(*reversed(entries), game="human")
    ash, birch, cedar, _, elm = pool(room)
    assert [each[:2] for each in (ash, birch, cedar, elm)] == [
        *(("Lightweight", "1"), ("Middleweight", "0.8")),
        *(("Heavyweight", "0.4"), ("Heavyweight", "0.4")),
    ]
    read = (7 / 55 + 7 / 68 + 7 / 64) / 3
    assert list(cedar[2].values()) == pytest.approx([1 / 6, 1 / 18, read, 2 / 3])
    assert ash[2]["buzzes_at"] is None
    for action, undo in (("freeze", "unfreeze"), ("hide", "show")):
        organiser.act(f"{QUIZ}/practice", action)
        assert [each[2] for each in pool(room)] == [None] * 5
        organiser.act(f"{QUIZ}/practice", undo)

    clock.set(IN_FINALS)
    again, new = (system(name, phase="final") for name in ("Again", "New"))
    team = Submission.objects.get(pk=entries[2]).enrolment
    Submission.objects.filter(pk__in=(again, entries[2])).update(sha256="same", enrolment=team)
    secret = table(again, new, game="human", phase=FINAL)
    assert [each[2] for each in pool(secret)] == [cedar[2], None]
    assert [secret.move(who, "figures") for who in (secret.join("Owls"), organiser)] == [403, 204]
    assert [each[2]["tossup_accuracy"] for each in pool(secret)] == [0, 0]
    visitors = table(*entries, host=(opener := Visitor()), game="human")
    assert visitors.move(opener, "figures") == 422


def test_new_settings_rescore_nothing_and_hold_for_new_rooms(table, entries, files):
    before, revision = table(*entries, game="human"), Phase.objects.first().revision
    settings = "[human_rules]\nwrong_buzz = -2\nsystem_scale = {heavyweight = 0.5}\n[[tracks]]"
    load(edit(files[QUIZ], "[[tracks]]", settings))
    assert Phase.objects.first().revision == revision
    assert not any(phase.rescoring for phase in Phase.objects.all())
    scales = [room.seen()["pool"][2]["scale"] for room in (before, table(*entries, game="human"))]
    assert scales == ["0.4", "0.5"]
    with pytest.raises(InputError, match="no size class named heavy"):
        load(edit(files[QUIZ], "heavyweight = ", "heavy = "))
