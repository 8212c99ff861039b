"""Sounds, as named by a pretrained audio classifier such as AST."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from podium.listeners.clips import RATE, Clip
from podium.listeners.evidence import Category, Evidence
from podium.listeners.heads.encoder import Floats, non_silent
from podium.listeners.heads.store import SOUNDS
from podium.listeners.tools.classifiers import SOUNDS_DESCRIPTION
from podium.models import Checkpoint

_RIVALS = 30
_SHORTEST = RATE // 2


class Tagger:
    """It has the trained head's name, and takes its place."""

    name = SOUNDS
    description = SOUNDS_DESCRIPTION

    def __init__(self, source: str) -> None:
        checkpoint = Checkpoint(source)
        config = checkpoint.config
        if not any(kind.endswith("Classification") for kind in config.architectures or ()):
            raise checkpoint.error("it is not an audio classifier")
        self._extractor = checkpoint.load("AutoFeatureExtractor")
        if self._extractor.sampling_rate != RATE:
            raise checkpoint.error(f"it does not take audio at {RATE:,} Hz")
        # wav2vec 2.0 uses that one weight only in training, and many of its checkpoints lack it.
        self._model = checkpoint.load_model(
            "AutoModelForAudioClassification", unused="masked_spec_embed"
        )
        self._labels = [label for _, label in sorted(config.id2label.items())]

    def listen(self, clip: Clip) -> Sequence[Evidence]:
        heard = [(span, self._chances(clip.cut(*span).mono)) for span in non_silent(clip)]
        found = []
        for _, alike in groupby(heard, key=lambda each: each[1].argmax()):
            spans, chances = zip(*alike, strict=True)
            mean = np.mean(chances, axis=0)
            best = {self._labels[n]: float(mean[n]) for n in np.argsort(-mean)[: _RIVALS + 1]}
            found.append(Evidence.of(Category("the sound is:", best), spans[0][0], spans[-1][1]))
        return found

    def _chances(self, samples: Floats) -> Floats:
        import torch

        padded = np.pad(samples, (0, max(0, _SHORTEST - len(samples))))
        features = self._extractor(padded, sampling_rate=RATE, return_tensors="pt")
        with torch.inference_mode():
            logits = self._model(**features).logits[0]
        # AST's labels can all hold at once, though its configuration does not say so.
        config = self._model.config
        several = config.problem_type == "multi_label_classification" or (
            config.problem_type is None and config.model_type == "audio-spectrogram-transformer"
        )
        chances: Floats = (logits.sigmoid() if several else logits.softmax(0)).numpy()
        return chances
