"""Play other people's quiz bowl systems: sealed, measured and one clue at a time.

>>> artifact = inspect_artifact("entry.zip")
>>> with open_system(artifact) as system:
...     summary = play(system, read_questions("packets"), "runs/entry")
"""

import logging
import sys

from podium.errors import HostError

if sys.platform == "win32":
    raise HostError("the arena needs Linux; on Windows, run Podium under WSL 2")

from podium.arena.artifacts.artifact import Artifact, inspect_artifact
from podium.arena.limits import Limits, LimitsByClass
from podium.arena.runs.runner import play
from podium.arena.runs.totals import RunSummary
from podium.arena.served.settings import ServedModel, read_served_models
from podium.arena.systems.interface import OpenSystem
from podium.arena.systems.objects import System
from podium.arena.systems.opening import check_sandbox, open_system

__all__ = [
    "Artifact",
    "HostError",
    "Limits",
    "LimitsByClass",
    "OpenSystem",
    "RunSummary",
    "ServedModel",
    "System",
    "check_sandbox",
    "inspect_artifact",
    "open_system",
    "play",
    "read_served_models",
]

# A failure's message can quote an entry, and so a secret clue: it is shown only on request.
logging.getLogger(__name__).addHandler(logging.NullHandler())
logging.getLogger(__name__).propagate = False
