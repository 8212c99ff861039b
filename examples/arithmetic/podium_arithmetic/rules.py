"""The rules. They import nothing of the site, so a laptop gives the same score."""

from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from typing import TypeVar

from podium.files import InputError, Problem, Problems, Row, Text, quote, read_records
from podium.ranking import Contender, resample


class Answer(Row):
    id: Text
    answer: Text


class Sum(Answer):
    question: Text


R = TypeVar("R", bound=Answer)


def read(path: Path, row_type: type[R]) -> dict[str, R]:
    """A JSONL file's rows by id, or an InputError that names each line at fault."""
    rows: dict[str, R] = {}
    with Problems() as problems:
        for record in read_records(path, problems):
            if (row := record.parse(row_type, problems)) and rows.setdefault(
                row.id, row
            ) is not row:
                record.report(f"the id {quote(row.id)} is given twice", problems)
    if not rows:
        raise InputError(Problem("has no rows", path))
    return rows


def score(name: str, sums: Mapping[str, Sum], entry: Path) -> Contender:
    """The share of the sums that an entry has right. One that it leaves out is wrong."""
    given = read(entry, Answer)
    marks = [id in given and given[id].answer == each.answer for id, each in sums.items()]
    return Contender(name, Fraction(sum(marks), len(marks)), resample([(m, 1) for m in marks]))
