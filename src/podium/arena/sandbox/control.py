"""Podium's end of the socket over which it gives boot.py its orders."""

import json
import os
import socket
import struct
import sys
from collections.abc import Callable

from podium.errors import HostError

_BOOT_SECONDS = 60


class Control:
    """`died` explains a boot.py that has ended. No code of the entry's has run by then."""

    def __init__(self, link: socket.socket, died: Callable[[], HostError]) -> None:
        self._link, self._died = link, died
        link.settimeout(_BOOT_SECONDS)

    def await_hello(self) -> int | None:
        """boot.py's pid as it is known out here, if the kernel was asked to tell it."""
        hello, sender, _, _ = self._link.recvmsg(1, socket.CMSG_SPACE(12))
        if not hello:
            raise self._died()
        if sys.platform == "linux":
            self._link.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 0)
        return struct.unpack("3i", sender[0][2])[0] if sender else None

    def order(self, name: str, **arguments: object) -> list[int]:
        """Have boot.py call a function, and return the descriptors that it made."""
        self.send(order=name, **arguments)
        done, descriptors, flags, _ = socket.recv_fds(self._link, 1, 1)
        if not done:
            raise self._died()
        if flags & socket.MSG_CTRUNC:
            raise HostError("cannot run the system: too many open files")
        for descriptor in descriptors:
            os.set_inheritable(descriptor, False)
        return descriptors

    def send(self, **fields: object) -> None:
        self._link.sendall(json.dumps(fields).encode() + b"\n")
