"""Learning how sure to be, and when to commit, from held-out questions played in full."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from podium.players.lightweight.index import Index
from podium.players.lightweight.policy import STOPPING, state_of
from podium.players.lightweight.reranker import Reranker
from podium.players.lightweight.tracker import QuestionTracker
from podium.players.lightweight.trees import Tree
from podium.players.training.boosting import Floats, boost, export
from podium.players.training.corpus import Item
from podium.players.training.examples import accepts, turns

_FEWEST_TOSSUPS = 150
_POLICY_STEPS = 5


@dataclass
class PolicyExamples:
    """A row for each decision point and bonus part. A part has no points to gain by timing."""

    states: list[NDArray[np.float32]] = field(default_factory=list)
    right: list[bool] = field(default_factory=list)
    points: list[int] = field(default_factory=list)
    question: list[int] = field(default_factory=list)
    tournament: list[str] = field(default_factory=list)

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


def fit_policy(plays: PolicyExamples, seed: int) -> tuple[list[Tree], list[Tree]]:
    """The trees of `Policy`, or none if too few tossups were played."""
    usual = _on_usual_subjects(plays)
    points, question = np.array(plays.points)[usual], np.array(plays.question)[usual]
    timed = points > 0
    if len(np.unique(question[timed])) < _FEWEST_TOSSUPS:
        return [], []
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
    rows = states[:, : len(STOPPING)].copy()
    rows[:, 0] = 1 / (1 + np.exp(-odds))
    return export(calibration), _fit_stopping(rows[timed], points[timed], question[timed], seed)


def _on_usual_subjects(plays: PolicyExamples) -> NDArray[np.bool_]:
    """Leave out a tournament on which the player is right under half as often as on all of them.

    A fold has only a few tournaments, so one side event on pop culture would teach it to doubt
    itself everywhere.
    """
    if not plays.right:
        return np.zeros(0, bool)
    _, tournament = np.unique(plays.tournament, return_inverse=True)
    accuracy = np.bincount(tournament, plays.right) / np.bincount(tournament)
    return np.asarray(accuracy[tournament] >= np.mean(plays.right) / 2)


def _fit_stopping(rows: Floats, points: Floats, question: Floats, seed: int) -> list[Tree]:
    """Policy iteration on the gain from committing now over following the policy afterwards.

    A calibrated confidence times the points has the same mean as the points that were won, with
    far less noise. Waiting at the last point earns nothing, and the trees must tell that point
    from the words alone, as the player is not told.
    """
    worth = rows[:, 0] * points
    last = np.diff(question, append=-1) != 0
    commits = last | (rows[:, 0] > 0.9)
    for _ in range(_POLICY_STEPS):
        model = boost(
            rows,
            worth - _value_of_waiting(worth, commits, last),
            None,
            trees=100,
            seed=seed,
            objective="l2",
            learning_rate=0.12,
            num_leaves=12,
            min_data_in_leaf=min(100, len(rows) // 20),
            max_bin=255,
            monotone_constraints=[int(name == "confidence") for name in STOPPING],
        )
        commits = np.asarray(model.predict(rows, num_threads=1)) > 0
    return export(model)


def _value_of_waiting(worth: Floats, commits: NDArray[np.bool_], last: NDArray[np.bool_]) -> Floats:
    """The worth of the first commit after each point."""
    stops = np.flatnonzero(commits | last)
    following = np.searchsorted(stops, np.arange(len(worth)), side="right")
    stop = stops[np.minimum(following, len(stops) - 1)]
    return np.where(last, 0.0, worth[stop] * commits[stop])
