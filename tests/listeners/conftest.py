import pytest


@pytest.fixture(scope="session")
def model_cache(tmp_path_factory):
    """Models are converted afresh, and kept out of the developer's own cache."""
    folder = tmp_path_factory.mktemp("models")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("podium.models.int8.cache_folder", lambda _: folder)
        yield folder
