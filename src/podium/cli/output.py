"""Results go to standard output; everything else goes to standard error."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from podium.report.terminal import printable


def print_json(value: object) -> None:
    print(json.dumps(value, allow_nan=False))


def say(message: object) -> None:
    print(printable(str(message)), file=sys.stderr)


def warn(warnings: Iterable[object]) -> None:
    for warning in warnings:
        say(f"warning: {warning}")


def complain(problems: Iterable[object]) -> None:
    for problem in problems:
        say(f"error: {problem}")


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a function of (done, total). In a log, where no bar can move, it prints each tenth."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    bar = Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=console)
    task = bar.add_task(description)
    tenths_shown = -1

    def update(done: int, total: int) -> None:
        nonlocal tenths_shown
        if console.is_terminal:
            bar.start()
            bar.update(task, completed=done, total=total)
        elif total and done * 10 // total != tenths_shown:
            tenths_shown = done * 10 // total
            say(f"{description}: {done:,} of {total:,}")

    try:
        yield update
    finally:
        if console.is_terminal:
            bar.stop()
