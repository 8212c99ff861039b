"""The second reranker: one hidden layer, which corrects the Lightweight player's log odds."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from podium.players.middleweight.ragged import Array

SHIPPED = Path(__file__).with_name("reranker.npz")

_WIDEST = 8
"""In standard deviations. A small index or a very long question gives unheard-of values."""


class Network(NamedTuple):
    mean: Array
    spread: Array
    hidden: Array
    hidden_bias: Array
    output: Array
    direct: Array
    bias: Array

    def inputs(self, rows: Array) -> Array:
        return np.asarray(np.clip((signed_log(rows) - self.mean) / self.spread, -_WIDEST, _WIDEST))

    def scores(self, rows: Array) -> Array:
        inputs = self.inputs(rows)
        active = np.maximum(inputs @ self.hidden + self.hidden_bias, 0)
        return np.asarray(rows[:, 0] + active @ self.output + inputs @ self.direct + self.bias)


def signed_log(rows: Array) -> Array:
    return np.asarray(np.sign(rows) * np.log1p(np.abs(rows)))
