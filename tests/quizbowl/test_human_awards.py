from dataclasses import replace
from fractions import Fraction

import pytest

from podium.quizbowl.human_awards import Draft, Said, Showing, influences


def said(guess):
    """The question's answer is Vincent van Gogh."""
    return Said(guess, "Gogh" in guess)


def showing(first, suggestion, final, system="A", part=1):
    return Showing(system, part, "q", part, said(first), said(suggestion), said(final))


def play(system, helped, parts=10):
    finals = ["van Gogh"] * helped + ["Monet"] * (parts - helped)
    return [showing("Monet", "van Gogh", final, system, n) for n, final in enumerate(finals)]


@pytest.mark.parametrize(
    ("first", "suggestion", "final", "chosen", "boost"),
    [
        ("Monet", "van Gogh", "van Gogh", True, 1),
        ("", "Vincent van Gogh", "van Gogh", True, 1),
        ("van Gogh", "Claude Monet", "monet", True, -1),
        ("Manet", "Claude Monet", "CLAUDE  MONET", True, 0),
        ("Monet", "Claude Monet", "Claude Monet", False, 0),
        ("van Gogh", "Vincent van Gogh", "Vincent van Gogh", False, 0),
        ("Monet", "Manet", "van Gogh", False, 0),
        ("van Gogh", "Manet", "Renoir", False, 0),
        ("Monet", "van Gogh", "Monet", False, 0),
        ("van Gogh", "", "", False, 0),
        ("Monet", "Henry VII", "Henry VIII", False, 0),
        ("Monet", "?!", "?!", True, 0),
    ],
)
def test_a_system_is_credited_only_when_the_team_moved_to_it(
    first, suggestion, final, chosen, boost
):
    found = showing(first, suggestion, final)
    assert (found.chosen, found.boost) == (chosen, boost)


def test_an_adjusted_figure_is_what_the_line_leaves():
    # Boosts of 0.1, 0.5 and 0.3 at accuracies of 0.2, 0.4 and 0.6 fit the line 0.1 + 0.5x.
    showings = [*play("A", 1), *play("B", 5), *play("C", 3), *play("Seldom", 9, parts=9)]
    accuracy = {"A": Fraction(1, 5), "B": Fraction(2, 5), "C": Fraction(3, 5), "Seldom": 0}
    a, b, c, seldom = influences(showings, accuracy)
    assert [10 * each.boost_adjusted.value for each in (a, b, c)] == [-1, 2, -1]
    assert (seldom.shown, seldom.helped, seldom.boost, seldom.chosen_adjusted) == (9, 9, None, None)
    assert b.boost.interval == pytest.approx((0.2, 0.8))
    assert b.boost_adjusted.interval.low < 0.2 < b.boost_adjusted.interval.high


def test_the_fit_needs_three_systems_and_is_flat_when_they_are_equally_accurate():
    showings = [*play("A", 1), *play("B", 5), *play("C", 3)]
    two = influences(showings, dict.fromkeys("AB", Fraction(1, 3)))
    assert [each.boost_adjusted for each in two] == [None] * 3
    three = influences(showings, dict.fromkeys("ABC", Fraction(1, 3)))
    assert [10 * each.chosen_adjusted.value for each in three] == [-2, 2, 0]


def test_many_teams_on_one_part_do_not_make_a_figure_certain():
    [found] = influences([replace(each, part=1) for each in play("A", 5)], {})
    assert found.boost.interval == pytest.approx((0.2, 0.8))


def test_systems_shown_on_different_parts_still_get_intervals():
    showings = [showing("", "van Gogh", "van Gogh", name, ord(name)) for name in "ABC" * 10]
    for each in influences(showings, {name: Fraction(ord(name), 100) for name in "ABC"}):
        assert each.boost.interval == (1, 1)
        assert each.boost_adjusted.interval == pytest.approx((0, 0))


def test_with_a_draft_chosen_is_the_share_of_the_picks_for_which_a_system_was_on_offer():
    drafts = [Draft("ABCD", "ABC"), Draft("ABC", "BA")]
    found = {each.system: each for each in influences(play("C", 10), {}, drafts)}
    shares = {name: (each.times_chosen, each.offered) for name, each in found.items()}
    assert shares == {"A": (2, 3), "B": (2, 3), "C": (1, 5), "D": (0, 3)}
    assert (found["C"].chosen.value, found["C"].boost.value) == (Fraction(1, 5), 1)
    assert (found["A"].shown, found["A"].boost) == (0, None)
