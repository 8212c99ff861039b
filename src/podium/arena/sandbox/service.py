"""A server on the host that a sealed program can reach, at one port of its own loopback."""

import socket
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from typing import Protocol

from podium.arena.failures import CallError
from podium.errors import HostError


class CallControl(Protocol):
    """What a service may do to the call in progress, from any thread."""

    def paused(self) -> AbstractContextManager[None]:
        """Count none of the block's time against the call, or against the start."""

    def fail(self, error: CallError | HostError) -> None:
        """End the program. The call raises `error`, whatever the program replies from now on."""


Service = Callable[[socket.socket, CallControl], AbstractContextManager[Mapping[str, str]]]
"""Serves a listening socket for one life of a program, and gives it environment variables.

It is entered before the program starts, and left once the program is gone.
"""
