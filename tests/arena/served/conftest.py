import pytest

from tests.judge.servers import faulty


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr("podium.arena.served.client._FIRST_PAUSE", 0.01)
    with faulty() as server:
        yield server
