import json
from pathlib import Path

import pytest

from podium.judge.verdicts import parse_verdicts
from tests.judge.servers import MET, VERDICTS

CASES = Path(__file__).with_name("judge-replies.jsonl").read_text(encoding="utf-8").splitlines()
ALL_MET = VERDICTS.replace("false", "true")


@pytest.mark.parametrize("case", list(map(json.loads, CASES)), ids=lambda case: case["kind"])
def test_every_listed_reply_is_read_rightly(case):
    assert parse_verdicts(case["reply"], 5) == case["verdicts"]


@pytest.mark.parametrize(
    "reply",
    [
        f"```json\n{VERDICTS}\n```",
        f"<think>It wants {ALL_MET}.</think>{VERDICTS}",
        f'{{"verdicts": {VERDICTS}}} is {{my}} view.',
        VERDICTS.replace("true", '"True"').replace("false", '" FALSE"'),
        VERDICTS.replace("true", '"yes"').replace("false", '"0"'),
        VERDICTS.replace("false", '{"why": "No {bark}.", "met": "false"}'),
        VERDICTS.replace("{", '{"note": "An open { and\na raw line break", '),
        json.dumps(json.loads(VERDICTS) | {"note": f"It ends with }} and {ALL_MET}"}),
        f'The beats are {{1, 3}}, then {{"x. {VERDICTS} }}',
        f"[{VERDICTS}]",
        VERDICTS.replace("true", "1").replace("false", "0"),
    ],
)
def test_verdicts_are_found_among_other_words(reply):
    assert parse_verdicts(reply, 5) == MET


@pytest.mark.parametrize(
    "reply",
    [
        VERDICTS[:-1],
        VERDICTS.replace("_5", "_6"),
        VERDICTS.replace("false", '"partly"'),
        VERDICTS.replace("false", "null"),
        VERDICTS.replace("false", "0.5"),
        VERDICTS.replace("false", '{"met": false, "score": 1}'),
        json.dumps({"note": f"It says {ALL_MET}"}),
        pytest.param('{"a": ' * 2_000, id="nested without end"),
        VERDICTS.replace("false", "[]"),
        f"It ends with {ALL_MET}, but I say {VERDICTS}",
    ],
)
def test_a_reply_in_doubt_is_refused(reply):
    with pytest.raises(ValueError, match="not one set of 5 verdicts"):
        parse_verdicts(reply, 5)
