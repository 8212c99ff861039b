"""How much a score owes to the draw of questions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 1_000
_TAIL = RESAMPLES // 40  # 2.5% on each side
_DRAWS_AT_ONCE = 100_000
_NOISE = 1e-12


class Interval(NamedTuple):
    """A 95% percentile interval."""

    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Resamples:
    """One entry's score on each of a fixed series of redrawn question sets.

    Every entry meets the same series, so any two can be compared pair by pair, and no entry's
    interval depends on who else took part.
    """

    scores: NDArray[np.float64]

    def interval(self) -> Interval:
        ordered = np.sort(self.scores)
        return Interval(float(ordered[_TAIL - 1]), float(ordered[-_TAIL]))

    def scaled(self, factor: float, *, below_zero: float) -> Self:
        return type(self)(self.scores * np.where(self.scores < 0, below_zero, factor))

    def differs_from(self, other: Self) -> bool:
        """The paired test: whether the interval of the difference leaves out zero."""
        low, high = Resamples(self.scores - other.scores).interval()
        return low > _NOISE or high < -_NOISE


def resample(*strata: Sequence[tuple[float, float]]) -> Resamples:
    """Bootstrap `points earned ÷ points possible` from one such pair a question.

    Each stratum, such as tossups or bonuses, is redrawn apart and keeps its size. Every entry must
    list the questions in the same order.
    """
    drawn = [np.array(stratum, dtype=np.float64).T.copy() for stratum in strata if stratum]
    earned, possible = np.zeros(RESAMPLES), np.zeros(RESAMPLES)
    sizes = tuple(len(points) for points, _ in drawn)
    for times, (points, worth) in zip(times_drawn(sizes), drawn, strict=True):
        earned += np.einsum("rq,q->r", times, points)
        possible += np.einsum("rq,q->r", times, worth)
    return Resamples(earned / possible)


@lru_cache(maxsize=4)
def times_drawn(sizes: tuple[int, ...]) -> list[NDArray[np.uint8]]:
    """For each stratum, how often each redraw holds each question. All entries share it."""
    # NumPy keeps RandomState's stream fixed for good, so every machine gets the same intervals.
    random = np.random.RandomState(0)
    tables = [np.empty((RESAMPLES, size), dtype=np.uint8) for size in sizes]
    for table, size in zip(tables, sizes, strict=True):
        step = max(1, _DRAWS_AT_ONCE // (size or 1))
        for start in range(0, RESAMPLES if size else 0, step):
            rows = table[start : start + step]
            cells = random.randint(size, size=rows.shape, dtype=np.int32)
            cells += np.arange(0, rows.size, size, dtype=np.int32)[:, None]
            rows[:] = np.bincount(cells.ravel(), minlength=rows.size).reshape(rows.shape)
    return tables
