import pytest

pytest.importorskip("faster_whisper")
pytest.importorskip("transformers")


@pytest.fixture(scope="session")
def reader(model_cache):
    from podium.listeners.agent.readers import open_reader

    return open_reader("google/flan-t5-small")
