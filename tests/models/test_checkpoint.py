"""On a tiny model with random weights, so that no weights are downloaded."""

import json
import subprocess
import sys

import pytest

from podium import models

transformers = pytest.importorskip("transformers")


@pytest.fixture
def folder(tmp_path):
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    config = transformers.BertConfig(**sizes, intermediate_size=8, vocab_size=10)
    transformers.BertModel(config).save_pretrained(tmp_path / "tiny")
    return tmp_path / "tiny"


def test_a_folder_may_be_named_from_home_and_has_no_commit(folder, monkeypatch):
    monkeypatch.setenv("HOME", str(folder.parent))
    checkpoint = models.Checkpoint("~/tiny", "ignored")
    assert (checkpoint.folder, checkpoint.commit) == (folder, None)
    assert not checkpoint.load_model("AutoModel").training


def test_the_revision_is_the_commit_that_the_hub_names():
    from huggingface_hub import model_info

    name = "google/flan-t5-small"
    assert models.Checkpoint(name).commit == model_info(name).sha


def test_weights_that_would_be_random_are_refused_unless_they_go_unused(folder):
    checkpoint, classifier = models.Checkpoint(str(folder)), "AutoModelForSequenceClassification"
    with pytest.raises(models.ModelError, match=r"lacks the weights classifier\.bias"):
        checkpoint.load_model(classifier)
    assert checkpoint.load_model(classifier, unused="classifier.").config.hidden_size == 8


def test_damaged_weights_are_named(folder):
    (folder / "model.safetensors").write_bytes(b"cut")
    with pytest.raises(models.ModelError, match="tiny' cannot be loaded"):
        models.Checkpoint(str(folder)).load_model("AutoModel")


def test_code_that_comes_with_a_model_is_not_run(tmp_path):
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    with pytest.raises(models.ModelError, match="custom code"):
        models.Checkpoint(str(tmp_path)).load("AutoConfig")
    assert not (tmp_path / "ran").exists()


def test_importing_the_package_loads_nothing_heavy():
    heavy = {"numpy", "openai", "torch", "transformers", "huggingface_hub", "ctranslate2"}
    script = f"import sys, podium.models; assert not {heavy} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
