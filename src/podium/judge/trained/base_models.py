"""The two language models under the head: one embeds each token, and one tests entailment."""

import hashlib
from collections.abc import Callable, MutableMapping, Sequence
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from podium import models

ENCODER = ("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41")
ENTAILER = ("cross-encoder/nli-deberta-v3-xsmall", "a150876415327c80daeff35ca6f68f5ed8cf5c24")

_BATCH = 16
_MOST_CACHED = 4_000

Floats = NDArray[np.float32]
Input = TypeVar("Input", str, tuple[str, str])


class BaseModels:
    """Both models, with their outputs cached: the latest in memory, or all in a given `cache`."""

    def __init__(self, cache: MutableMapping[str, Any] | None = None) -> None:
        self._bounded = cache is None
        self._cache = {} if cache is None else cache

    def tokens(self, texts: Sequence[str]) -> list[tuple[NDArray[np.int32], NDArray[np.float16]]]:
        """Each text's tokens, between the model's two special ones, and an embedding for each."""
        return self._cached(ENCODER, texts, self._encode)

    def entailment(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """For each (passage, claim), the logits of contradiction, entailment and neither."""
        return np.stack(self._cached(ENTAILER, pairs, self._entail))

    def _cached(
        self, model: object, inputs: Sequence[Input], run: Callable[[list[Input]], list[Any]]
    ) -> list[Any]:
        if self._bounded and len(self._cache) > _MOST_CACHED:
            self._cache.clear()
        keys = {one: hashlib.sha256(ascii((model, one)).encode()).hexdigest() for one in inputs}
        # Texts of like length share a batch, so that little of it is padding.
        new = [one for one in keys if keys[one] not in self._cache]
        new.sort(key=lambda one: len("".join(one)))
        for start in range(0, len(new), _BATCH):
            batch = new[start : start + _BATCH]
            self._cache.update(zip(map(keys.__getitem__, batch), run(batch), strict=True))
        return [self._cache[keys[one]] for one in inputs]

    def _encode(self, texts: list[str]) -> list[Any]:
        encoded = self._encoder.encode(texts)
        return [(ids.int().numpy(), vectors.half().numpy()) for ids, vectors in encoded]

    def _entail(self, pairs: list[tuple[str, str]]) -> list[Any]:
        return list(self._entailer.logits(pairs).numpy())

    @cached_property
    def _encoder(self) -> models.SentenceEncoder:
        return models.SentenceEncoder(models.Checkpoint(*ENCODER), models.best_device())

    @cached_property
    def _entailer(self) -> models.EntailmentReader:
        return models.EntailmentReader(models.Checkpoint(*ENTAILER), models.best_device())
