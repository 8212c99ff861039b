import io
import json

import pytest

ROW = {"id": 7, "answerline": "<u>hail</u> [prompt on ice]", "guess": "ice"}


def printed(outcome):
    assert outcome.status == 0, outcome.err
    return [json.loads(line) for line in outcome.out.splitlines()]


def test_each_row_comes_back_with_its_ruling(podium, jsonl):
    [row] = printed(podium("quizbowl", "match", jsonl("pairs.jsonl", [ROW])))
    reason = "The answer line only prompts on “ice”."
    assert row == ROW | {"result": "prompt", "reason": reason, "close": False}


@pytest.mark.parametrize("arguments", [[], ["-"]])
def test_standard_input_is_read_without_a_file(podium, monkeypatch, arguments):
    text = f"\ufeff{json.dumps(ROW)}\r\n\r\n{json.dumps(ROW | {'guess': 'Hail'})}"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    rows = printed(podium("quizbowl", "match", *arguments))
    assert [row["result"] for row in rows] == ["prompt", "accept"]


def test_revealed_text_ends_an_until_alternative(podium, jsonl):
    row = {"answerline": "Sri Lanka [accept Ceylon until read]", "guess": "Ceylon"}
    path = jsonl("pairs.jsonl", [row, row | {"revealed": "Once called Ceylon"}])
    assert [r["result"] for r in printed(podium("quizbowl", "match", path))] == ["accept", "reject"]


def test_numbers_are_text_and_a_null_guess_is_no_answer(podium, jsonl):
    path = jsonl("pairs.jsonl", [{"answerline": 1066, "guess": guess} for guess in (1066, None)])
    assert [r["result"] for r in printed(podium("quizbowl", "match", path))] == ["accept", "reject"]


def test_every_bad_row_is_named_and_nothing_is_printed(podium, jsonl):
    path = jsonl("pairs.jsonl", [ROW, {"guess": "ice"}, {"answerline": "hail", "guess": []}])
    status, out, err = podium("quizbowl", "match", path)
    assert (status, out) == (2, "")
    assert f"{path}, line 2: `answerline` is missing" in err
    assert f"{path}, line 3: `guess`" in err
