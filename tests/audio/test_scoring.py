from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from podium import InputError
from podium.audio import Benchmark, JudgeError, Prediction, Rules, Submission, assess, score
from tests.audio.builders import RUBRIC, Literal, benchmark, entry, item

OFFICIAL = Rules(protocol="official")
probabilities = st.lists(st.floats(0, 1), min_size=5, max_size=5)
chains = st.lists(st.none() | probabilities.map(lambda p: " ".join(map(str, p))), max_size=6)


def met(*counts):
    """A chain that meets so many criteria, in each call."""
    return "|".join("1 " * count + "0 " * (5 - count) for count in counts)


def totals(count, submission, judge=None, **options):
    results = score(benchmark(count), [submission], judge=judge or Literal(), **options)
    return results.submissions[0].totals


def test_the_worked_example():
    team = entry("team", met(4, 4, 4, 4, 5), met(3, 4, 4, 4, 5), met(3, 3, 3, 4, 5), None)
    found = totals(4, team, Literal(runs="calls"))
    assert found.runs == tuple(map(Fraction, ["0.50", "0.55", "0.55", "0.60", "0.75"]))
    assert (found.reasoning, found.accuracy) == (Fraction(17, 30), Fraction(3, 4))


def test_a_correct_answer_scores_at_least_the_floor_but_not_officially():
    team = entry("team", met(0))
    assert totals(1, team).reasoning == Fraction(1, 5)
    assert totals(1, team, rules=Rules(floor=0.1)).reasoning == Fraction(1, 10)
    assert totals(1, team, rules=OFFICIAL).reasoning == 0


def test_the_rules_trim_whole_runs_and_the_scripts_trim_each_item():
    team = entry("team", met(5, 1, 1, 1, 1), met(1, 5, 1, 1, 1))
    assert totals(2, team, Literal(runs="calls")).reasoning == Fraction(1, 3)
    assert totals(2, team, Literal(runs="calls"), rules=OFFICIAL).reasoning == Fraction(1, 5)


def test_the_protocol_chooses_the_answer_rule():
    team = Submission("team", {"q0": Prediction("A", met(5))})
    assert totals(1, team).reasoning == 1
    assert totals(1, team, rules=OFFICIAL).reasoning == 0
    (card,) = score(benchmark(1), [team], rules=OFFICIAL).submissions
    assert card.differences == card.items


def test_wrong_and_missing_answers_count_as_zero_and_are_never_judged():
    judge = Literal()
    assert totals(3, entry("team", met(5), None), judge).reasoning == Fraction(1, 3)
    assert [case.item.id for case in judge.cases] == ["q0"]


def test_reasoning_ranks_accuracy_breaks_ties_and_equals_share_a_rank():
    teams = [
        entry("narrow", met(3), None),
        entry("zed", met(1), met(2)),
        entry("abe", met(2), met(1)),
        entry("best", met(4), None),
    ]
    results = score(benchmark(2), teams, judge=Literal())
    ranks = [(standing.rank, standing.name) for standing in results.standings]
    assert ranks == [(1, "best"), (2, "zed"), (2, "abe"), (4, "narrow")]
    assert [card.name for card in results.submissions] == [name for _, name in ranks]


def test_only_the_seed_rolls_the_dice_again():
    chain = "0.5 0.5 0.5 0.5 0.5"
    first = totals(20, entry("first", *[chain] * 20))
    assert len(set(first.runs)) > 1
    assert totals(20, entry("again", *[f" {chain} "] * 20)) == first
    assert totals(20, entry("first", *[chain] * 20), rules=Rules(seed=1)) != first


def test_draws_follow_the_probabilities():
    found = totals(400, entry("team", *["1 0.9 0.5 0.1 0"] * 400))
    assert float(found.reasoning) == pytest.approx(0.5, abs=0.02)


@given(chains, st.sampled_from([Rules(), OFFICIAL]))
def test_scores_stay_in_range_and_breakdowns_add_up(told, rules):
    results = score(benchmark(6), [entry("team", *told)], judge=Literal(), rules=rules)
    (card,) = results.submissions
    assert 0 <= card.totals.reasoning <= card.totals.accuracy <= 1
    for groups in card.breakdowns.values():
        assert sum(g.reasoning * g.items for g in groups.values()) == card.totals.reasoning * 6


@given(chains, st.randoms())
def test_the_order_of_rows_changes_nothing(told, random):
    bench, team = benchmark(6), entry("team", *told)
    shuffled = Benchmark("bench", tuple(random.sample(bench.items, 6)))
    backwards = replace(team, predictions=dict(reversed(team.predictions.items())))
    expected = score(bench, [team], judge=Literal()).to_json()
    assert score(shuffled, [backwards], judge=Literal()).to_json() == expected


@given(chains, probabilities, probabilities)
def test_a_likelier_criterion_never_scores_less(others, one, two):
    worse, better = (" ".join(map(str, map(pick, one, two))) for pick in (min, max))
    low, high = (totals(7, entry("team", chain, *others)).reasoning for chain in (worse, better))
    assert low <= high


def test_a_failed_call_is_retried():
    assert totals(1, entry("team", met(5)), Literal(failures=2)).reasoning == 1


@pytest.mark.parametrize(
    ("failures", "chain"), [(3, met(5)), (0, "nan 1 1 1 1"), (0, "1 1 1"), (0, "2 1 1 1 1")]
)
def test_a_judge_failure_is_never_a_score(failures, chain):
    with pytest.raises(JudgeError, match="failed 3 times on item 'q0'"):
        totals(1, entry("team", chain), Literal(failures=failures))


def test_a_shared_chain_is_judged_once_and_progress_counts_it_once():
    seen = []
    teams = [entry("one", met(1), met(2)), entry("two", met(1), None)]
    assess(benchmark(2), teams, Literal(), progress=lambda *step: seen.append(step))
    assert seen == [(0, 2), (1, 2), (2, 2)]


def test_items_that_cannot_be_graded_are_refused_before_any_call():
    bench = Benchmark("bench", (item("q0"), item("q1", rubric=()), item("q2", rubric=RUBRIC[:4])))
    judge = Literal()
    with pytest.raises(InputError, match=r"no `rubric`.*'q1'\n.*must have 5 criteria: 'q2'"):
        score(bench, [entry("team", met(5))], judge=judge)
    assert judge.cases == []


def test_two_submissions_cannot_share_a_name():
    with pytest.raises(InputError, match="more than one submission is named 'team'"):
        score(benchmark(1), [entry("team", ""), entry("team", None)])
