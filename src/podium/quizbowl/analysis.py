"""How a system plays, as opposed to what it scores: nothing here touches a rank."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from podium.quizbowl.questions import Questions
from podium.quizbowl.scorecards import Scorecard
from podium.quizbowl.scoring import Results

STEPS = 20
BINS = 10


class Bin(NamedTuple):
    confidence: float
    accuracy: float
    guesses: int


@dataclass(frozen=True)
class Profile:
    """`accuracy` and `committed` are shares of the tossups, after each twentieth of the text."""

    accuracy: tuple[float, ...]
    committed: tuple[float, ...]
    reliability: tuple[Bin, ...]

    @property
    def calibration_error(self) -> float | None:
        """The expected calibration error, or None for a system that gave no confidence."""
        guesses = sum(each.guesses for each in self.reliability)
        gaps = sum(each.guesses * abs(each.accuracy - each.confidence) for each in self.reliability)
        return gaps / guesses if guesses else None


def profile(card: Scorecard, results: Results) -> Profile:
    right, committed = np.zeros(STEPS + 1), np.zeros(STEPS + 1)
    stated: list[tuple[float | None, bool]] = []
    for qid, result in card.tossups.items():
        tossup = results.questions.tossups[qid]
        standing_guess = np.zeros(STEPS + 1)
        for output in result.outputs:
            correct = results.referee.tossup(tossup, output, output.at).correct_human
            standing_guess[_step(output.at, len(tossup.tokens)) :] = correct
            stated.append((output.confidence, correct))
        right += standing_guess
        if result.commit and result.commit.position:
            committed[_step(result.commit.position, len(tossup.tokens)) :] += 1
    for calls in card.bonuses.values():
        stated += [(call.output.confidence, call.correct_human) for call in calls if call]
    count = len(card.tossups) or 1
    return Profile(tuple(right / count), tuple(committed / count), tuple(_reliability(stated)))


def human_curves(questions: Questions) -> tuple[tuple[float, ...], tuple[float, ...]] | None:
    """The shares of all human buzzes that are made, and made correctly, after each twentieth."""
    made, right = np.zeros(STEPS + 1), np.zeros(STEPS + 1)
    for tossup in questions.tossups.values():
        for buzz in tossup.human_buzzes:
            step = _step(buzz.position, len(tossup.tokens))
            made[step:] += 1
            right[step:] += buzz.correct
    return (tuple(made / made[-1]), tuple(right / made[-1])) if made[-1] else None


def _step(position: int, tokens: int) -> int:
    return -(-STEPS * position // tokens)


def _reliability(stated: Iterable[tuple[float | None, bool]]) -> Iterator[Bin]:
    pairs = np.array([pair for pair in stated if pair[0] is not None], dtype=float).reshape(-1, 2)
    bins = np.minimum((pairs[:, 0] * BINS).astype(int), BINS - 1)
    for index in np.unique(bins):
        inside = pairs[bins == index]
        yield Bin(float(inside[:, 0].mean()), float(inside[:, 1].mean()), len(inside))
