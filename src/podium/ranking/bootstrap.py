"""How much a score owes to the draw of questions."""

from collections.abc import Sequence
from dataclasses import dataclass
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

    def scaled(self, factor: float) -> Self:
        return type(self)(self.scores * factor)

    def differs_from(self, other: Self) -> bool:
        """The paired test: whether the interval of the difference leaves out zero."""
        low, high = Resamples(self.scores - other.scores).interval()
        return low > _NOISE or high < -_NOISE


def resample(*strata: Sequence[tuple[float, float]]) -> Resamples:
    """Bootstrap `points earned ÷ points possible` from one such pair a question.

    Each stratum, such as tossups or bonuses, is redrawn apart and keeps its size. Every entry must
    list the questions in the same order.
    """
    # NumPy keeps RandomState's stream fixed for good, so every machine gets the same intervals.
    random = np.random.RandomState(0)
    earned, possible = np.zeros(RESAMPLES), np.zeros(RESAMPLES)
    for stratum in filter(None, strata):
        size = len(stratum)
        points, worth = np.array(stratum, dtype=np.float64).T.copy()
        step = max(1, _DRAWS_AT_ONCE // size)
        for start in range(0, RESAMPLES, step):
            shape = (min(step, RESAMPLES - start), size)
            draws = random.randint(size, size=shape, dtype=np.int32)
            earned[start : start + step] += points.take(draws).sum(axis=1)
            possible[start : start + step] += worth.take(draws).sum(axis=1)
    return Resamples(earned / possible)
