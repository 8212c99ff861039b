"""How near in meaning two short texts are, by a small sentence encoder."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from podium.models import Checkpoint, SentenceEncoder

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"

Scores = NDArray[np.float64]

_MAX_TOKENS = 128
_REMEMBERED = 20_000


class Meaning:
    def __init__(self) -> None:
        self._encoder = SentenceEncoder(Checkpoint(ENCODER))
        self._known: dict[str, Scores] = {}

    def likeness(self, texts: Sequence[str], others: Sequence[str]) -> Scores:
        """The cosine of each pair: a row for each text, and a column for each of the others."""
        if len(self._known) > _REMEMBERED:
            self._known.clear()
        rows, columns = (np.array([self._vector(t) for t in side]) for side in (texts, others))
        return rows @ columns.T

    def _vector(self, text: str) -> Scores:
        # One text at a time, since padding would let its neighbours move the last digits.
        if text not in self._known:
            [(_, tokens)] = self._encoder.encode([text], _MAX_TOKENS)
            mean = tokens.mean(0).double().numpy()
            self._known[text] = mean / np.linalg.norm(mean)
        return self._known[text]
