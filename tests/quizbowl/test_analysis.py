import pytest

from podium.quizbowl.analysis import human_curves, profile
from tests.quizbowl.made import played, tossup


def test_curves_and_reliability_follow_the_guesses(contest):
    run = [
        played("t", (7, "Oslo", False, {"confidence": 0.2}), (21, "Lima", True, {"confidence": 1})),
        played("u", (40, "Oslo", False, {"confidence": 0.9})),
    ]
    buzzes = {"human_buzz_positions": [[9, -5], [19, 10]]}
    results = contest([tossup("t", metadata=buzzes), tossup("u")], {"a": run})
    found = profile(results.systems["a"], results)
    assert found.accuracy == found.committed == (0,) * 11 + (0.5,) * 10
    assert found.reliability == ((0.2, 0, 1), (0.95, 0.5, 2))
    assert found.calibration_error == pytest.approx((0.2 + 2 * 0.45) / 3)
    made, right = human_curves(results.questions)
    assert (made[4], made[5], made[10], right[9], right[10]) == (0, 0.5, 1, 0, 0.5)
