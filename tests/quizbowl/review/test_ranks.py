from fractions import Fraction
from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from podium.quizbowl.rules import deflated
from tests.quizbowl.review.made import entry, guess, review, right


def prompt(qid, points=10):
    return guess(qid, "Peru", "prompt", points)


def ranges(*entries):
    return review(*entries).rank_ranges["all"]


def test_a_decision_moves_everyone_who_gave_the_guess():
    leader = entry("a", *right(1, 1), prompt("q"))
    assert ranges(leader, entry("b", prompt("q"))) == {"a": (1, 1), "b": (2, 2)}
    assert ranges(leader, entry("b", prompt("r"))) == {"a": (1, 2), "b": (1, 2)}


def test_a_tie_is_exact():
    thirds = entry("a", *right(100, 3.33), all=Fraction(1, 3))
    assert ranges(thirds, entry("b", *right(1, 101), prompt("q"))) == {"a": (1, 1), "b": (1, 2)}
    a_byte_smaller = entry("b", *right(100, 3.33), all=Fraction(1, 3) + Fraction(1, 10**18))
    assert ranges(thirds, a_byte_smaller) == {"a": (2, 2), "b": (1, 1)}


def test_a_rank_can_be_settled_in_one_class_and_open_in_another():
    found = review(
        entry("a", *right(3), heavy=Fraction(1), light=Fraction(1, 2)),
        entry("b", *right(1), prompt("q"), heavy=Fraction(1), light=Fraction(9, 10)),
        entry("c", heavy=Fraction(1)),
    )
    assert found.rank_ranges == {
        "heavy": {"a": (1, 1), "b": (2, 2), "c": (3, 3)},
        "light": {"a": (1, 2), "b": (1, 2)},
    }
    assert not found.settled
    assert found.rows[0].could_change_rank


def test_an_entry_that_cannot_become_its_teams_best_changes_no_rank():
    entries = (
        entry("a", *right(5)),
        entry("a", prompt("q", 45)),
        entry("b", *right(4), prompt("r", 15)),
    )
    rows = review(*entries).rows
    assert [(row.case.qid, row.could_change_rank) for row in rows] == [("r", True), ("q", False)]


def test_the_row_that_decides_a_close_race_comes_before_one_with_more_points():
    rows = review(
        entry("far ahead", *right(9, 100), prompt("idle", 15)),
        entry("a", *right(9, 50), prompt("remote", 12), guess("extra", "Lima", "accept", 11)),
        entry("b", *right(9, 50), guess("extra", "Lima", "accept", 22)),
        entry("c", *right(9), prompt("close", 10)),
        entry("d", *right(9), guess("extra", "Lima", "accept", 1)),
    ).rows
    assert [row.case.qid for row in rows] == ["close", "remote", "idle"]


GUESSES = st.tuples(
    st.sampled_from(["Peru", "Cusco"]),
    st.sampled_from(["accept", "reject"]),
    st.sampled_from([3.33, 10, 13]),
    st.booleans(),
)
ENTRIES = st.lists(
    st.tuples(
        st.sampled_from("abcd"),
        st.sampled_from([Fraction(1), Fraction(10, 13), Fraction(1, 3)]),
        st.lists(GUESSES, max_size=3),
    ),
    min_size=2,
    max_size=5,
)


def ranks_after(entries, decided):
    best = {}
    for team, boards, guesses, penalties in entries:
        verdicts = (decided.get((g.qid, g.guess.lower())) or g.verdict for g in guesses)
        won = (
            g.points for g, verdict in zip(guesses, verdicts, strict=True) if verdict == "accept"
        )
        score = deflated(sum(Fraction(str(points)) for points in won) - penalties, boards["all"])
        best[team] = max(score, best.get(team, score))
    return {team: 1 + sum(other > own for other in best.values()) for team, own in best.items()}


def outcomes(entries, rows):
    """The ranks after each way of deciding the rows."""
    cases = [(row.case.qid, row.case.guess) for row in rows]
    return {
        verdicts: ranks_after(entries, dict(zip(cases, verdicts, strict=True)))
        for verdicts in product(["accept", "reject"], repeat=len(cases))
    }


@settings(max_examples=200)
@given(ENTRIES, st.sampled_from([0, 3, 8]))
def test_no_way_of_deciding_the_rows_leaves_the_ranges(drawn, penalty):
    entries = [
        entry(
            team,
            *(guess(str(n), *said, doubtful=close) for n, (*said, close) in enumerate(guesses)),
            all=kept,
        )._replace(penalties=penalty * len(guesses))
        for team, kept, guesses in drawn
    ]
    found = review(*entries)
    reached = outcomes(entries, found.rows)
    for ranks in [ranks_after(entries, {}), *reached.values()]:
        for team, (best, worst) in found.rank_ranges["all"].items():
            assert best <= ranks[team] <= worst
    for index, row in enumerate(found.rows):
        for verdicts, ranks in reached.items() if not row.could_change_rank else ():
            assert ranks == reached[(*verdicts[:index], "accept", *verdicts[index + 1 :])]


@settings(max_examples=200)
@given(ENTRIES)
def test_between_two_systems_both_ends_of_a_range_can_be_reached(drawn):
    verdicts = {"Peru": "accept", "Cusco": "reject"}
    entries = [
        entry(
            team,
            *(guess(str(n), g[0], verdicts[g[0]], g[2], doubtful=True) for n, g in enumerate(said)),
            all=kept,
        )
        for team, (_, kept, said) in zip("ab", drawn, strict=False)
    ]
    found = review(*entries)
    reached = outcomes(entries, found.rows).values()
    for team, span in found.rank_ranges["all"].items():
        assert span == (min(r[team] for r in reached), max(r[team] for r in reached))
