import csv
import resource
from contextlib import contextmanager

import pytest

from podium import InputError, quizbowl
from podium.quizbowl import Adjudication
from podium.quizbowl.adjudications import write_adjudications
from tests.quizbowl.made import answered, bonus, played, tossup

LINE = "<u>Boston Massacre</u> [prompt on <u>massacre</u>]"
QUESTIONS = [tossup("t", LINE), bonus("b", ("", "Quito"))]
RUNS = {
    "a": [played("t", (7, "massacre", True)), answered("b", "=1+1", "Quito")],
    "b": [played("t", (40, " MASSACRE", True))],
}


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def human_points(results):
    return [float(card.points_human) for card in results.systems.values()]


def test_a_review_goes_to_a_spreadsheet_and_comes_back_as_human_points(contest, tmp_path):
    path = tmp_path / "review.csv"
    assert quizbowl.write_review(path, contest(QUESTIONS, RUNS)) == 2
    rows = rows_of(path)
    assert [(row["guess"], row["points"]) for row in rows] == [
        ("massacre", "25.0"),
        ("'=1+1", "3.33"),
    ]
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows(row | {"verdict": "Accept "} for row in rows)

    results = contest(QUESTIONS, RUNS, adjudications=quizbowl.read_adjudications(path))
    assert human_points(results) == [21.66, 10]
    assert [float(card.points) for card in results.systems.values()] == [3.33, 0]


def test_a_review_never_overwrites_verdicts_that_it_does_not_carry(contest, tmp_path):
    path = tmp_path / "review.csv"
    path.write_text("qid,part,guess,verdict,reason\nt,0,massacre,accept,Close enough\n")
    with pytest.raises(InputError, match="would be lost"):
        quizbowl.write_review(path, contest(QUESTIONS, RUNS))
    decided = quizbowl.read_adjudications(path)
    assert quizbowl.write_review(path, contest(QUESTIONS, RUNS, adjudications=decided)) == 1
    assert quizbowl.read_adjudications(path) == decided


def test_an_adjudication_sets_the_rank(contest):
    runs = {"a": [played("t", (40, "Lima", True))], "b": [played("t", (7, "Rimac", True))]}
    results = contest(
        [tossup("t")], runs, adjudications=[Adjudication("t", 0, "ＲＩＭＡＣ", "accept")]
    )
    assert [standing.name for standing in results.standings] == ["b", "a"]


def test_a_last_position_ends_an_adjudication(contest):
    decided = [Adjudication("t", 0, "massacre", "accept", last_position=7)]
    assert human_points(contest(QUESTIONS, RUNS, adjudications=decided)) == [18.33, 0]


def test_an_adjudication_folds_nothing_but_case_and_space(contest):
    results = contest(QUESTIONS, RUNS, adjudications=[Adjudication("t", 0, "massacre.", "accept")])
    assert human_points(results) == [3.33, 0]
    assert "match no commit or bonus answer: 'massacre.' on t" in results.warnings[-1]


def test_faulty_decisions_are_named_by_line(tmp_path):
    path = tmp_path / "decided.csv"
    rows = ["t,0,x,accept,", "t,0,X,reject,", "t,0,y,perhaps,", "b,1,z,accept,3", "t,0,w,,"]
    path.write_text("\n".join(["qid,part,guess,verdict,last_position", *rows]))
    with pytest.raises(InputError) as caught:
        quizbowl.read_adjudications(path)
    assert [problem.line for problem in caught.value.problems] == [3, 4, 5]


def test_the_same_verdict_on_another_question_does_not_count_as_carried(contest, tmp_path):
    path = tmp_path / "review.csv"
    path.write_text("qid,part,guess,verdict\nt,0,massacre,accept\nu,0,massacre,accept\n")
    results = contest(QUESTIONS, RUNS, adjudications=quizbowl.read_adjudications(path)[:1])
    with pytest.raises(InputError, match="would be lost"):
        quizbowl.write_review(path, results)


@contextmanager
def disk_full_after(size):
    """The kernel refuses to grow any file past `size` bytes."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("kind", ["review", "adjudications"])
def test_a_full_disk_leaves_every_decision(contest, tmp_path, kind):
    decided = [Adjudication("t", 0, f"guess {number}", "accept") for number in range(200)]
    results = contest(QUESTIONS, RUNS, adjudications=decided)
    path = tmp_path / "out" / "review.csv"
    path.parent.mkdir()
    write = {
        "review": lambda: quizbowl.write_review(path, results),
        "adjudications": lambda: write_adjudications(path, decided),
    }[kind]
    write()
    with pytest.raises(OSError, match=r"review\.csv"), disk_full_after(1_000):
        write()
    assert quizbowl.read_adjudications(path) == decided
    assert list(path.parent.iterdir()) == [path]
