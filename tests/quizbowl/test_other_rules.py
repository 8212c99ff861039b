"""Other events' rules: a penalty, an organiser's own size classes, and tossups only."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from podium import InputError, quizbowl
from podium.arena.limits import LimitsByClass
from podium.quizbowl import Adjudication, Rules, Run, Verdict
from podium.quizbowl.questions import Answer, Bonus, Part, Questions, Token, Tossup
from podium.quizbowl.rules import read_rules
from podium.quizbowl.runs import Output
from podium.quizbowl.scoring import contender

TOSSUPS = {
    f"t{n}": Tossup(f"t{n}", (Token("text", "clue"),) * 40, Answer("Lima")) for n in range(3)
}
QUESTIONS = Questions(TOSSUPS, {})
PENALTY = Rules(penalty=5, tossups_only=True)
OWN = 'classes = [{name = "tiny", cap = "50MB"}, {name = "big-iron", cap = 16_000_000_000}]'


def commits(name, *guesses, size=None):
    said = {f"t{n}": (Output(7, guess, commit=True),) for n, guess in enumerate(guesses)}
    return Run(name, said, size_bytes=size)


def rules_from(tmp_path, text):
    (path := tmp_path / "rules.toml").write_text(text)
    return read_rules(path)


def test_a_wrong_commit_loses_the_penalty_and_an_adjudication_gives_it_back():
    accepted = Adjudication("t1", 0, "Oslo", Verdict.ACCEPT, "")
    runs = [commits("a", "Lima", "Oslo", ""), Run("silent", {"t0": (Output(40, "Oslo"),)})]
    cards = quizbowl.score(QUESTIONS, runs, rules=PENALTY, adjudications=[accepted]).systems
    assert (cards["a"].points, cards["a"].points_human, cards["silent"].points) == (5, 25, 0)
    assert [each.points for each in cards["a"].guesses()] == [20, 20, 20]


def test_size_makes_a_negative_score_worse():
    runs = [commits("large", "Oslo", size=400_000_000), commits("small", "Oslo", size=100_000_000)]
    rejected = Adjudication("t0", 0, "Oslo", Verdict.REJECT, "")
    results = quizbowl.score(QUESTIONS, runs, rules=PENALTY, adjudications=[rejected])
    small, large = results.board("lightweight")
    assert (small.name, small.score) == ("small", Fraction(-5, 45) * Fraction(6, 5))
    assert large.interval.low < small.interval.low < small.score
    assert results.review.rank_ranges["lightweight"] == {"small": (1, 1), "large": (2, 2)}


ENTRY = st.tuples(st.lists(st.sampled_from(["Lima", "Oslo"]), max_size=3), st.integers(0, 499))


@given(st.lists(ENTRY, min_size=2, max_size=4))
def test_sort_keys_order_scores_on_both_sides_of_zero(entries):
    runs = [commits(str(n), *said, size=size * 10**6) for n, (said, size) in enumerate(entries)]
    results = quizbowl.score(QUESTIONS, runs, rules=Rules(penalty=40))
    found = [contender(card, "lightweight") for card in results.systems.values()]
    for one in found:
        assert one.sort_key.isdigit()
        assert [one.sort_key < o.sort_key for o in found] == [one.score < o.score for o in found]


def test_own_classes_replace_the_standard_ones(tmp_path):
    rules = rules_from(tmp_path, OWN)
    runs = [commits("small", "Lima", size=10_000_000), commits("unmeasured", "Lima")]
    small, unmeasured = quizbowl.score(QUESTIONS, runs, rules=rules).to_json()["systems"]
    assert small["adjusted"] == pytest.approx({"tiny": 0.8 / 3, "big-iron": (1 - 1 / 1600) / 3})
    assert unmeasured["ranks"] == {"tiny": None, "big-iron": 1}
    assert Rules.model_validate(rules.model_dump(mode="json")) == rules
    limits = LimitsByClass(tiny={"cpus": 1})
    found = [limits.for_size(size, rules) for size in (1, 50_000_000)]
    assert [(each.cpus, each.call_seconds) for each in found] == [(1, 30), (2, 300)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("penalty = -5", "write 5, not -5"),
        ('lightweight_cap = "7GB"', "lightweight's cap .7,000,000,000. is not under middleweight"),
        ('classes = [{name = "a", cap = 9}, {name = "b", cap = 9}]', "from small to large"),
        ('classes = [{name = "a"}, {name = "b", cap = 9}]', "only the last"),
        ('classes = [{name = "a", cap = 1}, {name = "a"}]', "two classes are named a"),
        ('classes = [{name = "a/b"}]', "small letters"),
        ('classes = [{name = "a", cap = "1,5 GB"}]', "should be a size"),
        ("classes = []", "is empty"),
        (f"{OWN}\nlightweight_cap = 5", "remove `lightweight_cap`"),
    ],
)
def test_settings_that_make_no_sense_are_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"rules.toml.*{cause}"):
        rules_from(tmp_path, text)


def test_tossups_only_counts_no_bonus_and_misses_none():
    bonuses = {"b": Bonus("b", "", (Part(1, "Name it.", Answer("Lima")),))}
    runs = [commits("a", "Lima", "Lima", "Lima")]
    results = quizbowl.score(Questions(TOSSUPS, bonuses), runs, rules=PENALTY)
    assert (results.systems["a"].overall, results.warnings) == (1, ())
    with pytest.raises(InputError, match="no tossup"):
        quizbowl.score(Questions({}, bonuses), runs, rules=PENALTY)
