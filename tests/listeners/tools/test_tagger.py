"""On a tiny AST with random weights, since the real one could not be downloaded."""

import numpy as np
import pytest

transformers = pytest.importorskip("transformers")
pytest.importorskip("faster_whisper")

from podium.files import InputError  # noqa: E402
from podium.listeners.agent import AgentSettings  # noqa: E402
from podium.listeners.agent.toolbox import toolbox  # noqa: E402
from podium.listeners.clips import RATE, Clip  # noqa: E402
from podium.listeners.tools.tagger import Tagger  # noqa: E402
from tests.listeners.recordings import tone  # noqa: E402


@pytest.mark.filterwarnings("ignore:At least one mel filter")
def test_a_named_tagger_takes_the_place_of_the_trained_head(tmp_path):
    import torch

    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    labels = {0: "Bark", 1: "Siren", 2: "Music"}
    config = transformers.ASTConfig(**sizes, intermediate_size=8, id2label=labels)
    model = transformers.ASTForAudioClassification(config)
    model.classifier.dense.bias.data = torch.tensor([-4.0, 4.0, 2.0])
    model.save_pretrained(tmp_path)
    transformers.ASTFeatureExtractor().save_pretrained(tmp_path)
    settings = AgentSettings(whisper="openai/whisper-tiny", tagger=str(tmp_path))
    (tool,) = (tool for tool in toolbox(settings) if tool.name == "sounds")
    (found,) = tool.listen(Clip(np.concatenate([np.zeros(2 * RATE, "f"), tone(33)])[None]))
    assert found.statement == "The sound is: Siren."
    assert (found.start, found.end) == pytest.approx((2, 35), abs=0.2)
    assert found.rivals["The sound is: Music."] > 0.8
    assert tool.listen(Clip(np.zeros((1, RATE), "f"))) == []


def test_a_model_that_classifies_no_audio_is_refused():
    with pytest.raises(InputError, match="not an audio classifier"):
        Tagger("google/flan-t5-small")
