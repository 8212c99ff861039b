"""Matching a picture against named pictures, by its embedding and by its pixels."""

from collections.abc import Mapping

import numpy as np

from podium.players.middleweight.embeddings import ImageFeatures
from podium.players.middleweight.ragged import Array

_LIKENESS = 60.0
_SAME_DRAWING, _PIXEL_NOISE = 22.0, 14.0


class Gallery:
    """`bars` is the likeness to pass for each picture. Maps are all alike, so theirs is high."""

    def __init__(self, tables: Mapping[str, Array]) -> None:
        self._vectors = tables["vectors"].astype(np.float32)
        self._thumbnails = tables["thumbnails"]
        self._bars = tables["bars"]

    def odds(self, features: ImageFeatures) -> Array:
        """For each picture, a log odds on the scale of SigLIP's own."""
        if not len(self._bars):
            return np.zeros(0)
        whole, inner, bare = features.thumbnails.astype(np.int16)
        pairs = (whole, 0), (inner, 0), (inner, 1), (bare, 2)
        gaps = [
            np.sqrt(np.square(self._thumbnails[:, view] - own, dtype=np.float32).mean(axis=1))
            for own, view in pairs
        ]
        # Trimming a stored picture may leave only a part that others have too, such as a red disc.
        gap = (np.array(gaps) + np.array([[0], [0], [3], [3]])).min(axis=0)
        alike = _LIKENESS * (self._vectors @ features.vector - self._bars)
        return np.asarray(alike - 2 + _SAME_DRAWING * np.exp(-gap / _PIXEL_NOISE))
