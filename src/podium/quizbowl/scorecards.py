"""One system's result on each question, and the columns that add them up."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from podium.quizbowl.adjudications import folded
from podium.quizbowl.questions import Bonus, Tossup
from podium.quizbowl.referee import Call, Referee
from podium.quizbowl.review import ScoredGuess
from podium.quizbowl.rules import (
    Rules,
    calibrated_accuracy,
    commit_points,
    deflated,
    deflations,
    most_tossup_points,
)
from podium.quizbowl.runs import Output
from podium.quizbowl.totals import Draws, Totals
from podium.ranking import Resamples


@dataclass(frozen=True)
class TossupResult:
    """`worth` is what the commit earns if it is correct, and `penalty` what it loses if not."""

    outputs: tuple[Output, ...]
    commit: Call | None
    worth: int
    last: Call | None
    refrained: bool
    penalty: int = 0

    @property
    def points(self) -> int:
        return self.worth if self.commit and self.commit.correct else -self.penalty

    @property
    def points_human(self) -> int:
        return self.worth if self.commit and self.commit.correct_human else -self.penalty


def score_tossup(
    tossup: Tossup,
    points: Sequence[int],
    outputs: tuple[Output, ...],
    referee: Referee,
    rules: Rules,
) -> TossupResult:
    """Only the first commit scores. One between decision points counts at the next."""
    if not outputs:
        return TossupResult((), None, 0, None, refrained=False)
    last = referee.tossup(tossup, outputs[-1], outputs[-1].at)
    first = next((output for output in outputs if output.commit), None)
    if first is None:
        played_out = outputs[-1].at >= points[-1] and not any(o.failed for o in outputs)
        return TossupResult(outputs, None, 0, last, refrained=played_out)
    length = len(tossup.tokens)
    position = points[bisect_left(points, first.at)] if first.at <= points[-1] else length
    worth = commit_points(position, length, points[0], rules)
    commit = referee.tossup(tossup, first, position)
    return TossupResult(outputs, commit, worth, last, refrained=False, penalty=rules.penalty)


def score_bonus(
    bonus: Bonus, outputs: tuple[Output, ...], referee: Referee
) -> tuple[Call | None, ...]:
    """A call for each part, or None where the system gave no answer."""
    said = {output.at: output for output in outputs}
    return tuple(
        referee.part(bonus, part, said[part.number]) if part.number in said else None
        for part in bonus.parts
    )


@dataclass(frozen=True)
class Scorecard:
    """A system's score, in exact fractions. Only the `human` columns heed adjudications."""

    name: str
    size_bytes: int | None
    tossups: Mapping[str, TossupResult] = field(repr=False)
    bonuses: Mapping[str, tuple[Call | None, ...]] = field(repr=False)
    rules: Rules = field(repr=False)
    unsandboxed: bool = False

    @cached_property
    def tossup_points(self) -> int:
        return sum(result.points for result in self.tossups.values())

    @cached_property
    def bonus_points(self) -> Fraction:
        return self._part_worth * sum(call.correct for call in self._parts())

    @property
    def points(self) -> Fraction:
        return self.tossup_points + self.bonus_points

    @cached_property
    def points_human(self) -> Fraction:
        bonus_points = self._part_worth * sum(call.correct_human for call in self._parts())
        return sum(result.points_human for result in self.tossups.values()) + bonus_points

    @property
    def points_per_question(self) -> Fraction:
        return self.points / (len(self.tossups) + len(self.bonuses))

    @property
    def overall(self) -> Fraction:
        return self.points / self._possible

    @property
    def overall_human(self) -> Fraction:
        return self.points_human / self._possible

    @property
    def raw_accuracy(self) -> Fraction:
        right = sum(bool(result.last and result.last.correct) for result in self.tossups.values())
        return Fraction(right, len(self.tossups) or 1)

    @property
    def calibrated_accuracy(self) -> Fraction:
        results = self.tossups.values()
        correct = sum(bool(result.commit and result.commit.correct) for result in results)
        refrained = sum(result.refrained for result in results)
        return calibrated_accuracy(correct, refrained, len(results) or 1)

    @property
    def bonus_accuracy(self) -> Fraction:
        return self.bonus_points / self._part_worth / (self._part_count or 1)

    @cached_property
    def deflations(self) -> dict[str, Fraction]:
        """The share of its score that it keeps in each of its classes.

        A program outside the sandbox could have used anything, and so is in none.
        """
        return {} if self.unsandboxed else deflations(self.size_bytes, self.rules)

    def adjusted(self, size_class: str) -> Fraction | None:
        """`overall_human` deflated for size, or None in a class that the system does not fit."""
        if (kept := self.deflations.get(size_class)) is not None:
            return deflated(self.overall_human, kept)
        if size_class not in (names := [each.name for each in self.rules.size_classes]):
            raise ValueError(f"the size classes are {', '.join(names)}, not {size_class!r}")
        return None

    @property
    def penalties_risked(self) -> int:
        """What it would lose if every commit were wrong."""
        return sum(result.penalty for result in self.tossups.values())

    @cached_property
    def totals(self) -> Totals:
        """The sums behind `overall_human` and its bootstrap."""
        parts = {qid: len(calls) for qid, calls in self.bonuses.items()}
        draws = Draws(self.tossups, parts, self.rules)
        points = {qid: result.points_human for qid, result in self.tossups.items()}
        right = {
            qid: sum(call.correct_human for call in calls if call)
            for qid, calls in self.bonuses.items()
        }
        return Totals(draws.sums(points, right), draws.possible)

    @property
    def resamples(self) -> Resamples:
        return self.totals.resamples

    def calls_at_stake(self) -> Iterator[Call]:
        """Every call that points hang on: the commits and the bonus answers."""
        yield from (result.commit for result in self.tossups.values() if result.commit)
        yield from self._parts()

    def guesses(self) -> list[ScoredGuess]:
        """What the review needs: the commits, the bonus answers, and each tossup's last guess."""
        found = []
        for result in self.tossups.values():
            commit, last = result.commit, result.last
            kept = bool(commit and last and _same_guess(commit, last))
            if commit:
                found.append(_scored(commit, float(result.worth + result.penalty), last=kept))
            if last and not kept:
                found.append(_scored(last, 0.0, last=True))
        worth = float(self._part_worth)
        return found + [_scored(call, worth, last=True) for call in self._parts()]

    def _parts(self) -> Iterator[Call]:
        return (call for calls in self.bonuses.values() for call in calls if call)

    @cached_property
    def _part_count(self) -> int:
        return sum(map(len, self.bonuses.values()))

    @cached_property
    def _part_worth(self) -> Fraction:
        return Fraction(self.rules.bonus_part)

    @property
    def _possible(self) -> Fraction:
        tossups = most_tossup_points(self.rules) * len(self.tossups)
        return tossups + self._part_worth * self._part_count


def _same_guess(one: Call, other: Call) -> bool:
    return folded(one.output.guess) == folded(other.output.guess)


def _scored(call: Call, points: float, *, last: bool) -> ScoredGuess:
    decision = call.adjudication or call.ruling
    return ScoredGuess(
        call.qid,
        call.part,
        call.output.guess,
        call.position,
        points,
        decision.verdict,
        call.ruling.reason,
        call.doubtful,
        call.adjudication is not None,
        call.output.confidence,
        last,
        call.ruling.verdict,
    )
