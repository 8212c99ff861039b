"""A finished room, one in the middle of a tossup, and their CSV, as release 0.1.0 wrote them."""

import json

from podium.server.quizbowl.rooms.models import Consultation, Room
from tests.conftest import ROOT
from tests.server.quizbowl.rooms.conftest import table  # noqa: F401
from tests.server.quizbowl.rooms.made import system
from tests.server.quizbowl.rooms.test_records_csv import edited, figures, upload

THEN = (ROOT / "tests" / "release" / "fixtures" / "rooms.json").read_text()


def test_the_rooms_open_whole_and_go_on_and_their_records_count_once(table, organiser):  # noqa: F811
    entry = system("Sage", answers=["Svea rike"])
    then = json.loads(THEN.replace(json.loads(THEN)["entry"], entry))
    finished, answering = (table(counts="on", name=each["name"]) for each in then["rooms"])
    for room, stored in zip(Room.objects.all(), then["rooms"], strict=True):
        Room.objects.filter(pk=room.pk).update(script=stored["script"], state=stored["state"])
        for index, turn in stored["turns"].items():
            room.turns.create(index=index, turn=turn)

    assert finished.scores == then["totals"] == {"Sage Lab: Sage": "13.33", "Owls": "3.33"}
    sheet = organiser.get(f"{finished.url}scoresheet/").text
    assert all(words in sheet for words in ("Taurus", "Svea rike", "total 13.33"))
    for text in (then["csv"], then["csv"], edited(then["csv"], None, room="Renamed")):
        assert upload(organiser, text, replace="on").status_code == 302
        assert (Consultation.objects.count(), figures()["Sage"].helped) == (1, 1)
    finished.correct(0, "t1", "true")
    assert finished.scores == {"Owls": "18.33", "Sage Lab: Sage": "3.33"}

    answering.move(organiser, "open")
    answering.say(answering.join("Owls"), "Orion")
    assert answering.scores["Owls"] == "15"
