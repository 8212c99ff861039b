import numpy as np
import pytest

from podium.players.lightweight.policy import STATE, Calibration
from podium.players.lightweight.trees import compile_trees

pytest.importorskip("lightgbm")

from podium.players.training.boosting import boost, export
from podium.players.training.stopping import PolicyExamples, fit_policy


def test_compiled_trees_score_as_lightgbm_does():
    rows = np.random.default_rng(0).normal(size=(500, 4)).round(2)
    rows[::3, 2] = 0
    booster = boost(rows, rows[:, 0] * rows[:, 1] + rows[:, 2], None, trees=20, seed=0)
    score = compile_trees(export(booster), 4)
    assert list(map(score, rows.tolist())) == pytest.approx(booster.predict(rows), abs=2e-3)


@pytest.mark.parametrize(("ends_unannounced", "least", "most"), [(0, 0.45, 0.65), (0.5, 0.2, 0.35)])
def test_it_commits_sooner_where_tossups_may_end_without_notice(ends_unannounced, least, most):
    """At the first point it earns 13 with a given chance; at the giveaway, 10 with 0.7."""
    plays, draw = PolicyExamples(), np.random.default_rng(0)
    for question in range(2_000):
        turns = ((draw.uniform(0.05, 0.95), 13), (0.7, 10))
        for chance, points in turns[: 1 if draw.random() < ends_unannounced else 2]:
            state = np.zeros(len(STATE), np.float32)
            state[0] = np.log(chance / (1 - chance))
            plays.states.append(state)
            plays.right.append(draw.random() < chance)
            plays.points.append(points)
            plays.question.append(question)
            plays.tournament.append("")
            plays.waiting.append(float(points == 13))
    _, commit_at = fit_policy(plays, seed=0)
    assert least <= commit_at <= most


def test_a_side_event_on_other_subjects_does_not_lower_its_confidence():
    tournaments = ["Open"] * 300 + ["Trash"] * 200
    right = [name == "Open" and number % 2 == 0 for number, name in enumerate(tournaments)]
    states = list(np.random.default_rng(0).normal(0, 0.01, (500, len(STATE))).astype(np.float32))
    plays = PolicyExamples(states, right, [10] * 500, [*range(500)], tournaments, [1.0] * 500)
    trees, _ = fit_policy(plays, 0)
    assert Calibration(trees).confidence(states[0]) == pytest.approx(0.5, abs=0.1)
