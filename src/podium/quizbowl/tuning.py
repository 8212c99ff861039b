"""The commit threshold that earns a run the most tossup points.

Under a threshold, a system commits at its first guess whose confidence is at or above it. So the
points change only at the confidences in the run, and every threshold can be tried at once.
"""

import hashlib
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from podium.files import InputError, some
from podium.quizbowl.runs import Output
from podium.quizbowl.scorecards import TossupResult, score_tossup
from podium.quizbowl.scoring import Results
from podium.ranking import Interval, resample

FOLDS = 10


class Step(NamedTuple):
    """Every threshold above `low`, and up to `high`, earns `points`. The first includes 0."""

    low: float
    high: float
    points: int

    @property
    def threshold(self) -> float:
        """A short number near the middle, which rounding cannot carry into another step."""
        middles = (round((self.low + self.high) / 2, digits) for digits in range(1, 18))
        return next((each for each in middles if self.low < each < self.high), self.high)


class HeldOut(NamedTuple):
    """The points gained when each fold of the tossups gets the threshold that suits the others."""

    gain: int
    interval: Interval


@dataclass(frozen=True)
class Tuning:
    """All points are tossup points, after adjudications. One tossup alone has none `held_out`."""

    name: str
    tossups: int
    sampled: bool
    recorded_points: int
    curve: tuple[Step, ...]
    held_out: HeldOut | None
    warnings: tuple[str, ...]

    @property
    def best(self) -> Step:
        return _best(self.curve)

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "threshold": self.best.threshold,
            "points": self.best.points,
            "recorded_points": self.recorded_points,
            "held_out_gain": self.held_out and self.held_out.gain,
            "held_out_interval": self.held_out and list(self.held_out.interval),
            "tossups": self.tossups,
            "sample": self.sampled,
            "curve": [
                {"threshold": s.threshold, "up_to": s.high, "points": s.points} for s in self.curve
            ],
            "warnings": list(self.warnings),
        }


class _Chance(NamedTuple):
    """A guess that is more confident than all before it, and what a commit to it earns."""

    confidence: float
    points: int


def tune(results: Results, name: str) -> Tuning:
    """Raises InputError if the run does not record what another threshold would have led to."""
    card = results.systems[name]
    played = {qid: result for qid, result in card.tossups.items() if result.outputs}
    points = {qid: results.questions.tossups[qid].decision_points(results.rules) for qid in played}
    warnings = (*results.warnings, *_check(name, played, points))
    # Shuffled by id, so that neither the files' order nor their packets decide the folds.
    qids = sorted(played, key=lambda qid: hashlib.sha256(ascii(qid).encode()).digest())
    chances = [list(_chances(results, qid, points[qid], played[qid].outputs)) for qid in qids]
    recorded = [played[qid].points_human for qid in qids]

    levels = np.unique([1.0, *(chance.confidence for each in chances for chance in each)])
    by_fold = [_points_at(levels, chances[fold::FOLDS]) for fold in range(min(FOLDS, len(qids)))]
    total = np.sum(by_fold, axis=0)
    held_out = None
    if len(qids) > 1:
        chosen = [_best(_steps(levels, total - own)).threshold for own in by_fold]
        gains = [_earned(each, chosen[n % FOLDS]) - recorded[n] for n, each in enumerate(chances)]
        interval = resample([(gain, 1 / len(gains)) for gain in gains]).interval()
        held_out = HeldOut(sum(gains), Interval(*(round(end, 6) for end in interval)))
    return Tuning(
        name,
        len(card.tossups),
        results.sampled,
        sum(recorded),
        _steps(levels, total),
        held_out,
        warnings,
    )


def _check(
    name: str, played: Mapping[str, TossupResult], points: Mapping[str, Sequence[int]]
) -> Iterator[str]:
    """Refuse a run that cannot be tuned, and warn of what makes the result less sure."""
    if not played:
        raise InputError(f"{name} has no tossups, and only a tossup has a commit to tune")
    skipped = {qid: _skipped(result.outputs, points[qid]) for qid, result in played.items()}
    if cut := [q for q, r in played.items() if r.commit and skipped[q] > r.commit.output.at]:
        raise InputError(
            f"{name} does not record what the system would have said after it committed "
            f"({some(cut)}). Play it into a new folder with --every-point, and tune that run"
        )
    if sparse := [qid for qid, last in skipped.items() if last]:
        yield (
            f"{name}: some decision points have no guess, so a commit there was not tried: "
            f"{some(sparse)}. Play with --every-point to have them all"
        )
    guesses = [o for result in played.values() for o in result.outputs if o.guess.strip()]
    unusable = sum(output.confidence is None for output in guesses)
    lack = f"{unusable:,} of its {len(guesses):,} guesses have no confidence from 0 to 1"
    if not guesses:
        raise InputError(f"{name} made no guess on any tossup, so there is nothing to tune")
    if unusable > len(guesses) / 2:
        raise InputError(
            f"{name} cannot be tuned: {lack}. Have the system give one with each answer, as 0.85 "
            "and not 85, and play it again with --every-point"
        )
    if unusable:
        yield f"{name}: {lack}. These figures hold only if it never commits on such a guess"


def _skipped(outputs: Sequence[Output], points: Sequence[int]) -> int:
    """The last decision point that has no output, or 0."""
    answered = {bisect_left(points, output.at) for output in outputs}
    return max((point for index, point in enumerate(points) if index not in answered), default=0)


def _chances(
    results: Results, qid: str, points: Sequence[int], outputs: Sequence[Output]
) -> Iterator[_Chance]:
    tossup, highest = results.questions.tossups[qid], -1.0
    for output in outputs:
        if output.confidence is not None and output.confidence > highest:
            highest, commit = output.confidence, (output._replace(commit=True),)
            if results.referee.verdicts == "recorded" and output.recorded is None:
                raise InputError(f"there is no recorded `correct` (0 or 1) at {output.at} in {qid}")
            result = score_tossup(tossup, points, commit, results.referee, results.rules)
            yield _Chance(highest, result.points_human)


def _earned(chances: Sequence[_Chance], threshold: float) -> int:
    return next((each.points for each in chances if each.confidence >= threshold), 0)


def _points_at(
    levels: NDArray[np.float64], tossups: Sequence[Sequence[_Chance]]
) -> NDArray[np.int64]:
    """The tossups' points with each level as the threshold."""
    changes = np.zeros(len(levels) + 1, dtype=np.int64)
    for chances in tossups:
        start = 0
        for confidence, points in chances:
            end = int(levels.searchsorted(confidence, "right"))
            changes[start] += points
            changes[end] -= points
            start = end
    return changes[:-1].cumsum()


def _steps(levels: NDArray[np.float64], points: NDArray[np.int64]) -> tuple[Step, ...]:
    ends = np.append(points[:-1] != points[1:], True)
    highs = levels[ends].tolist()
    return tuple(map(Step, [0.0, *highs], highs, points[ends].tolist()))


def _best(curve: Sequence[Step]) -> Step:
    """Of equals, the widest, since it depends least on the luck of these questions."""
    return max(curve, key=lambda step: (step.points, step.high - step.low))
