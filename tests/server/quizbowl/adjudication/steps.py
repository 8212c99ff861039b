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
