"""A sandbox's own /proc, where none of its processes can hide."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

from podium.arena.failures import OUT_OF_RESOURCES

_FIELD = re.compile(rb"^(\w+):\s*(\d+)", re.MULTILINE)


class Procfs:
    """A folder of /proc, open as `descriptor`. The files of a process that has ended are empty."""

    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor

    def pids(self) -> list[str]:
        return [name for name in self.names(".") if name.isdigit()]

    def tasks(self, pids: list[str]) -> dict[str, dict[bytes, int]]:
        """For each process, a task that shows its memory, with the numbers in its `status`."""
        return dict(map(self._task, pids))

    def names(self, folder: str) -> list[str]:
        with unless_gone(), self._open(folder) as descriptor:
            return os.listdir(descriptor)  # noqa: PTH208 (a descriptor, not a path)
        return []

    def numbers(self, path: str) -> dict[bytes, int]:
        """The first number of each `Name: value` line."""
        return {name: int(value) for name, value in _FIELD.findall(self.read(path))}

    def read(self, path: str) -> bytes:
        with unless_gone(), self._open(path) as descriptor:
            return b"".join(iter(lambda: os.read(descriptor, 1 << 16), b""))
        return b""

    def _task(self, pid: str) -> tuple[str, dict[bytes, int]]:
        status = self.numbers(f"{pid}/status")
        # A main thread that has ended shows no memory, though the other threads still hold it.
        if b"RssAnon" not in status and status.get(b"Threads", 0) > 1:
            for thread in self.names(f"{pid}/task"):
                task = f"{pid}/task/{thread}"
                if b"RssAnon" in (shown := self.numbers(f"{task}/status")):
                    return task, shown
        return pid, status

    @contextmanager
    def _open(self, path: str) -> Iterator[int]:
        descriptor = os.open(path, os.O_RDONLY, dir_fd=self.descriptor)
        try:
            yield descriptor
        finally:
            os.close(descriptor)


@contextmanager
def unless_gone() -> Iterator[None]:
    """Skip the rest of a block whose process or file has gone. A shortage here is still raised."""
    try:
        yield
    except OSError as error:
        if error.errno in OUT_OF_RESOURCES:
            raise
