from podium import quizbowl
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
