from decimal import Decimal

import pytest
from pydantic import ValidationError

from podium.quizbowl.human_rules import (
    HumanRules,
    RuledBuzz,
    TeamRecord,
    part_points,
    team_records,
    tossup_points,
)

RULES = HumanRules()
RIGHT, WRONG, HEAVY = RuledBuzz(True), RuledBuzz(False), Decimal("0.4")


@pytest.mark.parametrize(
    ("buzzes", "points"),
    [
        ([RIGHT], [10]),
        ([WRONG, RIGHT], [-5, 10]),
        ([WRONG, WRONG], [-5, 0]),
        ([RuledBuzz(False, HEAVY), RuledBuzz(True, HEAVY)], [-5, 4]),
        ([RIGHT, RIGHT], [10, 0]),
    ],
)
def test_only_a_wrong_first_buzz_costs_and_only_a_right_one_is_scaled(buzzes, points):
    assert [each.points for each in tossup_points(buzzes, RULES)] == points


@pytest.mark.parametrize(
    ("own", "suggested", "final", "points"),
    [
        (True, [], None, 10),
        (False, [], None, 0),
        (True, [False], True, 5),
        (False, [False, False], True, 5),
        (True, [True], False, 0),
        (False, [False, False], None, 1),
        (True, [False, False], None, 0),
        (False, [False, True], None, 0),
    ],
)
def test_a_part_is_worth_10_5_1_or_nothing(own, suggested, final, points):
    assert part_points(RULES, own=own, suggested=suggested, final=final).points == points


def test_every_number_is_a_setting_and_a_penalty_cannot_be_a_gain():
    rules = HumanRules(right_buzz=15, wrong_buzz=-1, right_rebound=7, wrong_rebound=-2)
    cases = ([RIGHT], [WRONG, RIGHT], [WRONG, WRONG])
    assert [e.points for each in cases for e in tossup_points(each, rules)] == [15, -1, 7, -1, -2]
    with pytest.raises(ValidationError, match="wrong_buzz"):
        HumanRules(wrong_buzz=5)


def test_a_class_with_no_scale_has_that_of_the_class_below():
    rules = HumanRules(system_scale={"small": "0.9"})
    classes = ["tiny", "small", "medium", "heavyweight", "giant"]
    assert [str(rules.scale(each, classes)) for each in classes] == [
        "1",
        "0.9",
        "0.9",
        "0.4",
        "0.4",
    ]
    assert (rules.unknown_classes(classes), rules.unknown_classes([])) == ([], ["small"])


def test_a_tie_is_half_a_win_and_a_new_team_is_level():
    records = team_records([{"A": 10, "B": -5}, {"B": 5, "C": 5}, {"C": 0, "A": 1}])
    assert records == {"A": (2, 0, 0), "B": (0, 1, 1), "C": (0, 1, 1)}
    assert [each.share for each in (records["B"], TeamRecord(), records["A"])] == [0.25, 0.5, 1]
