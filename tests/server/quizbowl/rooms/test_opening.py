"""Who may open, join, watch and moderate a room."""

import json
from datetime import date, timedelta

from django.utils import timezone

from podium.server.competitions.models import Phase
from podium.server.organiser.loading import load
from podium.server.quizbowl.rooms import opening, packets, store
from podium.server.quizbowl.rooms.models import Room
from tests.server.conftest import IN_FINALS, Visitor, phase_row
from tests.server.entries import QUIZ, competition_files, edit
from tests.server.quizbowl.rooms.live import FINAL, FORM, PRACTICE
from tests.server.quizbowl.rooms.made import system


def test_only_an_organiser_opens_a_room_on_secret_questions(table, team, anyone, clock):
    clock.set(IN_FINALS)
    entry = system("Sage", phase="final")
    for visitor in (anyone, team()):
        assert visitor.post(f"{FINAL}play/", FORM).status_code == 403
        assert visitor.post(f"{FINAL}practise/", {"system": entry}).status_code == 403
        assert visitor.post(f"{PRACTICE}practise/", {"system": entry}).status_code == 404
    assert not Room.objects.exists()
    assert table(entry, phase=FINAL).seen()["stage"] == "lobby"


def test_the_link_to_a_secret_room_shows_nothing_once_its_door_has_shut(table, anyone):
    room = table(phase=FINAL)
    owls = room.join("Owls")
    room.go_to("Bonus 1, part 1")
    anyone.get(room.url)
    assert room.move(anyone, "join", team="Owls") == 409
    sheet = f"{room.url}scoresheet/"
    assert [each.get(sheet).status_code for each in (anyone, owls)] == [403, 200]
    room.move(room.host, "open")
    assert room.move(anyone, "join", team="OWLS ") == 204
    assert (anyone.get(sheet).status_code, list(room.scores)) == (200, ["Owls"])
    room.move(room.host, "remove", target="t1")
    assert owls.get(sheet).status_code == 403


def test_the_moderator_sees_who_waits_at_a_shut_door_and_may_let_them_in(table):
    room = table(counts="on")
    owls, late, unwanted = room.join("Owls"), Visitor(), Visitor()
    room.next()
    for who, team in ((late, "Larks"), (unwanted, "owls")):
        who.get(room.url)
        assert room.move(who, "join", team=team) == 409
    assert (room.seen(late)["asked_for"], room.seen(late)["you"]) == ("Larks", None)
    assert "requests" not in room.seen(owls) | room.seen(room.host, screen=True)
    first, second = room.seen(room.host)["requests"]
    assert (first["team"], second["team"]) == ("Larks", "Owls")
    assert room.move(late, "admit", target=first["id"]) == 403
    room.move(room.host, "admit", target=first["id"])
    room.move(room.host, "decline", target=second["id"])
    assert [room.seen(who)["you"] for who in (late, unwanted)] == ["t2", None]
    assert room.seen(room.host)["requests"] == []


def test_a_rehearsal_on_questions_since_replaced_stays_secret(table, files, anyone):
    room = table(phase=FINAL)
    room.join("Owls")
    room.go_to("Bonus 1, part 1")
    edit(files[QUIZ], "total = 3", "public = true")
    load(edit(files[QUIZ], '["final.jsonl"]', '["packet"]'))
    Phase.objects.update(released_at=timezone.now())
    assert anyone.get(f"{room.url}scoresheet/").status_code == 403


def test_anyones_room_is_for_practice_and_only_they_or_an_organiser_moderate_it(table, organiser):
    room = table(host=Visitor(), counts="on")
    owls = room.join("Owls")
    assert Room.objects.get().practice
    for action in ("next", "end", "pause", "shut", "remove", "overrule"):
        assert room.move(owls, action) == 403
    replies = [room.move(each, "pause") for each in (room.host, organiser, Visitor())]
    assert replies == [204, 204, 403]
    assert organiser.post(f"/organise/rooms/{room.code}/").status_code == 404


def test_an_organiser_who_signs_out_no_longer_moderates(table):
    room = table()
    room.host.account = None
    del room.host.cookies["sessionid"]
    assert room.move(room.host, "pause") == 403


def test_hidden_scores_keep_systems_out_of_other_peoples_rooms(organiser, anyone):
    entry = system("Sage")
    assert "Sage" in anyone.get(f"{PRACTICE}play/").text
    organiser.act(f"{QUIZ}/practice", "freeze")
    assert "Sage" not in anyone.get(f"{PRACTICE}play/").text
    assert "valid choice" in anyone.post(f"{PRACTICE}play/", FORM | {"systems": entry}).text


def test_a_room_closes_if_its_questions_are_made_secret(table, files):
    room = table(host=Visitor())
    load(edit(files[QUIZ], "public = true", "public = false"))
    assert room.host.get(room.url).status_code == room.move(room.host, "next") == 403


def test_one_click_starts_a_match_that_never_counts(anyone):
    url = anyone.post(f"{PRACTICE}practise/", {"system": system("Sage")}).url
    state = store.read(url.split("/")[2]).state
    assert (state.stage, list(state.teams.values())) == ("reading", ["You"])
    assert not Room.objects.counted().exists()


def test_two_rooms_that_count_need_two_names(table, organiser):
    table(counts="on")
    again = organiser.post(f"{PRACTICE}play/", FORM | {"name": "HALL", "counts": "on"})
    assert "already" in again.text
    assert Room.objects.count() == 1


def test_teams_are_limited_and_cannot_be_swapped_mid_match(table):
    room = table(host=Visitor())
    assert room.move(room.host, "next") == 409
    players = [room.join(f"Team {number}") for number in range(16)]
    assert room.move(room.host, "join", team="One more") == 409
    assert room.move(players[0], "join", team="Team 1") == 204
    assert "Team 0" not in room.scores
    room.next()
    assert room.move(players[0], "join", team="Team 2") == 409
    assert room.move(players[0], "join", team="\u202e") == 422


def test_a_long_file_of_questions_is_cut_into_matches(files, tmp_path):
    file = competition_files(tmp_path / "long", date(2026, 1, 1))[QUIZ]
    tossups = [{"qid": f"t{n}", "question": f"Name {n}.", "answer": "x"} for n in range(45)]
    bonuses = [{"qid": f"b{n}", "parts": [each]} for n, each in enumerate(tossups)]
    (file.parent / "long.jsonl").write_text("\n".join(map(json.dumps, tossups + bonuses)))
    load(edit(file, '["packet"]', '["packet", "long.jsonl"]'))
    found = packets.packets(phase_row(f"{QUIZ}/practice").edition.key)
    assert [cues[-1].number for cues in found] == [6, 20, 20, 5]
    assert found[2][:2] == ((1, "t20", 0), (1, "b20", 1))
    for name, rows in (("t", tossups), ("b", bonuses)):
        (file.parent / name).mkdir()
        (file.parent / name / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    load(edit(file, '"long.jsonl"', '"t/rows.jsonl", "b/rows.jsonl"'))
    assert packets.packets(phase_row(f"{QUIZ}/practice").edition.key) == found


def test_only_practice_rooms_are_forgotten(table):
    table(), table(counts="on")
    Room.objects.update(opened_at=timezone.now() - timedelta(days=31))
    table(name="New")
    opening.forget_old()
    assert list(Room.objects.values_list("name", "practice")) == [("Hall", False), ("New", True)]


def test_a_room_is_stored_as_format_2_with_the_keys_of_format_1(table):
    stored = Room.objects.get(code=table().code)
    script, state = json.loads(stored.script), json.loads(stored.state)
    assert (script["format"], "cues" in script) == (2, True)
    assert (state["format"], "papers" in state["turn"]) == (2, True)
