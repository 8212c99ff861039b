import pytest

from podium.arena import Limits, ServedModel, inspect_artifact, open_system, play
from tests.arena.builders import tossups
from tests.arena.served.conftest import server  # noqa: F401 (a fixture)
from tests.arena.workflows.builders import write


@pytest.fixture
def played(server, tmp_path, run):  # noqa: F811
    """Play a workflow against the scripted server, one question at a time unless told."""

    def play_workflow(document, *replies, questions=None, limits=None, **settings):
        server.script += replies
        model = ServedModel(**{"url": server.url, "size": 1_000, "concurrency": 1} | settings)
        file = write(tmp_path / "entry.json", document)
        artifact = inspect_artifact(file, served_models={"Lab/small": model})
        with open_system(artifact, limits=limits or Limits()) as system:
            return play(system, questions or tossups("Go."), run)

    return play_workflow
