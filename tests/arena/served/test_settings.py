import json

import pytest
from typer.testing import CliRunner

from podium import InputError
from podium.arena import ServedModel, inspect_artifact, read_served_models
from podium.cli.app import app
from tests.arena.builders import write_entry

URL = "http://127.0.0.1:8000/v1"


def models_file(tmp_path, **settings):
    lines = [f"{key} = {json.dumps(v)}" for key, v in ({"url": URL, "size": 1} | settings).items()]
    (tmp_path / "models.toml").write_text("\n".join(['[served_models."OpenAI/gpt-4o"]', *lines]))
    return tmp_path / "models.toml"


@pytest.mark.parametrize("size", ["16.4GB", "16.4 gb", "16,400 MB", 16_400_000_000, 16.4e9])
def test_a_size_is_exact_however_it_is_written(tmp_path, size):
    [model] = read_served_models(models_file(tmp_path, size=size)).values()
    assert model.size == 16_400_000_000
    assert ServedModel.model_validate_json(model.model_dump_json()) == model


@pytest.mark.parametrize("size", ["1,5 GB", "8B parameters", 16.4, -1, True])
def test_a_doubtful_size_is_refused(tmp_path, size):
    with pytest.raises(InputError, match=r"gpt-4o\.size"):
        read_served_models(models_file(tmp_path, size=size))


@pytest.mark.parametrize(
    "setting",
    [{"key_env": "sk-secret1"}, {"key": "secret1"}, {"url": "http://me:secret1@127.0.0.1/v1"}],
)
def test_a_key_in_the_file_is_refused_and_not_repeated(tmp_path, setting):
    with pytest.raises(InputError) as refused:
        read_served_models(models_file(tmp_path, **setting))
    assert "secret1" not in str(refused.value)


def test_each_model_that_an_entry_declares_counts_once(tmp_path):
    entry = write_entry(tmp_path / "entry", settings='served_models = ["a/x", "A/X", "b/y"]')
    sizes = {"A/x": 1_000_000, "b/y": 20_000_000, "c/unused": 300_000_000}
    offered = {name: ServedModel(url=URL, model="one", size=size) for name, size in sizes.items()}
    artifact = inspect_artifact(entry, served_models=offered)
    assert artifact.size_bytes == sum(artifact.contents.values()) + 21_000_000


def test_no_model_is_served_by_default(tmp_path):
    entry = write_entry(tmp_path / "entry", settings='served_models = ["OpenAI/gpt-4o"]')
    with pytest.raises(InputError, match="'OpenAI/gpt-4o', but none is offered"):
        inspect_artifact(entry)


def test_the_size_command_lists_served_models(tmp_path):
    entry = write_entry(tmp_path / "entry", settings='served_models = ["OpenAI/gpt-4o"]')
    models = models_file(tmp_path, size="2GB")
    command = ["quizbowl", "size", str(entry), "--models", str(models), "--json"]
    shown = json.loads(CliRunner().invoke(app, command).stdout)
    assert shown["served_models"] == {"OpenAI/gpt-4o": 2_000_000_000}
    assert shown["classes"] == ["middleweight", "heavyweight"]
