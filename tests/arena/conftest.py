import pytest

from podium.arena import Limits, inspect_artifact, open_system, play
from tests.arena.builders import tossups, write_entry


@pytest.fixture(scope="session")
def bwrap(program):
    return program("bwrap")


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
