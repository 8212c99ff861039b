"""Rows of JSON, with their line numbers: one a line, or in one list."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from podium.files.problems import InputError, Problem, Problems, causes, quote
from podium.files.text import read_text

MAX_ROW_CHARACTERS = 10_000_000
MAX_ROWS = 1_000_000
MAX_NESTING = 100
MAX_ITEMS = 100_000

MULTILINE_JSON = re.compile(r"[\s\ufeff]*+(?:\[\s*+(?:[{\[\]]|$)|\{[ \t]*\n)")
"""The start of a list or of an indented row. `[INFO] …` is only a broken line of JSONL."""

_TOO_LONG = f"the row is over the limit of {MAX_ROW_CHARACTERS:,} characters"
_TOO_DEEP = f"the row is nested deeper than the limit of {MAX_NESTING} levels"
_SLACK = 1_000_000
_CONTENT = re.compile(r"[^\s\ufeff]")
_PAST_COMMAS = re.compile(r"[^\s\ufeff,]")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_DECODER = json.JSONDecoder()


def _number_as_text(value: object) -> object:
    return json.dumps(value) if isinstance(value, int | float) and value == value else value


Text = Annotated[str, BeforeValidator(_number_as_text)]
"""Text that a program may have written as a number, such as an id or the answer 1984."""

T = TypeVar("T")
Many = Annotated[list[T], Field(max_length=MAX_ITEMS)]
"""A list in a row. Pydantic keeps a finding for each bad item, so their number needs a bound."""


class Row(BaseModel):
    """The shape of one row of a file. Keys that Podium has no use for are ignored."""

    model_config = ConfigDict(frozen=True, defer_build=True)


M = TypeVar("M", bound=BaseModel)


@dataclass(frozen=True)
class Record:
    """One row of a file, and where it stands."""

    file: str | Path
    line: int
    fields: dict[str, Any]

    def parse(self, model: type[M], problems: Problems) -> M | None:
        """The row as a `model`, or None with the reasons added to `problems`."""
        try:
            return model.model_validate(self.fields)
        except ValidationError as error:
            for cause in causes(error):
                self.report(cause, problems)
            return None

    def report(self, cause: str, problems: Problems) -> None:
        problems.add(cause, self.file, self.line)


def read_records(path: Path, problems: Problems, *, member: str | None = None) -> Iterator[Record]:
    """The rows of a JSONL or JSON file, plain, gzipped or the `member` of a zip.

    A broken row goes to `problems` and the rest are still read. A fault of the whole file is
    raised as an InputError.
    """
    return parse_records(read_text(path, member=member), path, problems)


def parse_records(text: str, name: str | Path, problems: Problems) -> Iterator[Record]:
    """As `read_records`, for text that is already read."""
    multiline = MULTILINE_JSON.match(text)
    values = _multiline(text, name) if multiline else _line_by_line(text, name, problems)
    for count, (line, source, value) in enumerate(values, 1):
        if count > MAX_ROWS:
            raise InputError(Problem(f"has more than the limit of {MAX_ROWS:,} rows", name))
        if not isinstance(value, dict):
            problems.add(f"a row must be a JSON object, not {quote(value)}", name, line)
        elif _too_deep(source, value):
            problems.add(_TOO_DEEP, name, line)
        else:
            yield Record(name, line, _encodable(source, value))


def _line_by_line(
    text: str, name: str | Path, problems: Problems
) -> Iterator[tuple[int, str, object]]:
    """JSONL. Only a line feed ends a row: U+2028 and its kin may stand inside a string."""
    line, end = 1, 0
    while found := _CONTENT.search(text, end):
        start = found.start()
        line += text.count("\n", end, start)
        end = text.find("\n", start)
        end = len(text) if end < 0 else end
        if end - start > MAX_ROW_CHARACTERS:
            problems.add(_TOO_LONG, name, line)
            continue
        source = text[start:end].rstrip().removesuffix(",")
        try:
            value = _DECODER.decode(source)
        except (ValueError, RecursionError) as error:
            problems.add(_not_json(error), name, line)
        else:
            yield line, source, value


def _multiline(text: str, name: str | Path) -> Iterator[tuple[int, str, object]]:
    """A list of rows, or indented rows one after another. A fault ends the reading."""
    line, start, end, in_list = 1, 0, 0, False
    base, window = 0, text[: MAX_ROW_CHARACTERS + _SLACK]
    while found := _PAST_COMMAS.search(text, end):
        line += text.count("\n", start, found.start())
        start = found.start()
        if (found[0] == "[" and not end) or (found[0] == "]" and in_list):
            in_list, end = not in_list, found.end()
            continue
        # The decoder sees little more than one row's worth, or a bomb would be built whole.
        if start - base > _SLACK // 2:
            base, window = start, text[start : start + MAX_ROW_CHARACTERS + _SLACK]
        try:
            value, end = _DECODER.raw_decode(window, start - base)
        except json.JSONDecodeError as error:
            reached = len(window) if error.msg.startswith("Unterminated") else error.pos
            if base + reached - start > MAX_ROW_CHARACTERS:
                raise InputError(Problem(_TOO_LONG, name, line)) from None
            fault = json.JSONDecodeError(error.msg, text, base + error.pos)
            raise InputError(Problem(_not_json(fault), name, fault.lineno)) from None
        except (ValueError, RecursionError) as error:
            raise InputError(Problem(_not_json(error), name, line)) from None
        end += base
        if end - start > MAX_ROW_CHARACTERS:
            raise InputError(Problem(_TOO_LONG, name, line))
        yield line, text[start:end], value
    if in_list:
        raise InputError(Problem("the list has no closing `]`; is the file cut off?", name, line))


def _not_json(error: ValueError | RecursionError) -> str:
    if isinstance(error, RecursionError):
        return _TOO_DEEP
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})"
    return "the row holds a number with too many digits"


def _too_deep(source: str, value: dict[str, Any]) -> bool:
    if source.count("{") + source.count("[") <= MAX_NESTING:
        return False
    level: list[Any] = [value]
    for _ in range(MAX_NESTING):
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) in (dict, list)
        ]
        if not level:
            return False
    return True


def _encodable(source: str, value: dict[str, Any]) -> dict[str, Any]:
    """Mend half an emoji, which JSON can spell and UTF-8 cannot; cut-off model output has them."""
    if not _SURROGATE_ESCAPE.search(source):
        return value
    mended: dict[str, Any] = json.loads(
        _SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False))
    )
    return mended
