"""Reporting the steps of a long training or build."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Progress = Callable[[str, int, int], None]
"""Is told a step's name, how much of it is done, and how much there is."""

T = TypeVar("T")


def with_progress(step: str, items: Sequence[T], progress: Progress) -> Iterator[T]:
    for done, item in enumerate(items, 1):
        yield item
        progress(step, done, len(items))
