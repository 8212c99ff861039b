"""Two kinds of failure that must never be confused: the entry's and this machine's."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum

from podium.errors import HostError

OUT_OF_RESOURCES = (errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.ENOBUFS)
"""Errors that say this machine has run short, even when they come from talking to an entry."""


class Cause(StrEnum):
    """Why a point has no answer. These words are written into runs."""

    START = "start"
    CRASH = "crash"
    TIMEOUT = "timeout"
    MEMORY = "memory"
    PROCESSES = "processes"
    SCRATCH = "scratch"
    OUTPUT = "output"
    ERROR = "error"
    NONSENSE = "nonsense"
    NOT_ASKED = "not_asked"
    INTERRUPTED = "interrupted"
    """Version 0.1 wrote this for a lost call, and did not ask it again."""


class CallError(Exception):
    """The entry failed a call."""

    def __init__(self, cause: Cause, detail: str) -> None:
        super().__init__(cause, detail)
        self.cause = cause
        self.detail = detail


class LostTooOftenError(HostError):
    """The host keeps losing one call, so a person should look. The run can then be resumed."""


def ends_the_process(cause: str) -> bool:
    return cause not in (Cause.ERROR, Cause.NONSENSE, Cause.NOT_ASKED, Cause.INTERRUPTED)


@contextmanager
def host_faults(doing: str) -> Iterator[None]:
    """Blame this machine for whatever the operating system refuses in the block."""
    try:
        yield
    except OSError as error:
        where = f" ({error.filename})" if error.filename else ""
        raise HostError(f"cannot {doing}: {error.strerror or error}{where}") from error
