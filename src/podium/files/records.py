"""Rows of JSON, with their line numbers: one a line, or in one list."""

import json
import re
from collections.abc import Collection, Generator, Iterator
from dataclasses import dataclass
from itertools import chain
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
_WRAPPED_WITHIN = 4
_SLACK = 1_000_000
_CONTENT = re.compile(r"[^\s\ufeff]")
_PAST_COMMAS = re.compile(r"[^\s\ufeff,]")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_DECODER = json.JSONDecoder()

_Value = tuple[int, str, object, str]
"""A value's line, its source, itself, and the name of the list that it is in."""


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
    """One row of a file, and where it stands. `under` is the key of its list, if that has one."""

    file: str | Path
    line: int
    fields: dict[str, Any]
    under: str = ""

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


def parse_records(
    text: str, name: str | Path, problems: Problems, lists: Collection[str] = ()
) -> Iterator[Record]:
    """As `read_records`, for text that is already read.

    An object that holds lists under the keys in `lists` stands for the rows of those lists.
    """
    if lists and not re.search(rf'"(?i:{"|".join(lists)})"\s*:\s*\[', text):
        lists = ()
    if lists or MULTILINE_JSON.match(text):
        values = _multiline(_Cursor(text, name), lists)
    else:
        values = _line_by_line(text, name, problems)
    for count, (line, source, value, under) in enumerate(values, 1):
        if count > MAX_ROWS:
            raise InputError(Problem(f"has more than the limit of {MAX_ROWS:,} rows", name))
        if not isinstance(value, dict):
            problems.add(f"a row must be a JSON object, not {quote(value)}", name, line)
        elif _too_deep(source, value):
            problems.add(_TOO_DEEP, name, line)
        else:
            yield Record(name, line, _encodable(source, value), under)


def _line_by_line(text: str, name: str | Path, problems: Problems) -> Iterator[_Value]:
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
            yield line, source, value, ""


class _Cursor:
    """A place in JSON text. A fault ends the reading."""

    def __init__(self, text: str, name: str | Path) -> None:
        self.text, self.name, self.at, self.line = text, name, 0, 1
        self._base, self._window = 0, text[: MAX_ROW_CHARACTERS + _SLACK]

    def peek(self) -> str:
        """Move to the next character that is no space or comma. It is blank at the end."""
        if not (found := _PAST_COMMAS.search(self.text, self.at)):
            return ""
        self._move(found.start())
        return found[0]

    def inside(self, closing: str) -> Iterator[None]:
        """Enter a list or an object, and stop before each thing in it."""
        self.at += 1
        while (ahead := self.peek()) != closing:
            if not ahead:
                whole = "list" if closing == "]" else "object"
                raise self.fault(f"the {whole} has no closing `{closing}`; is the file cut off?")
            yield
        self.at += 1

    def key(self) -> str:
        key = self.value()[2]
        if not isinstance(key, str) or self.peek() != ":":
            raise self.fault("not valid JSON (a key and `:` should be here)")
        self.at += 1
        return key

    def value(self) -> _Value:
        line, start = self.line, self.at
        # The decoder sees little more than one row's worth, or a bomb would be built whole.
        if not 0 <= start - self._base <= _SLACK // 2:
            self._base, self._window = start, self.text[start : start + MAX_ROW_CHARACTERS + _SLACK]
        try:
            value, end = _DECODER.raw_decode(self._window, start - self._base)
        except json.JSONDecodeError as error:
            reached = len(self._window) if error.msg.startswith("Unterminated") else error.pos
            if self._base + reached - start > MAX_ROW_CHARACTERS:
                raise self.fault(_TOO_LONG) from None
            fault = json.JSONDecodeError(error.msg, self.text, self._base + error.pos)
            raise InputError(Problem(_not_json(fault), self.name, fault.lineno)) from None
        except (ValueError, RecursionError) as error:
            raise self.fault(_not_json(error)) from None
        if self._base + end - start > MAX_ROW_CHARACTERS:
            raise self.fault(_TOO_LONG)
        self._move(self._base + end)
        return line, self.text[start : self.at], value, ""

    def fault(self, cause: str) -> InputError:
        return InputError(Problem(cause, self.name, self.line))

    def _move(self, to: int) -> None:
        self.line += self.text.count("\n", self.at, to)
        self.at = to


def _multiline(cursor: _Cursor, lists: Collection[str]) -> Iterator[_Value]:
    """A list of rows, or indented rows one after another. A row may wrap the named `lists`."""
    for _ in chain(cursor.inside("]") if cursor.peek() == "[" else (), iter(cursor.peek, "")):
        start = cursor.at, cursor.line
        if not (lists and (yield from _wrapped(cursor, lists))):
            cursor.at, cursor.line = start
            yield cursor.value()


def _wrapped(
    cursor: _Cursor, lists: Collection[str], key: str = "", depth: int = 0
) -> Generator[_Value, None, bool]:
    """The rows of the named lists in the value ahead, and whether it had such a list."""
    ahead = cursor.peek()
    if ahead == "[" and key in lists:
        for _ in cursor.inside("]"):
            yield *cursor.value()[:3], key
        return True
    if ahead not in ("[", "{") or depth == _WRAPPED_WITHIN:
        cursor.value()
        return False
    found = False
    for _ in cursor.inside("]" if ahead == "[" else "}"):
        inner = cursor.key().casefold() if ahead == "{" else ""
        found |= yield from _wrapped(cursor, lists, inner, depth + 1)
    return found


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
