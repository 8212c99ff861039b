import csv
import resource
from contextlib import contextmanager

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from podium import InputError, quizbowl, samples
from podium.quizbowl import Adjudication
from podium.quizbowl.adjudications import write_adjudications
from podium.quizbowl.questions import Answer, Bonus, Part
from podium.quizbowl.runs import Output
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
    assert [(row["guess"], row["points"], row["could_change_rank"]) for row in rows] == [
        ("massacre", "25.0", "no"),
        ("'=1+1", "3.33", "no"),
    ]
    assert rows[0]["why"].startswith("The matcher would prompt.")
    assert rows[1]["why"].startswith("The answer line is blank.")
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


def decide_first(path, verdict):
    rows = rows_of(path)
    rows[0] |= {"verdict": verdict, "reason": "Looked it up."}
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def test_a_review_goes_round_until_nothing_is_left_and_keeps_every_decision(tmp_path):
    asked = quizbowl.read_questions(samples.PACKET)
    runs, path, decided = quizbowl.read_runs(asked, samples.RUNS), tmp_path / "review.csv", []
    while quizbowl.write_review(path, quizbowl.score(asked, runs, adjudications=decided)):
        decide_first(path, ["accept", "reject"][len(decided) % 2])
        before, decided = decided, quizbowl.read_adjudications(path)
        assert decided[1:] == before
    assert len(decided) > 5
    assert quizbowl.read_adjudications(path) == decided


@given(guess=st.text(st.characters(codec="utf-8"), min_size=1, max_size=12).filter(str.strip))
@example(guess=" '=1")
@example(guess="a\0b")
@example(guess='"a",\r\nb')
@example(guess="\ufeffa")
def test_a_decision_on_any_guess_comes_back_to_that_guess(tmp_path_factory, guess):
    part = Part(1, "Name it.", Answer(""))
    asked = quizbowl.Questions({}, {"b": Bonus("b", "", (part,))})
    runs = [quizbowl.Run("a", bonuses={"b": (Output(1, guess),)})]
    path = tmp_path_factory.mktemp("review") / "review.csv"
    quizbowl.write_review(path, quizbowl.score(asked, runs))
    decide_first(path, "accept")
    results = quizbowl.score(asked, runs, adjudications=quizbowl.read_adjudications(path))
    assert human_points(results) == [3.33]


def test_a_verdict_in_the_wrong_column_is_named_and_not_overwritten(contest, tmp_path):
    path = tmp_path / "review.csv"
    rows = ["t,0,w,,Accept,", "t,0,x,,reject: a hedge,", "t,0,y,,,yes", "t,0,z,,accept or not?,1"]
    path.write_text(text := "\n".join(["qid,part,guess,verdict,reason,last_position", *rows]))
    with pytest.raises(InputError, match="'Accept' is under `reason`") as caught:
        quizbowl.write_review(path, contest(QUESTIONS, RUNS))
    assert [problem.line for problem in caught.value.problems] == [2, 3, 4]
    assert path.read_text() == text


def test_a_review_from_the_first_release_still_reads(tmp_path):
    path = tmp_path / "review.csv"
    path.write_text(
        "\ufeffqid,part,answer_line,guess,verdict,reason,last_position,points,systems,positions,"
        "matcher,matcher_reason,question,format\r\n"
        '"t",0,"Lima","Rimac","accept","Its old name",7,25.0,2,"7 and 40","reject","No.","Q",1\r\n'
        '"t",0,"Lima","Peru","","","",10.0,1,"40","prompt","It prompts.","Q",1\r\n',
        encoding="utf-8",
    )
    assert quizbowl.read_adjudications(path) == [
        Adjudication("t", 0, "Rimac", "accept", "Its old name", 7)
    ]
