import fcntl
import subprocess
import sys
from importlib.metadata import version

import pytest
from platformdirs import user_cache_path

from podium.arena import Limits, inspect_artifact, open_system, play
from tests.arena.builders import tossups, write_entry


@pytest.fixture(scope="session")
def bwrap(program):
    return program("bwrap")


@pytest.fixture(scope="session")
def runtime(bwrap):
    """Real transformers and torch, copied by the command once for each machine and version."""
    pytest.importorskip("transformers")
    name = f"py{sys.version_info.minor}-torch{version('torch')}-{version('transformers')}"
    cache = user_cache_path("podium-tests", ensure_exists=True)
    with (cache / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (cache / name).exists():
            command = [sys.executable, "-m", "podium", "quizbowl", "runtime", cache / name]
            packages = [f"--package={each}" for each in ("transformers", "torch", "pillow")]
            subprocess.run([*command, *packages], check=True)
    return cache / name


@pytest.fixture
def run(tmp_path):
    return tmp_path / "run"


@pytest.fixture
def arena(bwrap, tmp_path, run):
    """Play an entry in the real sandbox, on one tossup for each text."""

    def play_entry(body, *texts, setup="", **limits):
        artifact = inspect_artifact(write_entry(tmp_path / "entry", body, setup=setup))
        with open_system(artifact, limits=Limits(**limits)) as system:
            return play(system, tossups(*texts or ["Go."]), run)

    return play_entry
