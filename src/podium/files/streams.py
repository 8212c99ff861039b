"""The rows of a large JSON or JSONL file, in flat memory."""

import gzip
import json
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from podium.files.problems import InputError, Problem, Problems
from podium.files.records import LAID_OUT, MAX_ROW_CHARACTERS, Record, parse_records

_PIECE = 1 << 16
_BETWEEN_ROWS = re.compile(r"[\s,]*")


def stream_records(path: Path) -> Iterator[Record]:
    """The rows of a well-formed file, plain or gzipped, without their line numbers.

    Any other file raises InputError. `read_records` may still read it, or else says what is wrong.
    """
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        if not path.is_file():
            raise ValueError("a pipe could not be read a second time")
        with opener(path, "rt", encoding="utf-8-sig") as stream:
            laid_out = LAID_OUT.match(stream.read(_PIECE))
            stream.seek(0)
            lines = iter(lambda: stream.readline(MAX_ROW_CHARACTERS + 1), "")
            for source in _laid_out_rows(stream) if laid_out else lines:
                with Problems() as problems:
                    records = list(parse_records(source, path, problems))
                yield from records
    except (OSError, ValueError, EOFError, RecursionError, zlib.error):
        raise InputError(Problem("cannot be read row by row", path)) from None


def _laid_out_rows(stream: TextIO) -> Iterator[str]:
    decoder, text = json.JSONDecoder(), stream.read(_PIECE).lstrip()
    in_list, text = text.startswith("["), text.removeprefix("[")
    while True:
        gap = _BETWEEN_ROWS.match(text)
        text = text[gap.end() if gap else 0 :]
        if in_list and text.startswith("]"):
            text, in_list = text[1:], False
            continue
        try:
            _, end = decoder.raw_decode(text)
        except json.JSONDecodeError:
            if len(text) <= MAX_ROW_CHARACTERS and (more := stream.read(_PIECE + len(text))):
                text += more
            elif text or in_list:
                raise
            else:
                return
        else:
            # Line feeds can stand only between a row's values, where a space does as well.
            yield text[:end].replace("\n", " ")
            text = text[end:]
