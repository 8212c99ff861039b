"""`podium quizbowl match`: the matcher's ruling on each row of a file."""

import json
import sys
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Annotated

import typer

from podium.files import Problems, Record, Row, Text, read_records
from podium.files.records import parse_records
from podium.files.text import MAX_FILE_BYTES, decode

_STANDARD_INPUT = "standard input"


class _Pair(Row):
    answerline: Text
    guess: Text | None
    question: str | None = None
    revealed: str | None = None


def match(
    file: Annotated[
        Path,
        typer.Argument(
            help="JSONL rows with answerline, guess and optionally question and revealed.",
            show_default=_STANDARD_INPUT,
            allow_dash=True,
        ),
    ] = Path("-"),
) -> None:
    """Judge guesses against answer lines, and print each row with its result and reason."""
    from podium.quizbowl.answers import judge, parse_answer_line

    with Problems() as problems:
        rows = [(record, record.parse(_Pair, problems)) for record in _records(file, problems)]
    parse = lru_cache(maxsize=4096)(parse_answer_line)
    for record, pair in rows:
        assert pair is not None, "a row that failed to parse has been refused"
        ruling = judge(
            parse(pair.answerline),
            pair.guess or "",
            question=pair.question or "",
            revealed=pair.revealed,
        )
        added = {"result": ruling.verdict, "reason": ruling.reason, "close": ruling.close}
        # A row goes out as it came in, so a NaN in some other field is not refused here.
        print(json.dumps(record.fields | added))


def _records(file: Path, problems: Problems) -> Iterator[Record]:
    if str(file) != "-":
        return read_records(file, problems)
    text = decode(sys.stdin.buffer.read(MAX_FILE_BYTES + 1), _STANDARD_INPUT)
    return parse_records(text, _STANDARD_INPUT, problems)
