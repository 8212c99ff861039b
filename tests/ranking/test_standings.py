from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from podium.ranking import Contender, leaders, ranks, resample, standings

SHARES = st.fractions(0, 1, max_denominator=10**30)


def contender(name, marks, tie_break=0):
    score = Fraction(sum(marks), len(marks))
    return Contender(name, score, resample([(mark, 1) for mark in marks]), Fraction(tie_break))


def test_equals_share_a_rank_and_keep_their_order():
    marks = {"last": [0, 0], "early": [1, 0], "best": [1, 1], "late": [0, 1]}
    board = standings(contender(*each) for each in marks.items())
    assert [(s.rank, s.name) for s in board] == [
        (1, "best"),
        (2, "early"),
        (2, "late"),
        (4, "last"),
    ]


def test_the_tie_break_parts_equal_scores():
    board = standings([contender("a", [1, 0]), contender("b", [0, 1], tie_break=1)])
    assert [(s.rank, s.name) for s in board] == [(1, "b"), (2, "a")]


def sort_key(score, tie_break=0):
    return Contender("entry", score, None, tie_break).sort_key


@given(st.tuples(SHARES, SHARES), st.tuples(SHARES, SHARES))
def test_sort_keys_sort_as_the_exact_values_do(one, other):
    assert (sort_key(*one) < sort_key(*other)) == (one < other)
    assert sort_key(one[0] / 2) < sort_key(one[0] / 2 + Fraction(1, 10**60))


@pytest.mark.parametrize("score", [-1, 10])
def test_a_score_that_would_sort_wrongly_has_no_sort_key(score):
    with pytest.raises(ValueError, match="from 0 to 1"):
        sort_key(score)


@given(st.lists(st.integers(0, 4)))
def test_a_rank_is_one_more_than_the_number_of_better_scores(scores):
    scores.sort(reverse=True)
    assert ranks(scores) == [1 + sum(other > score for other in scores) for score in scores]


def test_equals_lead_together():
    assert leaders(["bb", "a", "cc"], key=len) == ["bb", "cc"]
    assert leaders([], key=len) == []


def test_the_interval_agrees_with_the_normal_approximation():
    low, high = resample([(1, 1)] * 300 + [(0, 1)] * 700).interval()
    margin = 1.96 * (0.3 * 0.7 / 1000) ** 0.5
    assert (low, high) == pytest.approx((0.3 - margin, 0.3 + margin), abs=0.004)


def test_each_stratum_keeps_its_size():
    assert resample([(15, 15)] * 3, [(0, 5)] * 3, []).interval() == (0.75, 0.75)


def test_pairing_tells_apart_entries_whose_intervals_overlap():
    better, worse = standings(
        [contender("a", [1] * 58 + [0] * 42), contender("b", [1] * 50 + [0] * 50)]
    )
    assert better.interval.low < worse.interval.high
    assert not better.close_to_next


def test_a_lead_on_different_questions_is_marked_as_close():
    board = standings([contender("a", [1] * 58 + [0] * 42), contender("b", [0] * 50 + [1] * 50)])
    assert [standing.close_to_next for standing in board] == [True, False]


def test_identical_entries_cannot_be_told_apart():
    assert standings([contender("a", [1, 0, 1]), contender("b", [1, 0, 1])])[0].close_to_next
