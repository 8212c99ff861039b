"""The two awards for helping human teams: best boosted human accuracy, and most chosen."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from podium.quizbowl.adjudications import folded
from podium.quizbowl.answers import Verdict, judge, parse_answer_line
from podium.ranking import Interval, resample

FEWEST_PARTS = 10
FEWEST_TO_FIT = 3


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


class Estimate(NamedTuple):
    value: Fraction
    interval: Interval


@dataclass(frozen=True)
class Influence:
    """What a system did to teams' answers. A figure is None where there was too little play."""

    system: str
    shown: int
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


def influences(showings: Iterable[Showing], accuracy: Mapping[str, Fraction]) -> list[Influence]:
    """Each shown system's figures. `accuracy` is on bonuses, and is what the fit is made on."""
    by_system: defaultdict[str, list[Showing]] = defaultdict(list)
    for showing in showings:
        by_system[showing.system].append(showing)
    enough = {system: own for system, own in by_system.items() if len(own) >= FEWEST_PARTS}
    boost, boost_adjusted = _estimates(enough, accuracy, lambda each: each.boost)
    chosen, chosen_adjusted = _estimates(enough, accuracy, lambda each: each.chosen)
    return [
        Influence(
            system,
            shown=len(own),
            times_chosen=sum(each.chosen for each in own),
            helped=sum(each.boost > 0 for each in own),
            misled=sum(each.boost < 0 for each in own),
            boost=boost.get(system),
            boost_adjusted=boost_adjusted.get(system),
            chosen=chosen.get(system),
            chosen_adjusted=chosen_adjusted.get(system),
        )
        for system, own in by_system.items()
    ]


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
    systems: Mapping[str, Sequence[Showing]],
    accuracy: Mapping[str, Fraction],
    count: Callable[[Showing], int],
) -> tuple[dict[str, Estimate], dict[str, Estimate]]:
    """A mean for each system, plain and adjusted.

    Teams that hear one part are not independent, so the bootstrap redraws whole parts, or single
    plays where the parts are too few for that. Every system meets the same redraws, and the line
    is fitted again in each.
    """
    showings = [each for own in systems.values() for each in own]
    varied = len({(each.qid, each.part) for each in showings}) >= FEWEST_PARTS
    unit = attrgetter("qid", "part") if varied else attrgetter("play")
    units = sorted(set(map(unit, showings)))
    exact, redrawn = {}, {}
    for system, own in systems.items():
        totals = dict.fromkeys(units, (0, 0))
        for each in own:
            earned, shown = totals[unit(each)]
            totals[unit(each)] = earned + count(each), shown + 1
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
