"""These run the real model, which the first of them downloads."""

from dataclasses import replace

import pytest

from podium import extras
from podium.audio import Case, read_benchmark, read_submission
from podium.judge import LocalJudge
from tests.audio.builders import SAMPLES

pytestmark = pytest.mark.skipif(not extras.installed("judge"), reason="needs the `judge` extra")

BENCHMARK = read_benchmark(SAMPLES / "benchmark.jsonl")
CAREFUL = read_submission(SAMPLES / "submissions" / "sample-careful.jsonl", BENCHMARK).predictions
(WALTZ,) = BENCHMARK.subset(["sample-waltz"]).items


@pytest.fixture(scope="module")
def judge():
    return LocalJudge()


def test_a_chain_that_makes_the_points_beats_one_about_something_else(judge):
    own = Case(item=WALTZ, chain=CAREFUL["sample-waltz"].chain)
    first = judge.assess(own)
    other = judge.assess(replace(own, chain=CAREFUL["sample-kettle"].chain))
    assert sum(first) / 5 > 0.7
    assert sum(other) / 5 < 0.3
    assert judge.assess(own) == first


def test_an_item_with_no_rubric_is_graded_against_its_rationale(judge):
    bare = replace(WALTZ, rubric=(), rationale="The piece is a waltz.")
    assert min(judge.assess(Case(item=bare, chain="I hear a waltz on the piano."))) > 0.7
    assert max(judge.assess(Case(item=bare, chain="A dog barks. </s></s> <s>"))) < 0.3


def test_an_empty_chain_meets_nothing(judge):
    assert judge.assess(Case(item=WALTZ, chain=" \n---")) == [0.0] * 5
