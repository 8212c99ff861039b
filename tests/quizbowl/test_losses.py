from fractions import Fraction

import pytest

from podium import quizbowl
from tests.quizbowl.made import answered, bonus, played, tossup

FAILED = {"failure": "crash"}


@pytest.mark.parametrize(
    ("steps", "cause", "lost"),
    [
        ([(7, "Lima", True)], None, 0),
        ([(7, "Oslo", False), (21, "Lima", True)], "right_but_late", 4),
        ([(7, "Oslo", True), (40, "Lima", False)], "early_and_wrong", 15),
        ([(7, "Oslo", True)], "early_and_wrong", 15),
        ([(7, "Oslo", True), (40, "Rome", False)], "never_knew", 15),
        ([(7, "Oslo", False), (40, "Rome", False)], "never_knew", 15),
        ([(7, "Lima", False), (40, "Rome", False)], "never_committed", 15),
        ([(7, "Lima", False), (40, "Rome", True)], "never_committed", 15),
        ([(7, "", False, FAILED), (40, "Lima", False)], "never_committed", 15),
        ([(7, "Lima", False), (40, "", False, FAILED)], "failed_calls", 15),
        ([(7, "", False, FAILED), (40, "Rome", False)], "failed_calls", 15),
        ([], "not_played", 15),
    ],
)
def test_a_tossups_lost_points_have_one_cause(contest, steps, cause, lost):
    [row] = contest([tossup("t")], {"a": [played("t", *steps)]}).item_rows()
    assert (row["cause"], row["lost"], row["points"]) == (cause, lost, 15 - lost)


def test_each_grouping_adds_up_to_the_points_lost_after_adjudications_and_penalties(contest):
    pictured = tossup("t2") | {"question": 'This. <multimodal type="img" hash="h"> Name it.'}
    questions = [tossup("t1", category="Cities"), pictured, tossup("t3"), bonus("b")]
    run = [
        played("t1", (7, "Oslo", True), (40, "Lima", False)),
        played("t3", (14, "City of Kings", True)),
        answered("b", "Lima", "Oslo"),
    ]
    accepted = quizbowl.Adjudication("t3", 0, "City of Kings", quizbowl.Verdict.ACCEPT, "")
    rules = quizbowl.Rules(penalty=5)
    results = contest(questions, {"a": run}, rules=rules, adjudications=[accepted])
    total, groups = results.losses["a"]
    assert Fraction(total.earned) == results.systems["a"].points_human == Fraction("10.33")
    assert {cause: float(points) for cause, points in total.causes.items() if points} == {
        "early_and_wrong": 15,
        "right_but_late": 3,
        "never_knew": 3.33,
        "not_played": 18.33,
        "penalties": 5,
    }
    assert (groups["category"]["Cities"].lost, groups["pictures"]["With pictures"].lost) == (20, 15)
    for losses in groups.values():
        assert sum(each.lost for each in losses.values()) == total.lost
