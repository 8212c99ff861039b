from itertools import product
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from podium.audio import Rules
from podium.audio.runs import expected_score, run_scores
from podium.judge.agreement import auc, calibration


@given(st.lists(st.tuples(st.sampled_from([0, 0.3, 0.5, 1]), st.booleans()), min_size=1))
def test_auc_is_the_share_of_pairs_in_the_right_order(rows):
    met, unmet = ([p for p, label in rows if label is wanted] for wanted in (True, False))
    pairs = [(a > b) + (a == b) / 2 for a, b in product(met, unmet)]
    assert auc(*zip(*rows, strict=True)) == (pytest.approx(fmean(pairs)) if pairs else None)


def test_calibration_recovers_the_line_that_made_the_labels():
    random = np.random.default_rng(0)
    log_odds = random.normal(0, 6, 20_000)
    met = random.random(20_000) < 1 / (1 + np.exp(-(0.3 * log_odds + 1)))
    assert calibration(log_odds, met) == pytest.approx((0.3, 1), abs=0.05)


def test_the_expected_score_is_the_mean_of_many_draws():
    reply, rules = (0.1, 0.2, 0.1, 0, 0.7), Rules(runs=100)
    drawn = fmean(score for n in range(50) for score in run_scores(f"q{n}", [reply], rules))
    assert expected_score(reply, rules) == pytest.approx(drawn, abs=0.01)
