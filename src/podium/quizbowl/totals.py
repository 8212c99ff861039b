"""Overall points (human) as sums over questions, in whole millionths of a point.

Whole numbers add up alike in any order. So the site can add one decision to stored sums, and get
exactly the score and the interval that scoring the run again would give.
"""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from podium.quizbowl.adjudications import TOSSUP
from podium.quizbowl.rules import Rules, deflated, kept_below_zero, most_tossup_points
from podium.ranking import Contender, Resamples
from podium.ranking.bootstrap import RESAMPLES, times_drawn

MILLION = 10**6
"""Points have at most six decimals."""

Sums = NDArray[np.int64]
"""First over the questions as they were asked, and then over each of the bootstrap's redraws."""


class Totals(NamedTuple):
    earned: Sums
    possible: Sums

    @property
    def overall(self) -> Fraction:
        return Fraction(int(self.earned[0]), int(self.possible[0]))

    @property
    def resamples(self) -> Resamples:
        return Resamples(self.earned[1:] / self.possible[1:])

    def contenders(
        self, name: str, shares: Mapping[str, Fraction], lowest: Fraction
    ) -> dict[str, Contender]:
        """As it is ranked on each board, given the share of its score that it keeps there."""
        overall, resamples, found = self.overall, self.resamples, {}
        for board, kept in shares.items():
            if kept == 1:
                found[board] = Contender(name, overall, resamples, lowest=lowest)
            else:
                scaled = resamples.scaled(float(kept), below_zero=float(kept_below_zero(kept)))
                found[board] = Contender(name, deflated(overall, kept), scaled, lowest=lowest)
        return found


class Draws:
    """How often each question counts in each sum. `parts` has each bonus's number of parts."""

    def __init__(self, tossups: Iterable[str], parts: Mapping[str, int], rules: Rules) -> None:
        self._columns = [{q: n for n, q in enumerate(sorted(each))} for each in (tossups, parts)]
        self._times = times_drawn(tuple(map(len, self._columns)))
        self._worth = MILLION, int(rules.bonus_part * MILLION)
        self.possible = self.sums(dict.fromkeys(self._columns[0], most_tossup_points(rules)), parts)

    def sums(self, tossup_points: Mapping[str, int], parts: Mapping[str, int]) -> Sums:
        """Add up the points on each tossup, and so many parts of each bonus."""
        sums = np.zeros(1 + RESAMPLES, dtype=np.int64)
        for amounts, columns, times, worth in zip(
            (tossup_points, parts), self._columns, self._times, self._worth, strict=True
        ):
            each = worth * np.array([amounts[qid] for qid in columns], dtype=np.int64)
            sums += np.append(each.sum(), np.einsum("rq,q->r", times, each))
        return sums

    def counts(self, qid: str, part: int) -> Sums:
        """What one more millionth of a point on a question adds."""
        kind = 0 if part == TOSSUP else 1
        return np.append(1, self._times[kind][:, self._columns[kind][qid]]).astype(np.int64)
