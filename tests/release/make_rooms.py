"""Write two rooms as release 0.1.0 stored them. It is run once, with that release's code:

cd CHECKOUT_OF_15f0359 && PYTHONPATH=. .venv/bin/python THIS_FILE OUT_FILE
"""

import json
import sys
import tempfile
from pathlib import Path

from tests.server.live import Site, eventually
from tests.server.rooms.live import PRACTICE, Player, competition, systems

ROOMS = """
import json
from django.apps import apps
print(json.dumps([
    {"name": room.name, "script": room.script, "state": room.state, "clock": room.clock,
     "turns": dict(room.turns.values_list("index", "turn"))}
    for room in apps.get_model("server", "Room").objects.all()
]))
"""


def play(host, room, *, to_the_end):
    """The host is also the one team. It is wrong on tossup 1, which a system then wins."""

    def move(action, **fields):
        step = host.view["step"]
        assert host.move(action, **fields) == 204
        eventually(lambda: action in ("join", "overrule", "pause") or host.view["step"] > step)

    host.watch(room)
    move("join", team="Owls")
    move("next")
    eventually(lambda: host.sees(stage="reading")["tokens"])
    move("buzz")
    if not to_the_end:
        return move("pause")
    move("answer", guess="Taurus")
    while host.view["stage"] != "review":
        move("next")
    move("next")
    for guess in ("Norway", "Svea rike"):
        move("answer", guess=guess)
    move("overrule", turn=1, target="Svea rike", correct="true")
    move("end")
    return {side["name"]: side["points"] for side in host.view["sides"]}


with tempfile.TemporaryDirectory() as folder, Site(Path(folder) / "site") as site:
    site.serve(competition(Path(folder) / "files"), "--no-worker")
    [entry] = systems(site, Sage=([(49, "Orion")], ["Svea rike"]))
    totals = {}
    for name in ("Finished", "Answering"):
        (host := Player(site.url)).sign_in(*site.organiser())
        room = host.open_room([entry], name=name, counts="on")
        totals[name] = play(host, room, to_the_end=name == "Finished")
    exported = host.http.get(f"/organise{PRACTICE}human-play.csv").text
    facts = {"entry": entry, "totals": totals["Finished"], "csv": exported}
    Path(sys.argv[1]).write_text(json.dumps(facts | {"rooms": site.python(ROOMS)}, indent=1) + "\n")
