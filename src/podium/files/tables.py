"""CSV that makes the trip through a spreadsheet unharmed."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TextIO

from podium.files.problems import InputError, Problem, Problems
from podium.files.records import MAX_ROWS, Record
from podium.files.text import read_text

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")

Columns = Mapping[str, str]
"""Columns by name, each with a pattern for what a header may call it."""

Rows = Iterator[tuple[int, Sequence[object]]]
"""The cells of each row, after its number."""

_HEADER_WITHIN = 50
# Excel quotes the cells of a TSV and Google Sheets does not, so there one may go on after a quote.
_OPENS_WITH_QUOTATION = re.compile(r'(?:^|\t)"[^"\t\n]++"[^"\t\n]', re.MULTILINE)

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


class NoHeaderError(InputError):
    """A table that lacks the required columns, and so may be about something else."""

    def passed_over(self) -> Problem:
        """The warning for one that lies among others."""
        return replace(self.problems[0], cause=f"{self.problems[0].cause}, so it is passed over")


def read_table(path: Path, required: Sequence[str], problems: Problems) -> Iterator[Record]:
    """The rows under the header that has the `required` columns, less their empty cells."""
    if path.suffix.lower() in (*WORKBOOKS, ".numbers"):
        raise InputError(Problem('is a workbook; save it as "CSV UTF-8"', path))
    for record in parse_csv(read_text(path), {name: name for name in required}, path, problems):
        yield replace(record, fields={name: cell for name, cell in record.fields.items() if cell})


def parse_csv(text: str, required: Columns, path: Path, problems: Problems) -> Iterator[Record]:
    """The rows under the header. Commas, semicolons and tabs all separate."""
    for delimiter in ",;\t":
        with suppress(NoHeaderError):
            return below_header(_rows(text, delimiter, path), required, path, problems)
    raise no_header(required, path)


def below_header(
    rows: Rows, required: Columns, name: str | Path, problems: Problems
) -> Iterator[Record]:
    """The rows as records. Titles above the header, empty rows and repeated headers are skipped."""
    top = ((line, list(map(_column_name, cells))) for line, cells in islice(rows, _HEADER_WITHIN))
    patterns = [re.compile(pattern) for pattern in required.values()]
    try:
        line, header = next(r for r in top if all(any(map(p.fullmatch, r[1])) for p in patterns))
    except (StopIteration, InputError):
        raise no_header(required, name) from None
    for column in header:
        if header.count(column) > 1 and any(pattern.fullmatch(column) for pattern in patterns):
            raise InputError(Problem(f"the column `{column}` is there twice", name, line))
    return _records(rows, header, name, problems)


def no_header(required: Columns, name: str | Path) -> NoHeaderError:
    return NoHeaderError(Problem(f"has no header row with the columns {', '.join(required)}", name))


def _records(
    rows: Rows, header: list[str], name: str | Path, problems: Problems
) -> Iterator[Record]:
    for count, (line, row) in enumerate(rows, 1):
        if count > MAX_ROWS:
            raise InputError(Problem(f"has more than the limit of {MAX_ROWS:,} rows", name))
        cells = [_unguarded(cell.strip()) if isinstance(cell, str) else cell for cell in row]
        if any(cell != "" for cell in cells[len(header) :]):
            problems.add("the row has more cells than the header; is a quote missing?", name, line)
        elif any(cell != "" for cell in cells) and not _repeats(cells, header):
            filled = {k: cell for k, cell in zip(header, cells, strict=False) if cell != ""}
            yield Record(name, line, dict.fromkeys(header, "") | filled)


def _repeats(cells: Sequence[object], header: list[str]) -> bool:
    return len(cells) == len(header) and all(map(str.__eq__, map(_column_name, cells), header))


def _guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FRAGILE.match(cell) else cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FRAGILE.match(cell, 1) else cell


def _column_name(cell: object) -> str:
    return re.sub(r"[\s-]+", "_", str(cell).strip().casefold())


def _rows(text: str, delimiter: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    unquoted = delimiter == "\t" and _OPENS_WITH_QUOTATION.search(text)
    # Strict, because an unclosed quote would otherwise swallow the rows below it in silence.
    reader = csv.reader(
        io.StringIO(text),
        delimiter=delimiter,
        quoting=csv.QUOTE_NONE if unquoted else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,
    )
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(Problem(f"not valid CSV ({error})", path, line)) from None
