"""The Heavyweight starter: SmolLM2 in the sandbox, and the parts of its player in this process."""

import runpy
import shlex
from pathlib import Path

import pytest
from PIL import Image

from tests.arena.builders import manifest, rows

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SEEING = "HuggingFaceTB/SmolVLM-256M-Instruct"


@pytest.fixture(autouse=True)
def _here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


def test_a_real_model_plays_in_the_sandbox_and_counts_toward_size(podium, runtime, jsonl, tmp_path):
    build, play, _ = map(
        shlex.split, podium("quizbowl", "new", "llm", "--base-model", SMOL).out.splitlines()
    )
    assert build == ["podium", "quizbowl", "runtime"]
    parts = ["--runtime", runtime, "--base-model", play[play.index("--base-model") + 1]]
    prompt = tmp_path / "llm" / "prompt.toml"
    prompt.write_text("\ufeff" + prompt.read_text(), newline="\r\n")
    asked = {"qid": "t", "question": "Zxq vlorp. Name the capital of France.", "answer": "Paris"}
    questions = ["--questions", jsonl("q.jsonl", [asked])]
    podium("quizbowl", "play", *questions, "--system", "llm", *parts, "--out", "run")

    unsure, sure = rows(tmp_path / "run", "tossup")[0]["run_outputs"]
    assert (unsure["buzz"], sure["buzz"], sure["guess"]) == (False, True, "Paris")
    assert unsure["confidence"] < 0.2 <= sure["confidence"]
    size = podium("quizbowl", "size", "llm", *parts, "--json").json
    assert size["base_models"][SMOL] > 269_000_000
    counted = sum(sum(size[part].values()) for part in ("contents", "runtime", "base_models"))
    assert counted == size["size_bytes"] == manifest(tmp_path / "run")["size_bytes"]
    assert manifest(tmp_path / "run")["sandbox"]


@pytest.fixture(scope="module")
def seeing(tmp_path_factory):
    """SmolVLM's own processor and architecture, with a few random weights."""
    import torch
    import transformers

    folder = tmp_path_factory.mktemp("seeing")
    transformers.AutoProcessor.from_pretrained(SEEING).save_pretrained(folder)
    config = transformers.AutoConfig.from_pretrained(SEEING)
    small = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1}
    for part in (config.text_config, config.vision_config):
        part.update({**small, "num_attention_heads": 1, "initializer_range": 0.5})
    config.text_config.update({"num_key_value_heads": 1, "head_dim": 8})
    torch.manual_seed(0)
    transformers.AutoModelForImageTextToText.from_config(config).save_pretrained(folder)
    return folder


@pytest.fixture
def player(podium, seeing):
    assert podium("quizbowl", "new", "vlm", "--base-model", f"acme/eyes={seeing}").status == 0
    return runpy.run_path("vlm/player.py")


def test_it_sees_each_picture_once_and_answers_as_if_it_read_afresh(player, seeing):
    for colour in ("red", "blue"):
        Image.new("RGB", (64, 48), colour).save(f"{colour}.png")
    calls = [
        ("This flag", []),
        ("This flag <img:1>", ["red.png"]),
        ("This flag <img:1> <delay> flies over <image> a city", ["red.png"]),
        ("This flag <img:2>", ["blue.png"]),
        ("A moon", []),
        ("A river", []),
        ("A river", []),
    ]
    model, looks = player["Model"](str(seeing)), []
    model.model.model.vision_model.register_forward_hook(lambda *_: looks.append(1))
    guesses = [model.guess(*call) for call in calls]
    assert len(looks) == 2
    assert len({guesses[0], guesses[1], guesses[3]}) == 3
    for call, (answer, chance) in zip(calls, guesses, strict=True):
        model.cache = None
        assert model.guess(*call) == (answer, pytest.approx(chance, rel=0.01, abs=0))


@pytest.mark.parametrize(
    ("text", "guess", "commit"),
    [
        ("This moon.", ("Io", 0.21), "commit"),
        ("This moon.", ("Io", 0.19), "do_not_commit"),
        ("This moon.", ("", 0.9), "do_not_commit"),
        ("For 10 points, name this", ("Io", 0.01), "do_not_commit"),
        ("For 10 points, name this “moon.”", ("Io", 0.01), "commit"),
    ],
)
def test_it_commits_when_it_is_sure_or_the_clues_have_run_out(player, text, guess, commit):
    model = type("Fixed", (), {"guess": lambda *_: guess})()
    assert player["tossup"](model, text, [])["commit"] == commit


@pytest.mark.parametrize(
    ("model", "cause"),
    [("./folder/model", "--base-model NAME=DIR"), ("acme/big=.", "has no config.json")],
)
def test_a_model_that_cannot_be_found_leaves_no_entry(podium, model, cause):
    outcome = podium("quizbowl", "new", "llm", "--base-model", model)
    assert (outcome.status, cause in outcome.err, Path("llm").exists()) == (2, True, False)
