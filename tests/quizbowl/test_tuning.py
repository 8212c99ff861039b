import pytest
from hypothesis import given
from hypothesis import strategies as st

from podium import InputError, quizbowl
from podium.quizbowl.questions import Answer, Questions, Token, Tossup
from podium.quizbowl.runs import Output
from podium.quizbowl.tuning import tune
from tests.quizbowl.made import played, tossup

POINTS = (7, 14, 21, 28)
ACCEPTED = [quizbowl.Adjudication("0", 0, "Oslo", quizbowl.Verdict.ACCEPT, "", 14)]


def scored(tossups, threshold, penalty=0):
    """A run of (guess, confidence) at each point of each tossup, replayed under a threshold."""
    tokens = (Token("text", "clue"),) * POINTS[-1]
    asked = {str(n): Tossup(str(n), tokens, Answer("Lima")) for n in range(len(tossups))}
    outputs = {
        qid: tuple(
            Output(at, guess, sure is not None and sure >= threshold, sure)
            for at, (guess, sure) in zip(POINTS, steps, strict=True)
        )
        for qid, steps in zip(asked, tossups, strict=True)
    }
    options = {"rules": quizbowl.Rules(penalty=penalty), "adjudications": ACCEPTED}
    return quizbowl.score(Questions(asked, {}), [quizbowl.Run("a", outputs)], **options)


LEVELS = [0, 1e-9, 0.3, 0.1 + 0.2, 0.9, 1]
STEP = st.tuples(st.sampled_from(["Lima", "Oslo"]), st.sampled_from(LEVELS))
UNSURE = st.just(("Lima", None))
TOSSUPS = st.lists(st.tuples(STEP, STEP | UNSURE, STEP, STEP | UNSURE), min_size=1, max_size=4)


@given(TOSSUPS, st.sampled_from([0, 5]))
def test_replaying_gives_the_predicted_points_and_no_threshold_gives_more(tossups, penalty):
    def replayed(threshold):
        return scored(tossups, threshold, penalty).systems["a"].points_human

    found = tune(scored(tossups, 0.5, penalty), "a")
    assert found.recorded_points == replayed(0.5)
    assert found.best.points == max(map(replayed, LEVELS))
    assert [replayed(step.threshold) for step in found.curve] == [s.points for s in found.curve]


def test_a_gain_that_one_tossup_alone_shows_is_no_gain_on_the_others():
    wants_low = [("Lima", 0.2), ("Rome", 0.9), ("Rome", 0.9), ("Rome", 0.9)]
    wants_high = [("Rome", 0.2), ("Lima", 0.9), ("Lima", 0.9), ("Lima", 0.9)]
    found = tune(scored([wants_low, wants_high], 0.5), "a")
    assert (found.best.threshold, found.best.points, found.recorded_points) == (0.1, 15, 12)
    assert found.held_out.gain == -12
    assert tune(scored([wants_high] * 12, 0), "a").held_out == (144, (144, 144))


def steps(*confidences):
    return [
        (at, "Lima", False, {"confidence": c}) for at, c in zip(POINTS, confidences, strict=True)
    ]


@pytest.mark.parametrize(
    ("outputs", "cause"),
    [
        ([(7, "Oslo", True, {"confidence": 0.5}), (28, "Lima", False)], "with --every-point"),
        (steps(0, 40, 85, 99), "as 0.85 and not 85"),
        (steps(None, float("nan"), "high", 0.5), "3 of its 4 guesses have no confidence"),
        ([(at, "", False, {"failure": "crash"}) for at in POINTS], "made no guess"),
        ([], "has no tossups"),
    ],
)
def test_a_run_that_cannot_be_tuned_says_what_it_lacks(contest, outputs, cause):
    with pytest.raises(InputError, match=cause):
        tune(contest([tossup("t", tokens=28)], {"a": [played("t", *outputs)]}), "a")


def test_a_guess_with_no_confidence_never_commits_and_is_warned_of(contest):
    run = [played("t", *steps(85, 0.5, 0.5, 0.5))]
    found = tune(contest([tossup("t", tokens=28)], {"a": run}), "a")
    assert (found.best.points, found.held_out) == (12, None)
    assert "1 of its 4 guesses have no confidence" in found.warnings[-1]
