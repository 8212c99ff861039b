"""Learning how sure to be, and when to commit, from held-out questions played in full."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from podium.players.lightweight.index import Index
from podium.players.lightweight.policy import state_of, worth_of_waiting
from podium.players.lightweight.reranker import Reranker
from podium.players.lightweight.store import COMMIT_AT
from podium.players.lightweight.tracker import QuestionTracker
from podium.players.lightweight.trees import Tree
from podium.players.training.boosting import Floats, boost, export
from podium.players.training.corpus import Item
from podium.players.training.examples import accepts, turns
from podium.players.training.indexing import Mask

_FEWEST_TOSSUPS = 150
_THRESHOLDS = [step / 20 for step in range(1, 20)]


@dataclass
class PolicyExamples:
    """A row for each decision point and bonus part. A part has no points to gain by timing."""

    states: list[NDArray[np.float32]] = field(default_factory=list)
    right: list[bool] = field(default_factory=list)
    points: list[int] = field(default_factory=list)
    question: list[int] = field(default_factory=list)
    tournament: list[str] = field(default_factory=list)
    waiting: list[float] = field(default_factory=list)

    def add(self, index: Index, tracker: QuestionTracker, reranker: Reranker, item: Item) -> None:
        question = len(self.states)
        for turn in turns(tracker, item):
            if ranked := reranker.rank(turn.candidates.shortlist()):
                state = state_of(ranked, turn.candidates.query, turn.text)
                name = index.answer(ranked[0].answer).name
                self.states.append(np.array(state, np.float32))
                self.right.append(accepts(turn.answer, name, item, turn.text))
                self.points.append(turn.points)
                self.question.append(question)
                self.tournament.append(item.origin.tournament or "")
                self.waiting.append(worth_of_waiting(turn.text))


def fit_policy(plays: PolicyExamples, seed: int) -> tuple[list[Tree], float]:
    """The trees of `Calibration` and the confidence to commit at, if enough tossups were played."""
    usual = _on_usual_subjects(plays)
    points, question = np.array(plays.points)[usual], np.array(plays.question)[usual]
    timed = points > 0
    if len(np.unique(question[timed])) < _FEWEST_TOSSUPS:
        return [], COMMIT_AT
    states, right = np.stack(plays.states)[usual], np.array(plays.right, float)[usual]
    # A tossup's points are much alike, so a leaf needs many rows to span many questions.
    calibration = boost(
        states,
        right,
        states[:, 0],
        trees=60,
        seed=seed,
        objective="binary",
        learning_rate=0.06,
        num_leaves=8,
        min_data_in_leaf=min(600, len(states) // 10),
        feature_fraction=0.4,
        lambda_l2=50,
    )
    odds = states[:, 0] + np.asarray(calibration.predict(states, raw_score=True, num_threads=1))
    sure, waiting = 1 / (1 + np.exp(-odds[timed])), np.array(plays.waiting)[usual][timed]
    return export(calibration), best_threshold(sure, points[timed], waiting, question[timed])


def _on_usual_subjects(plays: PolicyExamples) -> Mask:
    """Leave out a tournament on which the player is right under half as often as on all of them.

    A fold has only a few tournaments, so one side event on pop culture would teach it to doubt
    itself everywhere.
    """
    if not plays.right:
        return np.zeros(0, bool)
    _, tournament = np.unique(plays.tournament, return_inverse=True)
    accuracy = np.bincount(tournament, plays.right) / np.bincount(tournament)
    return np.asarray(accuracy[tournament] >= np.mean(plays.right) / 2)


def best_threshold(confidence: Floats, points: Floats, waiting: Floats, question: Floats) -> float:
    """The confidence at which to commit for the most points.

    A calibrated confidence times the points has the same mean as the points that were won, with
    far less noise. A tossup that ends before the player commits earns nothing.
    """

    def earned(threshold: float) -> float:
        commits = np.flatnonzero(confidence >= threshold * waiting)
        _, firsts = np.unique(question[commits], return_index=True)
        return float((confidence * points)[commits[firsts]].sum())

    return max(_THRESHOLDS, key=earned)
