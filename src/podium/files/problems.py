"""What is wrong with an input, gathered so that one message can list it all."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from types import TracebackType
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:  # The Middleweight player carries this module, and no pydantic.
    from pydantic import ValidationError

MAX_PROBLEMS = 20_000
MAX_LISTED = 1_000
MAX_COPIES = 20
"""Up to this many copies of one mistake are listed one by one."""

# All but a cause's plain words and `fields`: quoted values, numbers, ids and paths.
_PARTICULARS = re.compile(
    r"""(?<!\w)(?:'(?:[^'\\]|\\.)*['…]|"(?:[^"\\]|\\.)*["…])|\[\d+\]|(?<!\S)(?![`'"]|[a-z]+[,;:]?(?!\S))\S+"""
)


@dataclass(frozen=True)
class Problem:
    """One fault: its cause, and the file and line where it has them."""

    cause: str
    file: str | PathLike[str] | None = None
    line: int | None = None

    @property
    def kind(self) -> tuple[object, ...]:
        """What copies of one mistake share: the wording, and the file if they are on its lines."""
        return self.line and self.file, *_PARTICULARS.sub("", self.cause).split()

    def __str__(self) -> str:
        if self.file is None:
            return self.cause
        line = "" if self.line is None else f", line {self.line}"
        return f"{self.file}{line}: {self.cause}"


def summarised(problems: Iterable[Problem]) -> tuple[Problem, ...]:
    """The problems in order, with many copies of one mistake as one that counts them."""
    kinds = {problem: problem.kind for problem in problems}
    copies: dict[object, list[Problem]] = {}
    for problem, kind in kinds.items():
        copies.setdefault(kind, []).append(problem)
    listed = []
    for problem, kind in kinds.items():
        if len(copies[kind]) <= MAX_COPIES:
            listed.append(problem)
        elif problem is copies[kind][0]:
            listed.append(Problem(_counted(copies[kind]), problem.file, problem.line))
    if len(listed) > MAX_LISTED:
        listed[MAX_LISTED - 1 :] = [Problem(f"and {len(listed) - MAX_LISTED + 1:,} more problems")]
    return tuple(listed)


def _counted(copies: list[Problem]) -> str:
    first, lines = copies[0], dict.fromkeys(copy.line for copy in copies)
    files = dict.fromkeys(copy.file for copy in copies)
    where = f", on lines {some(lines)}" if len(lines) > 1 else ""
    where = f", in {some(files)}" if len(files) > 1 else where
    return f"{first.cause} ({len(copies):,} like this{where})"


class InputError(ValueError):
    """Input that Podium refuses. `problems` holds every fault that was found."""

    def __init__(self, *problems: Problem | str) -> None:
        found = (Problem(p) if isinstance(p, str) else p for p in problems)
        self.problems = summarised(found)
        super().__init__(*self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class Problems:
    """Gathers faults in a `with` block, and raises them as one InputError when it ends."""

    def __init__(self) -> None:
        self.found: list[Problem] = []

    def add(
        self, cause: str, file: str | PathLike[str] | None = None, line: int | None = None
    ) -> None:
        self.found.append(Problem(cause, file, line))
        if len(self.found) >= MAX_PROBLEMS:
            raise InputError(Problem(f"stopped after {MAX_PROBLEMS:,} problems", file))

    @contextmanager
    def gather(self) -> Iterator[None]:
        """Keep the faults of an InputError raised in the block, and carry on after it."""
        try:
            yield
        except InputError as error:
            self.found.extend(error.problems)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: object, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        if isinstance(error, InputError):
            raise InputError(*self.found, *error.problems) from None
        if error is None and self.found:
            raise InputError(*self.found)


def causes(error: "ValidationError") -> Iterator[str]:
    """Word each of pydantic's findings for the person who wrote the file."""
    for found in error.errors(include_url=False):
        steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in found["loc"])
        field = "".join(steps).removeprefix(".")
        prefix = f"`{field}`: " if field else ""
        if found["type"] == "missing":
            yield f"`{field}` is missing"
        elif found["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
            yield f"`{field}` is not a known setting"
        elif found["type"] == "too_long":
            yield f"{prefix}is over the limit of {found['ctx']['max_length']:,} items"
        elif found["type"] == "value_error":
            yield f"{prefix}{found['ctx']['error']}"
        else:
            yield f"{prefix}{found['msg'].removeprefix('Input ')}, not {quote(found['input'])}"


def quote(value: object, limit: int = 80) -> str:
    """A user's value, short enough for a message and with its control characters escaped."""
    text = repr(value)
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def some(names: Iterable[object], limit: int = 3) -> str:
    """The first few of many names, as in `a, b, c and 57 more`."""
    listed = list(map(str, names))
    rest = f" and {len(listed) - limit:,} more" if len(listed) > limit else ""
    return ", ".join(listed[:limit]) + rest
