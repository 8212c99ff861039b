import pytest

pytest.importorskip("faster_whisper")
pytest.importorskip("transformers")


@pytest.fixture(scope="session")
def meaning():
    from podium.listeners.agent.meaning import Meaning

    return Meaning()


@pytest.fixture(scope="session")
def reader(model_cache):
    from podium.listeners.agent.readers import open_reader

    return open_reader("google/flan-t5-small")
