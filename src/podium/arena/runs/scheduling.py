"""Putting a run's calls to a system: one question at a time, or several in flight at once.

Only `ask` ever runs in another thread, so the run's folder and its replica have one writer.
"""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Generic, Protocol, TypeVar

# So many questions, for each call in flight, may wait behind a slow one for their rows.
_BACKLOG = 4

Row = TypeVar("Row")


class Pending(Protocol):
    """A call that has been entered in the journal."""

    def ask(self) -> None:
        """Make the call, and keep what comes of it. Any thread may do this."""

    def record(self) -> None:
        """Write down the outcome, or raise the host's fault that lost it."""


def one_at_a_time(
    questions: Iterator[Generator[Pending, None, Row]], finish: Callable[[Row], None]
) -> None:
    """Each question yields its calls in turn, and returns its row."""
    for question in questions:
        with closing(question):
            while True:
                try:
                    call = next(question)
                except StopIteration as ended:
                    row = ended.value
                    break
                call.ask()
                call.record()
        finish(row)


@dataclass
class _Begun(Generic[Row]):
    calls: Generator[Pending, None, Row]
    row: Row | None = None


class SeveralAtOnce(Generic[Row]):
    """As `one_at_a_time`, with up to `most` calls in flight. Rows still come in order."""

    def __init__(self, most: int) -> None:
        self._most, self._in_flight = most, 0
        self._begun: deque[_Begun[Row]] = deque()
        self._returned: SimpleQueue[tuple[_Begun[Row], Pending]] = SimpleQueue()

    def play(
        self, questions: Iterator[Generator[Pending, None, Row]], finish: Callable[[Row], None]
    ) -> None:
        try:
            self._fill(questions, finish)
            while self._in_flight:
                # A Ctrl-C comes while waiting here, and does not wait for the calls in flight.
                question, call = self._take()
                self._fill(questions, finish, (question, call))
        finally:
            for question in self._begun:
                question.calls.close()

    def _fill(
        self,
        questions: Iterator[Generator[Pending, None, Row]],
        finish: Callable[[Row], None],
        returned: tuple[_Begun[Row], Pending] | None = None,
    ) -> None:
        """Go on as far as can be done without waiting."""
        try:
            if returned:
                returned[1].record()
                self._advance(returned[0])
            while True:
                while self._begun and (row := self._begun[0].row) is not None:
                    self._begun.popleft()
                    finish(row)
                if self._in_flight >= self._most or len(self._begun) >= _BACKLOG * self._most:
                    return
                if (calls := next(questions, None)) is None:
                    return
                self._begun.append(_Begun(calls))
                self._advance(self._begun[-1])
        except BaseException:
            self._drain()
            raise

    def _advance(self, question: _Begun[Row]) -> None:
        try:
            call = next(question.calls)
        except StopIteration as ended:
            question.row = ended.value
            return

        def ask() -> None:
            call.ask()
            self._returned.put((question, call))

        # Not a pool, whose threads Python would wait for on the way out.
        threading.Thread(target=ask, daemon=True).start()
        self._in_flight += 1

    def _take(self) -> tuple[_Begun[Row], Pending]:
        returned = self._returned.get()
        self._in_flight -= 1
        return returned

    def _drain(self) -> None:
        """Keep the answers that are on their way. The first fault is the one to report."""
        while self._in_flight:
            with suppress(Exception):
                self._take()[1].record()
