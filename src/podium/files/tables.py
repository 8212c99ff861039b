"""CSV that makes the trip through a spreadsheet unharmed."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TextIO

from podium.files.problems import InputError, Problem, Problems
from podium.files.records import MAX_ROWS, Record
from podium.files.text import read_text

_HEADER_WITHIN = 50

# A spreadsheet runs a formula, and rewrites what looks like a date, a time or a number.
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_FRAGILE = re.compile(
    rf"""\s*[=+\-@＝＋－＠] | [\t\r\n']
    | \s*(?:true|false)\s*$
    | (?![1-9]\d{{0,10}}$) (?=\D*\d) (?:[\d\s.,:/%$£€()+\-e]|[ap]m|{_MONTH}){{1,40}}$""",
    re.IGNORECASE | re.VERBOSE,
)


def write_table(stream: TextIO, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write CSV in which text stays text: a fragile cell gets an apostrophe before it.

    The byte-order mark makes Excel read it as UTF-8. Open the stream with `newline=""`.
    """
    stream.write("\ufeff")
    csv.writer(stream).writerow(header)
    # Quoting all text keeps it in one cell where the spreadsheet splits on semicolons.
    writer = csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_guarded(cell) for cell in row] for row in rows)


def read_table(path: Path, required: Sequence[str], problems: Problems) -> Iterator[Record]:
    """The rows under the header that has the `required` columns, less their empty cells.

    Commas, semicolons and tabs all separate; titles above the header and empty rows are skipped.
    """
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise InputError(Problem('is a workbook; save it as "CSV UTF-8"', path))
    header, rows = _below_header(read_text(path), required, path)
    for count, (line, cells) in enumerate(rows, 1):
        if count > MAX_ROWS:
            raise InputError(Problem(f"has more than the limit of {MAX_ROWS:,} rows", path))
        if any(cell.strip() for cell in cells[len(header) :]):
            problems.add("the row has more cells than the header; is a quote missing?", path, line)
        elif any(cell.strip() for cell in cells) and _column_names(cells) != header:
            pairs = zip(header, cells, strict=False)
            yield Record(path, line, {k: _unguarded(v.strip()) for k, v in pairs if v.strip()})


def _guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FRAGILE.match(cell) else cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FRAGILE.match(cell, 1) else cell


def _column_names(cells: Sequence[str]) -> list[str]:
    return [re.sub(r"[\s-]+", "_", cell.strip().casefold()) for cell in cells]


def _below_header(
    text: str, required: Sequence[str], path: Path
) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
    for delimiter in ",;\t":
        rows = _rows(text, delimiter, path)
        top = ((line, _column_names(cells)) for line, cells in islice(rows, _HEADER_WITHIN))
        try:
            line, header = next(row for row in top if set(required) <= set(row[1]))
        except (StopIteration, InputError):
            continue
        if twice := [name for name in required if header.count(name) > 1]:
            raise InputError(Problem(f"the column `{twice[0]}` is there twice", path, line))
        return header, rows
    raise InputError(Problem(f"has no header row with the columns {', '.join(required)}", path))


def _rows(text: str, delimiter: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    # Strict, because an unclosed quote would otherwise swallow the rows below it in silence.
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(Problem(f"not valid CSV ({error})", path, line)) from None
