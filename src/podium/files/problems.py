"""What is wrong with an input, gathered so that one message can list it all."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from types import TracebackType
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:  # The Middleweight player carries this module, and no pydantic.
    from pydantic import ValidationError

MAX_PROBLEMS = 1_000


@dataclass(frozen=True)
class Problem:
    """One fault: its cause, and the file and line where it has them."""

    cause: str
    file: str | PathLike[str] | None = None
    line: int | None = None

    def __str__(self) -> str:
        if self.file is None:
            return self.cause
        line = "" if self.line is None else f", line {self.line}"
        return f"{self.file}{line}: {self.cause}"


class InputError(ValueError):
    """Input that Podium refuses. `problems` holds every fault that was found."""

    def __init__(self, *problems: Problem | str) -> None:
        found = (Problem(p) if isinstance(p, str) else p for p in problems)
        self.problems = tuple(dict.fromkeys(found))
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
