import numpy as np
import pytest

from podium.players.lightweight.policy import STATE, Policy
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


def test_the_policy_waits_for_a_better_guess_but_never_past_the_end():
    """At the first of two points it earns 13 with a given chance; at the second, 10 with 0.7."""

    def state(chance, last):
        known = {"log_odds": np.log(chance / (1 - chance)), "since_giveaway": 5 if last else -1}
        return np.array([known.get(name, 0) for name in STATE], np.float32)

    plays, draw = PolicyExamples(), np.random.default_rng(0)
    for question in range(2_000):
        for chance, points in ((draw.uniform(0.05, 0.95), 13), (0.7, 10)):
            plays.states.append(state(chance, last=points == 10))
            plays.right.append(draw.random() < chance)
            plays.points.append(points)
            plays.question.append(question)
            plays.tournament.append("")
    policy = Policy(*fit_policy(plays, seed=0))
    cases = [state(0.35, last=False), state(0.75, last=False), state(0.7, last=True)]
    assert [policy.commits(each, policy.confidence(each)) for each in cases] == [False, True, True]


def test_a_side_event_on_other_subjects_does_not_lower_its_confidence():
    tournaments = ["Open"] * 300 + ["Trash"] * 200
    right = [name == "Open" and number % 2 == 0 for number, name in enumerate(tournaments)]
    states = list(np.random.default_rng(0).normal(0, 0.01, (500, len(STATE))).astype(np.float32))
    policy = Policy(
        *fit_policy(PolicyExamples(states, right, [10] * 500, [*range(500)], tournaments), 0)
    )
    assert policy.confidence(states[0]) == pytest.approx(0.5, abs=0.1)
