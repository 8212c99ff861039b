"""Sentence embeddings, and the cosine similarity of short texts by them."""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from podium.models import Checkpoint, SentenceEncoder

Scores = NDArray[np.float64]


def similarity(texts: Sequence[str], others: Sequence[str]) -> Scores:
    """The cosine of each pair: a row for each text, and a column for each of the others."""
    rows, columns = (np.array(list(map(_embedding, side))) for side in (texts, others))
    cosines: Scores = rows @ columns.T
    return cosines


@lru_cache(maxsize=20_000)
def _embedding(text: str) -> Scores:
    # One text at a time, since padding would let its neighbours move the last digits.
    [(_, tokens)] = _encoder().encode([text], max_tokens=128)
    mean: Scores = tokens.mean(0).double().numpy()
    return mean / np.linalg.norm(mean)


@cache
def _encoder() -> SentenceEncoder:
    return SentenceEncoder(Checkpoint("sentence-transformers/all-MiniLM-L6-v2"))
