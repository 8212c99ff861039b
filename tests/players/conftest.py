import pytest

from podium.players import Player
from tests.players.builders import ROWS, write_rows


@pytest.fixture(scope="session")
def train():
    pytest.importorskip("lightgbm")
    from podium.players.training import train

    return train


@pytest.fixture(scope="session")
def weights(train, tmp_path_factory):
    """A player trained on a handful of questions."""
    folder = tmp_path_factory.mktemp("handful")
    train([write_rows(folder / "questions.jsonl", ROWS)], folder / "weights")
    return folder / "weights"


@pytest.fixture
def player(weights):
    return Player(weights)


@pytest.fixture(scope="session")
def shipped():
    return Player()
