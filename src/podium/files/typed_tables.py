"""Workbooks and Parquet files, whose cells may be numbers, dates or lists as well as text."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from zipfile import is_zipfile

from podium.extras import require
from podium.files.archives import UNREADABLE, read_error
from podium.files.problems import InputError, Problem, Problems
from podium.files.records import MAX_ROWS, Record
from podium.files.tables import Columns, NoHeaderError, below_header, no_header
from podium.files.unzipping import checked_zip


def read_workbook(
    path: Path, required: Columns, problems: Problems, warnings: list[Problem]
) -> Iterator[Record]:
    """The rows of each visible sheet that has the `required` columns."""
    tables, others = [], []
    for title, rows in (sheets := _sheets(path)).items():
        name = f"{path}, sheet {title}" if len(sheets) > 1 else path
        try:
            tables.append(below_header(enumerate(rows, 1), required, name, problems))
        except NoHeaderError as error:
            others.append(error.passed_over())
    if not tables:
        raise no_header(required, path)
    warnings += others
    return chain.from_iterable(tables)


def read_parquet(path: Path) -> Iterator[Record]:
    """The rows of a Parquet file, less its timestamps. A row's number stands for its line."""
    require("parquet", "Reading a Parquet file")
    import pyarrow
    from pyarrow import parquet

    try:
        with path.open("rb") as stream, parquet.ParquetFile(stream) as file:
            if file.metadata.num_rows > MAX_ROWS:
                raise InputError(Problem(f"has more than the limit of {MAX_ROWS:,} rows", path))
            # Python cannot hold the nanoseconds of a data frame's timestamps, and none is needed.
            columns = [f.name for f in file.schema_arrow if not pyarrow.types.is_timestamp(f.type)]
            # Small batches, since a row may hold its pictures.
            batches = file.iter_batches(100, columns=columns, use_threads=False)
            rows = chain.from_iterable(batch.to_pylist() for batch in batches)
            for number, fields in enumerate(rows, 1):
                yield Record(path, number, fields)
    except pyarrow.ArrowException as error:
        raise InputError(Problem(f"is not a Parquet file, or is damaged ({error})", path)) from None
    except UNREADABLE as error:
        raise read_error(error, path) from None


def _sheets(path: Path) -> dict[str, list[list[object]]]:
    """The visible sheets that are not empty."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    if is_zipfile(path):
        with checked_zip(path):
            pass
    try:
        with path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as book:
            shown = (s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible)
            cells = {n: book.get_sheet_by_name(n).to_python(skip_empty_area=False) for n in shown}
    except CalamineError as error:
        cause = f"is not a workbook, is damaged or has a password ({error})"
        raise InputError(Problem(cause, path)) from None
    except OSError as error:
        raise read_error(error, path) from None
    return {title: list(map(list, rows)) for title, rows in cells.items() if rows}
