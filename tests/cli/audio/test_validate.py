import pytest

from tests.audio.builders import item_row, prediction_row

CHOICES = ["A dog", "A cat"]


@pytest.fixture
def validate(podium, jsonl):
    def run(said, *flags, chain="It barks.", **key):
        rows = [{"id": f"q{n}", "question": "Who?", "choices": CHOICES} | key for n in range(5)]
        team = [prediction_row(row["id"], said, chain) for row in rows]
        files = jsonl("bench.jsonl", rows), jsonl("team.jsonl", team)
        return podium("audio", "validate", *files, *flags)

    return run


@pytest.mark.parametrize(
    ("answer", "finding", "words"),
    [
        ("B", "wrong_by_official_rule", "score 0 by the organisers' official rule"),
        ("A cat, not a dog", "wrong_by_official_rule", "not other choices' words"),
        (" ", "empty_answers", "are empty"),
        ("ERROR", "no_choice", "'q0' says 'ERROR'"),
    ],
)
def test_answers_that_cannot_score_get_one_warning(validate, answer, finding, words):
    status, out, err = validate(answer)
    assert status == 0
    assert "at most 0.000" in out
    assert len(err.splitlines()) == 1
    assert "5 of 5 answers" in err
    assert words in err
    assert len(validate(answer, "--json").json[finding]) == 5


def test_the_text_of_a_choice_passes_with_no_word(validate):
    assert validate("(B) A cat") == (0, "The submission is valid, and answers 5 of 5 items.\n", "")


def test_empty_chains_are_pointed_out(validate):
    assert "5 of 5 chains are empty" in validate("A cat", chain="").err


@pytest.mark.parametrize("answer", ["A dog", "B", "ERROR", "A dog or a cat"])
def test_validation_is_the_same_whatever_the_key_is_and_with_none(validate, answer):
    keys = {}, {"answer": "A dog"}, {"answer": "A cat"}, {"answer": ""}
    assert len({tuple(validate(answer, "--json", **key)) for key in keys}) == 1


def test_missing_items_are_counted(podium, jsonl):
    files = jsonl("b.jsonl", [item_row(), item_row("q1")]), jsonl("t.jsonl", [prediction_row()])
    assert "1 of 2 items missing" in podium("audio", "validate", *files).err
