"""The clock that times an entry's calls."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

# Whoever waits for a reply reads the clock many times a second. A longer gap means that Podium was
# not running: it was stopped, or its machine was suspended.
_LONGEST_STEP = 1.0


class Clock:
    """Seconds that count against an entry. It stands still while the host holds a call up."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._last = monotonic()
        self._seconds = 0.0
        self._pauses = 0

    def now(self) -> float:
        with self._lock:
            return self._advance()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Count no time in the block. Several threads may pause it at once."""
        self._pause(+1)
        try:
            yield
        finally:
            self._pause(-1)

    def _pause(self, change: int) -> None:
        with self._lock:
            self._advance()
            self._pauses += change

    def _advance(self) -> float:
        before, self._last = self._last, monotonic()
        if not self._pauses:
            self._seconds += min(self._last - before, _LONGEST_STEP)
        return self._seconds
