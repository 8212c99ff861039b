import csv
import re
from fractions import Fraction

import pytest

from podium import InputError, quizbowl
from tests.quizbowl.made import answered, bonus, played, tossup


def test_the_worked_example(contest):
    questions = [tossup(f"t{n}") for n in range(4)] + [bonus(f"b{n}") for n in range(4)]
    run = [
        played("t0", (7, "Lima", True), (40, "Lima", True)),
        played("t1", (7, "Oslo", False), (21, "Lima", True), (40, "Lima", False)),
        played("t2", (14, "Oslo", True), (40, "Lima", True)),
        played("t3", (40, "Oslo", False)),
        answered("b0", "Lima", "Quito", "Bogota"),
        answered("b1", "Lima", "Quito", "Oslo"),
        answered("b2", "Lima", "Oslo", "Oslo"),
    ]
    card = contest(questions, {"a": run}, sizes={"a": 100_000_000}).systems["a"]
    assert [result.points for result in card.tossups.values()] == [15, 11, 0, 0]
    assert card.bonus_points == Fraction("19.98")
    assert card.points == Fraction("45.98")
    assert card.points_per_question == Fraction("5.7475")
    assert card.overall == Fraction("45.98") / Fraction("99.96")
    assert (card.raw_accuracy, card.calibrated_accuracy, card.bonus_accuracy) == (0.75, 0.625, 0.5)
    adjusted = [card.adjusted(each) for each in ("lightweight", "middleweight", "heavyweight")]
    assert [round(float(value), 6) for value in adjusted] == [0.367987, 0.452318, 0.459984]


@pytest.mark.parametrize(
    ("position", "points"), [(1, 15), (10, 13), (11, 12), (20, 12), (21, 11), (30, 11), (31, 10)]
)
def test_a_quartile_ends_on_its_last_token(contest, position, points):
    question = tossup("t", run_indices=list(range(40)))
    results = contest([question], {"a": [played("t", (position, "Lima", True))]})
    assert results.systems["a"].points == points


def test_a_commit_between_points_moves_to_the_next_with_a_warning(contest):
    results = contest([tossup("t")], {"a": [played("t", (8, "Lima", True))]})
    assert results.systems["a"].points == 12
    assert "a: a commit between decision points moves to the next: t" in results.warnings


def test_a_commit_after_the_packets_last_point_counts_at_the_end(contest):
    results = contest([tossup("t", run_indices=[4])], {"a": [played("t", (6, "Lima", True))]})
    assert results.systems["a"].points == 10


def test_only_a_tossup_played_out_with_no_failure_counts_as_refraining(contest):
    run = [
        played("right", (7, "Lima", True)),
        played("refrained", (40, "Oslo", False)),
        played("unfinished", (7, "Oslo", False)),
        played("failed", (7, "Lima", True, {"failure": "timed out"}), (40, "Oslo", False)),
    ]
    questions = [tossup(row["qid"]) for row in run] + [tossup("missing")]
    card = contest(questions, {"a": run}).systems["a"]
    assert card.calibrated_accuracy == (1 + Fraction(1, 5)) / 5


def test_a_prompt_earns_nothing(contest):
    question = tossup("t", "<u>Boston Massacre</u> [prompt on <u>massacre</u>]")
    assert contest([question], {"a": [played("t", (7, "massacre", True))]}).systems["a"].points == 0


def test_an_until_alternative_lapses_when_its_marker_is_read(contest):
    question = tossup("t", "<u>Lima</u> [accept <u>City of Kings</u> until “Kings” is read]")
    question["question"] = "One clue. It is the City of Kings. Name it."
    runs = {name: [played("t", (at, "City of Kings", True))] for name, at in (("a", 2), ("b", 8))}
    assert [card.points for card in contest([question], runs).systems.values()] == [15, 0]


def test_a_runs_own_verdicts_count_only_on_request(contest):
    runs = {"a": [played("t", (7, "Oslo", True, {"correct": 1}))]}
    assert contest([tossup("t")], runs).systems["a"].points == 0
    assert contest([tossup("t")], runs, verdicts="recorded").systems["a"].points == 15
    with pytest.raises(InputError, match="records no `correct`"):
        contest([tossup("t")], {"a": [played("t", (7, "Lima", True))]}, verdicts="recorded")


def test_a_system_stands_in_every_class_that_it_is_under(contest):
    sizes = {"tiny": 1, "at-cap": 500_000_000, "huge": 6_000_000_000}
    runs = {name: [played("t", (7, "Lima", True))] for name in [*sizes, "unmeasured"]}
    ranks = {
        s["name"]: s["ranks"]
        for s in contest([tossup("t")], runs, sizes=sizes).to_json()["systems"]
    }
    assert {name: list(each.values()) for name, each in ranks.items()} == {
        "tiny": [1, 1, 1],
        "at-cap": [None, 2, 1],
        "huge": [None, None, 1],
        "unmeasured": [None, None, 1],
    }


def test_every_number_is_a_setting(contest):
    rules = quizbowl.Rules(
        base=20, power=5, bonus_part="10", longest_step=4, longest_guess=4, heavyweight_cap=100
    )
    run = [played("t", (4, "Lima", True)), answered("b", "Lima", "Quito")]
    card = contest([tossup("t"), bonus("b")], {"a": run}, rules=rules, sizes={"a": 25}).systems["a"]
    assert card.points == 28 + 10
    assert card.adjusted("heavyweight") == Fraction(38, 58) * Fraction(3, 4)


def test_a_size_for_no_run_is_refused(contest):
    with pytest.raises(InputError, match="'typo'; the runs are a"):
        contest([tossup("t")], {"a": [played("t")]}, sizes={"typo": 1})


@pytest.fixture(scope="module")
def real(data):
    folder = data / "qanta2026"
    questions = quizbowl.read_questions(folder / "packets")
    lines = (folder / "README.md").read_text(encoding="utf-8").splitlines()
    table = csv.reader((line for line in lines if re.search(r"\d \|$", line)), delimiter="|")
    totals = {row[1].strip(): [Fraction(cell) for cell in row[2:5]] for row in table}
    return questions, quizbowl.read_runs(questions, folder / "runs"), totals


def test_recorded_verdicts_give_the_reference_totals_of_2026(real):
    questions, runs, totals = real
    cards = quizbowl.score(questions, runs, verdicts="recorded").systems
    assert {name: [c.tossup_points, c.bonus_points] for name, c in cards.items()} == {
        name: row[:2] for name, row in totals.items()
    }


def test_the_matcher_comes_within_four_percent_of_the_labelled_totals(real):
    questions, runs, totals = real
    cards = quizbowl.score(questions, runs).systems
    gap = sum(abs(cards[name].points - row[2]) for name, row in totals.items())
    assert gap / sum(row[2] for row in totals.values()) <= 0.04


def test_decision_points_are_those_of_the_real_runs(real):
    questions, runs, _ = real
    for run in runs:
        for qid, outputs in run.tossups.items():
            points = questions.tossups[qid].decision_points(quizbowl.Rules())
            assert tuple(output.at for output in outputs) == points


def test_the_review_learns_which_guess_a_system_kept_to_the_end(contest):
    run = [
        played("kept", (7, "Lima", True), (40, "LIMA", True)),
        played("dropped", (7, "Quito", True), (40, "Lima", True)),
        played("silent", (40, "Lima", False)),
    ]
    card = contest([tossup(row["qid"]) for row in run], {"a": run}).systems["a"]
    assert [(g.qid, g.guess, g.points, g.last) for g in card.guesses()] == [
        ("kept", "Lima", 15, True),
        ("dropped", "Quito", 15, False),
        ("dropped", "Lima", 0, True),
        ("silent", "Lima", 0, True),
    ]
