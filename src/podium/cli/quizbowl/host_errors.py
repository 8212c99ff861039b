"""Telling the user that this machine cannot run the arena."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from podium.files import InputError


@contextmanager
def host_errors_reported() -> Iterator[None]:
    """Decorates a command that uses the arena, which cannot even be imported on Windows."""
    if sys.platform == "win32":
        raise InputError("the arena needs Linux; on Windows, run Podium under WSL 2")
    from podium.arena import HostError

    try:
        yield
    except HostError as error:
        raise InputError(str(error)) from None
