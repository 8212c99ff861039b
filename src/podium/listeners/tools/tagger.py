"""Sounds, as named by a pretrained audio classifier such as AST."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np

from podium.files import InputError, quote
from podium.listeners import models
from podium.listeners.clips import RATE, Clip
from podium.listeners.evidence import Evidence, likeliest
from podium.listeners.heads.encoder import Floats, sounding
from podium.listeners.heads.store import SOUNDS
from podium.listeners.tools.trained import SOUNDS_DESCRIPTION

_RIVALS = 30
_SHORTEST = RATE // 2


class Tagger:
    """It has the trained head's name, and takes its place."""

    name = SOUNDS
    description = SOUNDS_DESCRIPTION

    def __init__(self, source: str) -> None:
        config = models.configuration(source)
        if not any(kind.endswith("Classification") for kind in config.architectures or ()):
            raise InputError(f"the model {quote(source)} is not an audio classifier")
        with models.loading(source) as transformers:
            self._extractor: Any = transformers.AutoFeatureExtractor.from_pretrained(source)
            model = transformers.AutoModelForAudioClassification.from_pretrained(source)
        if self._extractor.sampling_rate != RATE:
            raise InputError(f"the model {quote(source)} does not take audio at {RATE:,} Hz")
        self._model: Any = model.float().eval()
        self._said = [f"The sound is: {label}." for _, label in sorted(config.id2label.items())]

    def listen(self, clip: Clip) -> Sequence[Evidence]:
        heard = [(span, self._chances(clip.cut(*span).mono)) for span in sounding(clip)]
        found = []
        for _, alike in groupby(heard, key=lambda each: each[1].argmax()):
            spans, chances = zip(*alike, strict=True)
            mean = np.mean(chances, axis=0)
            best = {self._said[n]: float(mean[n]) for n in np.argsort(-mean)[: _RIVALS + 1]}
            found.append(likeliest(best, spans[0][0], spans[-1][1]))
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
