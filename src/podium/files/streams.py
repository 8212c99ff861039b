"""The rows of a large JSON or JSONL file, in flat memory."""

import gzip
import re
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TextIO

import ijson  # type: ignore[import-untyped]

from podium.files import records
from podium.files.problems import InputError, Problem, Problems

_PIECE = 1 << 16
_DEPTH_CHANGE = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
_LONE_SURROGATE = re.compile(r"\\ud[89ab]..(?:[^\\]|\\[^u]|\\u[^d]|\\ud[^c-f])", re.IGNORECASE)


def stream_records(path: Path) -> Iterator[records.Record]:
    """The rows of a well-formed file, plain or gzipped, without their line numbers.

    Any other file raises InputError, as does a NaN or a huge number in a list or an indented row.
    `read_records` may still read it, or else says what is wrong.
    """
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        if not path.is_file():
            raise ValueError("a pipe could not be read a second time")
        with opener(path, "rt", encoding="utf-8-sig") as stream:
            multiline = records.MULTILINE_JSON.match(stream.read(_PIECE))
            stream.seek(0)
            if multiline:
                yield from _multiline_rows(_CheckedReader(stream), "[" in multiline[0], path)
                return
            while line := stream.readline(records.MAX_ROW_CHARACTERS + 1):
                with Problems() as problems:
                    found = list(records.parse_records(line, path, problems))
                yield from found
    except (OSError, ValueError, EOFError, zlib.error, ijson.JSONError):
        raise InputError(Problem("cannot be read row by row", path)) from None


class _CheckedReader:
    """Input for ijson, which sets no limit on a row and reads half an emoji as another letter."""

    def __init__(self, stream: TextIO) -> None:
        self._stream, self._recent, self.row_length = stream, "", 0

    def read(self, size: int) -> bytes:
        piece = self._stream.read(size)
        self._recent = self._recent[-12:] + piece  # An escape may span two pieces.
        self.row_length += len(piece)
        too_long = self.row_length + _PIECE > records.MAX_ROW_CHARACTERS
        if too_long or _LONE_SURROGATE.search(self._recent):
            raise ValueError("the row is too long, or has a lone surrogate")
        return piece.encode()


def _multiline_rows(reader: _CheckedReader, in_list: bool, path: Path) -> Iterator[records.Record]:
    # `ijson.items` would take memory by the square of the nesting.
    events = ijson.basic_parse(reader, _PIECE, multiple_values=not in_list, use_float=True)
    row, depth = ijson.ObjectBuilder(), 0
    for event, value in islice(events, int(in_list), None):
        depth += _DEPTH_CHANGE.get(event, 0)
        if depth >= 0:  # Else the list has ended.
            row.event(event, value)
        if depth > records.MAX_NESTING or (depth == 0 and event != "end_map"):
            raise ValueError("the row is too deep, or is not an object")
        if depth == 0:
            yield records.Record(path, 1, row.value)
            row, reader.row_length = ijson.ObjectBuilder(), 0
