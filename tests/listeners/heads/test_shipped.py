import json

import numpy as np
import pytest

pytest.importorskip("transformers")

from podium.listeners.clips import Clip, load_clip
from podium.listeners.heads.encoder import Encoder
from podium.listeners.heads.store import SOUNDS, Heads
from podium.listeners.tools.classifiers import Sounds, VoiceTrait
from tests.listeners.recordings import tone


@pytest.fixture(scope="module")
def tools():
    trained = Heads.load()
    encoder = Encoder(trained.card.encoder)
    return {h.name: (Sounds if h.name == SOUNDS else VoiceTrait)(encoder, h) for h in trained.heads}


def test_a_tone_is_no_known_sound_and_no_voice(tools):
    clip = Clip(np.array([tone(1.5)]))
    assert ["none of those" in found.statement for found in tools[SOUNDS].listen(clip)] == [True]
    assert tools["emotion"].listen(clip) == tools["gender"].listen(clip) == []


@pytest.mark.parametrize(
    ("tool", "label"), [("sounds", "cow"), ("gender", "female"), ("emotion", "angry")]
)
def test_the_heads_still_fit_the_encoder_that_they_were_trained_on(data, tools, tool, label):
    lines = (data / "listening" / "train.jsonl").read_text(encoding="utf-8").splitlines()
    row = next(row for row in map(json.loads, lines) if row["label"] == label)
    heard = tools[tool].listen(load_clip(data / "listening" / row["audio_path"]))
    assert max(heard, key=lambda found: found.confidence).statement.endswith(f" {label}.")
