"""The two language models: one gives each word a vector in context, and one tests entailment."""

import hashlib
from collections.abc import Callable, MutableMapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from podium import models

ENCODER = ("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41")
ENTAILER = ("cross-encoder/nli-deberta-v3-xsmall", "a150876415327c80daeff35ca6f68f5ed8cf5c24")

_BATCH = 16
_REMEMBERED = 4_000

Floats = NDArray[np.float32]
Asked = TypeVar("Asked", str, tuple[str, str])


class Words(NamedTuple):
    """A text's tokens, between the model's two markers, and a vector for each."""

    ids: NDArray[np.int32]
    vectors: NDArray[np.float16]


class Reader:
    """Runs the models on what it has not read lately, or, given a `memo` on disk, not ever."""

    def __init__(self, memo: MutableMapping[str, Any] | None = None) -> None:
        self._forgets = memo is None
        self._memo = {} if memo is None else memo

    def words(self, texts: Sequence[str]) -> list[Words]:
        return [Words(*found) for found in self._recall(ENCODER, texts, self._encode)]

    def entailment(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """For each (passage, claim), the logits of contradiction, entailment and neither."""
        return np.stack(self._recall(ENTAILER, pairs, self._entail))

    def _recall(
        self, model: object, asked: Sequence[Asked], read: Callable[[list[Asked]], list[Any]]
    ) -> list[Any]:
        if self._forgets and len(self._memo) > _REMEMBERED:
            self._memo.clear()
        keys = {one: hashlib.sha256(ascii((model, one)).encode()).hexdigest() for one in asked}
        # Texts of like length share a batch, so that little of it is padding.
        new = sorted(
            (one for one in keys if keys[one] not in self._memo), key=lambda one: len("".join(one))
        )
        for start in range(0, len(new), _BATCH):
            batch = new[start : start + _BATCH]
            self._memo.update(zip(map(keys.__getitem__, batch), read(batch), strict=True))
        return [self._memo[keys[one]] for one in asked]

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
