import pytest

from podium import InputError, quizbowl
from podium.quizbowl.human_buzzes import with_human_buzzes
from tests.quizbowl.made import tossup


def test_buzzes_read_as_spreadsheets_write_their_numbers(jsonl, tmp_path):
    questions = quizbowl.read_questions(jsonl("q.jsonl", [tossup("set-t-x")]))
    path = tmp_path / "buzzes.csv"
    path.write_text("nano;reveal_fraction;correct;censored\nx;0,25;1.0;0.0\nx;1.0;0;0\nx;1;0;1,0")
    buzzes = with_human_buzzes(questions, path).tossups["set-t-x"].human_buzzes
    assert buzzes == ((10, True), (40, False))


def test_a_buzz_on_an_unknown_question_is_named(jsonl, tmp_path):
    questions = quizbowl.read_questions(jsonl("q.jsonl", [tossup("set-t-x")]))
    path = tmp_path / "buzzes.csv"
    path.write_text("nano,reveal_fraction,correct\nx,0.5,1\nxx,0.5,1\nxx,0.7,1\n")
    assert with_human_buzzes(questions, path).warnings[-1].endswith("are ignored: xx (line 3)")


def test_a_buzz_that_could_be_on_two_tossups_is_refused(jsonl, tmp_path):
    questions = quizbowl.read_questions(jsonl("q.jsonl", [tossup("a-t-1"), tossup("b-t-1")]))
    path = tmp_path / "buzzes.csv"
    path.write_text("nano,reveal_fraction,correct\na-t-1,0.5,1\n1,0.5,1\n")
    with pytest.raises(InputError, match="line 3: several qids end in '1'"):
        with_human_buzzes(questions, path)
