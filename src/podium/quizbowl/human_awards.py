"""The two awards for helping human teams: best boosted human accuracy, and most chosen."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from podium.quizbowl.adjudications import folded
from podium.quizbowl.answers import Verdict, judge, parse_answer_line
from podium.ranking import Interval, resample

FEWEST_PARTS = 10
FEWEST_TO_FIT = 3
_FEWEST_GROUPS = 10


class Said(NamedTuple):
    guess: str
    correct: bool


@dataclass(frozen=True)
class Showing:
    """One system's suggestion, and what one team said before and after it saw that.

    Suggestions that were seen together share a `play`.
    """

    system: str
    play: int
    qid: str
    part: int
    first: Said
    suggestion: Said
    final: Said

    @property
    def chosen(self) -> bool:
        """The team moved to it. One that had the same answer already did not move."""
        return same_answer(self.final, self.suggestion) and not same_answer(self.first, self.final)

    @property
    def boost(self) -> int:
        return self.final.correct - self.first.correct if self.chosen else 0


class Draft(NamedTuple):
    """The systems on offer before a match, and those that were picked, in order."""

    pool: Sequence[str]
    picks: Sequence[str]


class _Count(NamedTuple):
    """What one showing or one pick adds to a figure. Those of a `group` are not independent."""

    group: Any
    play: Any
    value: int


class Estimate(NamedTuple):
    value: Fraction
    interval: Interval


@dataclass(frozen=True)
class Influence:
    """What a system did for teams. A figure is None where there was too little play.

    It was `offered` in draft picks or, where no match had a draft, on the parts that it was shown.
    """

    system: str
    shown: int
    offered: int
    times_chosen: int
    helped: int
    misled: int
    boost: Estimate | None
    boost_adjusted: Estimate | None
    chosen: Estimate | None
    chosen_adjusted: Estimate | None


def same_answer(one: Said, other: Said) -> bool:
    """Right answers are all one. Wrong ones are one if the matcher takes either for the other."""
    if one.correct or other.correct:
        return one.correct and other.correct
    return _alike(one.guess, other.guess)


def influences(
    showings: Iterable[Showing], accuracy: Mapping[str, Fraction], drafts: Sequence[Draft] = ()
) -> list[Influence]:
    """Each system's figures. `accuracy` is on bonuses, and is what the fit is made on."""
    boosts: defaultdict[str, list[_Count]] = defaultdict(list)
    moves: defaultdict[str, list[_Count]] = defaultdict(list)
    for each in showings:
        boosts[each.system].append(_Count((each.qid, each.part), each.play, each.boost))
        moves[each.system].append(_Count((each.qid, each.part), each.play, each.chosen))
    offers = _offers(drafts) if drafts else moves
    boost, boost_adjusted = _estimates(boosts, accuracy, FEWEST_PARTS)
    # A favourite is on offer for one pick a match, so a least number of picks would leave it out.
    chosen, chosen_adjusted = _estimates(offers, accuracy, 1 if drafts else FEWEST_PARTS)
    return [
        Influence(
            system,
            shown=len(boosts[system]),
            offered=len(offers[system]),
            times_chosen=sum(each.value for each in offers[system]),
            helped=sum(each.value > 0 for each in boosts[system]),
            misled=sum(each.value < 0 for each in boosts[system]),
            boost=boost.get(system),
            boost_adjusted=boost_adjusted.get(system),
            chosen=chosen.get(system),
            chosen_adjusted=chosen_adjusted.get(system),
        )
        for system in boosts | offers
    ]


def _offers(drafts: Sequence[Draft]) -> defaultdict[str, list[_Count]]:
    """A system is on offer at each pick, up to the one that takes it."""
    offers: defaultdict[str, list[_Count]] = defaultdict(list)
    for match, (pool, picks) in enumerate(drafts):
        for number, picked in enumerate(picks):
            for system in pool:
                if system not in picks[:number]:
                    offers[system].append(_Count(match, (match, number), system == picked))
    return offers


@lru_cache(maxsize=50_000)
def _alike(one: str, other: str) -> bool:
    if not (one.strip() and other.strip()):
        return False
    pairs = ((one, other), (other, one))
    rulings = (judge(parse_answer_line(line), guess) for line, guess in pairs)
    return folded(one) == folded(other) or any(
        ruling.verdict is Verdict.ACCEPT and not ruling.close for ruling in rulings
    )


def _estimates(
    counts: Mapping[str, Sequence[_Count]], accuracy: Mapping[str, Fraction], fewest: int
) -> tuple[dict[str, Estimate], dict[str, Estimate]]:
    """A mean for each system that has enough counts, plain and adjusted.

    Teams that hear one part are not independent, nor are the picks of one draft. So the bootstrap
    redraws whole groups, or single plays where the groups are too few for that. Every system meets
    the same redraws, and the line is fitted again in each.
    """
    systems = {system: own for system, own in counts.items() if len(own) >= fewest}
    every = [each for own in systems.values() for each in own]
    varied = len({each.group for each in every}) >= _FEWEST_GROUPS
    units = sorted({each.group if varied else each.play for each in every})
    exact, redrawn = {}, {}
    for system, own in systems.items():
        totals = dict.fromkeys(units, (0, 0))
        for each in own:
            earned, shown = totals[unit := each.group if varied else each.play]
            totals[unit] = earned + each.value, shown + 1
        exact[system] = Fraction(sum(earned for earned, _ in totals.values()), len(own))
        with np.errstate(invalid="ignore"):  # A redraw may miss all of a system's parts.
            redrawn[system] = resample(list(totals.values())).scores
    plain = {system: Estimate(exact[system], _interval(redrawn[system])) for system in systems}
    fitted = {system: accuracy[system] for system in systems if system in accuracy}
    if len(fitted) < FEWEST_TO_FIT:
        return plain, {}
    values = _residuals(fitted, exact)
    spreads = _residuals({system: float(x) for system, x in fitted.items()}, redrawn)
    return plain, {each: Estimate(values[each], _interval(spreads[each])) for each in fitted}


def _residuals(xs: Mapping[str, Any], ys: Mapping[str, Any]) -> dict[str, Any]:
    """Each y less the least-squares line on x, for fractions or for arrays of redraws."""
    mean_x, mean_y = (sum(values[key] for key in xs) / len(xs) for values in (xs, ys))
    across = {key: x - mean_x for key, x in xs.items()}
    slope: Any = 0
    if len(set(xs.values())) > 1:
        slope = sum(x * ys[key] for key, x in across.items()) / sum(x * x for x in across.values())
    return {key: ys[key] - mean_y - slope * x for key, x in across.items()}


def _interval(redrawn: Any) -> Interval:
    return Interval(*map(float, np.nanquantile(redrawn, (0.025, 0.975), method="inverted_cdf")))
