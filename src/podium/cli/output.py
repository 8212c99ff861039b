"""Results go to standard output; everything else goes to standard error."""

import json
import logging
import shlex
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager

from podium.files.problems import Problem, summarised
from podium.report.terminal import printable

_LONG_STEP = 100


def print_json(value: object) -> None:
    print(json.dumps(value, allow_nan=False))


def say(message: object) -> None:
    print(printable(str(message)), file=sys.stderr)


def warn(warnings: Iterable[object]) -> None:
    for warning in warnings:
        say(f"warning: {warning}")


@contextmanager
def running_warnings() -> Iterator[Callable[[object], None]]:
    """Yield a `warn` for a long job. A warning like an earlier one is held, to be counted."""
    seen, held = set(), []

    def add(warning: object) -> None:
        problem = warning if isinstance(warning, Problem) else Problem(str(warning))
        if problem.kind in seen:
            held.append(problem)
        else:
            seen.add(problem.kind)
            warn([problem])

    try:
        yield add
    finally:
        warn(summarised(held))


def complain(problems: Iterable[object]) -> None:
    for problem in problems:
        say(f"error: {problem}")


def command_line(words: str, *arguments: object) -> str:
    """A command that the user can paste into a shell."""
    return f"podium {words} {shlex.join(map(str, arguments))}".rstrip()


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        warn([record.getMessage()])


@contextmanager
def warnings_shown(logger: str) -> Iterator[None]:
    logging.getLogger(logger).addHandler(handler := _Warnings())
    try:
        yield
    finally:
        logging.getLogger(logger).removeHandler(handler)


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


@contextmanager
def steps_shown() -> Iterator[Callable[[str, int, int], None]]:
    """Yield a function of (step, done, total). A long step gets a bar, and any other a line."""
    with ExitStack() as bars:
        current, show = "", None

        def progress(step: str, done: int, total: int) -> None:
            nonlocal current, show
            if step != current:
                bars.close()
                current = step
                show = bars.enter_context(progress_bar(step)) if total >= _LONG_STEP else None
                if show is None:
                    say(step)
            if show and (done % (total // 1_000 + 1) == 0 or done == total):
                show(done, total)
            if show and done == total:
                bars.close()
                current = ""

        yield progress
