"""What an organiser does in these tests."""

import io
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

from tests.server.conftest import body, path
from tests.server.entries import QUIZ

FINAL = f"{QUIZ}/final"
API = f"/api{path(FINAL)}"


def case(organiser, guess):
    return next(c["case"] for c in organiser.get(f"{API}cases").json() if c["guess"] == guess)


def decide(organiser, guess, verdict, **more):
    return organiser.send(
        f"{API}adjudications", case=case(organiser, guess), verdict=verdict, **more
    )


def recomputed(organiser, phase, track, folder):
    zipfile.ZipFile(
        io.BytesIO(body(organiser.get(f"/organise{path(phase)}export.zip")))
    ).extractall(folder)
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    script = ["sh", folder / track / "recompute.sh", "--json"]
    return json.loads(subprocess.check_output(script, env=environment))


def differences_from_export(organiser, phase, folder):
    """The figures on which the boards and the command line disagree."""
    systems = recomputed(organiser, phase, "systems", folder)["systems"]
    found = []
    for board in systems[0]["adjusted"]:
        rows = organiser.get(f"/api{path(phase)}leaderboards", {"board": board}).json()["rows"]
        fitting = (each for each in systems if each["ranks"][board])
        best = {}
        for each in sorted(fitting, key=lambda each: (each["ranks"][board], each["name"])):
            best.setdefault(each["name"].split("-", 1)[1], each)
        places = [each["ranks"][board] for each in best.values()]
        assert len(rows) == len(best)
        for row in rows:
            own = best[row["team"]]
            rank = 1 + places.index(own["ranks"][board])
            pairs = [(row["rank"], rank), (row["score"], own["adjusted"][board])]
            pairs += [(value, own[column]) for column, value in row["columns"].items()]
            pairs += [(row["interval"], own["interval"])] if board == "heavyweight" else []
            found += [(board, row["team"], *pair) for pair in pairs if pair[0] != pair[1]]
    return found
