"""From a judge's probabilities to five runs, and from five runs to one score."""

import hashlib
from collections.abc import Sequence
from fractions import Fraction

from podium.audio.judging import Probabilities
from podium.audio.rules import Rules


def draw(seed: int, item_id: str, criterion: int, run: int) -> float:
    """A number in [0, 1) that no part of a submission can change."""
    digest = hashlib.sha256(f"{seed} {criterion} {run} {item_id}".encode()).digest()
    return (int.from_bytes(digest[:8]) >> 11) / 2**53


def run_scores(item_id: str, replies: Sequence[Probabilities], rules: Rules) -> list[Fraction]:
    """A correct answer's score in each run: the share of criteria met, but at least the floor.

    There is one reply for each run, or a single one from which they are all drawn.
    """
    floor = _floor(rules)
    scores = []
    for run in range(rules.runs):
        reply = replies[run % len(replies)]
        met = sum(draw(rules.seed, item_id, index, run) < p for index, p in enumerate(reply))
        scores.append(max(floor, Fraction(met, rules.criteria)))
    return scores


def expected_score(reply: Sequence[float], rules: Rules) -> float:
    """What a run drawn from these probabilities scores on average, over all seeds."""
    chances = [1.0]  # Of each number of criteria being met.
    for p in reply:
        pairs = zip([*chances, 0], [0, *chances], strict=True)
        chances = [same * (1 - p) + one_fewer * p for same, one_fewer in pairs]
    floor = float(_floor(rules))
    return sum(chance * max(floor, met / rules.criteria) for met, chance in enumerate(chances))


def middle_runs(scores: Sequence[Fraction], rules: Rules) -> tuple[int, ...]:
    """Which runs are left, counted from 0, once the highest and the lowest are dropped."""
    ordered = sorted(range(len(scores)), key=scores.__getitem__)
    return tuple(sorted(ordered[rules.trimmed : len(ordered) - rules.trimmed]))


def mean(values: Sequence[Fraction]) -> Fraction:
    return sum(values, Fraction(0)) / len(values)


def _floor(rules: Rules) -> Fraction:
    return Fraction(0 if rules.protocol == "official" else rules.floor)
