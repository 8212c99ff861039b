"""Adding up a sandbox's memory: its processes' own, what they share, and the kernel's for them.

Every other way to keep memory is closed in `seccomp.py`.
"""

import os
import re
import stat
import time
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from podium.arena.sandbox.procfs import Procfs, unless_gone
from podium.arena.sandbox.shared_memory import SharedMemory

_PAGE = os.sysconf("SC_PAGESIZE")
# About what the kernel takes for each of these. A pipe or a queue counts as if it were full.
_FILE_BYTES = 1_000
_MAPPING_BYTES = 250
_WATCH_OR_LOCK_BYTES = 250
_PIPE_BYTES = 17 * _PAGE
_INOTIFY_QUEUE_BYTES = 8_000_000

# Listing a process's files is slow, so it is done now and then, and never holds up other checks.
_SURVEY_EVERY_SECONDS, _SURVEY_FOR_SECONDS = 0.5, 0.05
_SOCKETS = re.compile(rb"sockets: used (\d+)\s+TCP: .* mem (\d+)")
_TCP_QUEUES = re.compile(rb"^ *\d+: \S+ \S+ \w\w (\w{8}):(\w{8}) ", re.MULTILINE)

_Tasks = Mapping[str, Mapping[bytes, int]]


class _Survey(NamedTuple):
    """The kernel's memory for one process. Pipes are apart, since processes share them."""

    taken: float
    table_size: int
    own_bytes: int
    pipes: frozenset[tuple[int, int]]


class Memory:
    def __init__(self, proc: Procfs, scratch: int) -> None:
        self._proc, self._scratch = proc, scratch
        self.shared = SharedMemory(proc, scratch)
        self._surveys: dict[str, _Survey] = {}
        self._socket_bytes = _socket_bytes()

    def exceeds(self, limit: int, tasks: _Tasks) -> bool:
        # The sandbox's first process is bubblewrap's, and is in its network namespace.
        found = _SOCKETS.search(self._proc.read("1/net/sockstat"))
        sockets, machine_tcp_pages = map(int, found.groups()) if found else (0, 0)
        room = limit - self._scratch_bytes() - self._kernel_bytes(tasks)
        room -= sockets * self._socket_bytes + _bytes(tasks, b"VmPTE")
        resident = _bytes(tasks, b"RssAnon", b"VmSwap")
        if resident + self.shared.at_most() + machine_tcp_pages * _PAGE <= room:
            return False
        # Those were bounds. The exact figures are slow, so they come second.
        room -= self.shared.bytes_held() + self._tcp_bytes()
        return resident > room and sum(map(self._proportional_bytes, tasks)) > room

    def _scratch_bytes(self) -> int:
        """The scratch folder is in memory. Its figures include deleted files that are open."""
        usage = os.fstatvfs(self._scratch)
        files = usage.f_files - usage.f_ffree
        return (usage.f_blocks - usage.f_bfree) * usage.f_frsize + files * _FILE_BYTES

    def _proportional_bytes(self, task: str) -> int:
        """A process's private memory, in which a page that forked workers share counts once."""
        shares = {task: self._proc.numbers(f"{task}/smaps_rollup")}
        return _bytes(shares, b"Pss_Anon", b"SwapPss") or _bytes(
            {task: self._proc.numbers(f"{task}/status")}, b"RssAnon", b"VmSwap"
        )

    def _tcp_bytes(self) -> int:
        """TCP grows its own buffers, so what waits in them is counted too."""
        tables = self._proc.read("1/net/tcp") + self._proc.read("1/net/tcp6")
        return sum(int(size, 16) for queues in _TCP_QUEUES.findall(tables) for size in queues)

    def _kernel_bytes(self, tasks: _Tasks) -> int:
        now, never = time.monotonic(), _Survey(0, 0, 0, frozenset())
        surveys = self._surveys = {task: self._surveys.get(task, never) for task in tasks}
        for task in sorted(tasks, key=lambda task: surveys[task].taken):
            table_size = tasks[task].get(b"FDSize", 0)
            stale = now - surveys[task].taken > _SURVEY_EVERY_SECONDS
            if stale or table_size != surveys[task].table_size:
                surveys[task] = self._survey(task, table_size)
                if time.monotonic() - now > _SURVEY_FOR_SECONDS:
                    break
        pipes = frozenset().union(*(survey.pipes for survey in surveys.values()))
        return len(pipes) * _PIPE_BYTES + sum(survey.own_bytes for survey in surveys.values())

    def _survey(self, task: str, table_size: int) -> _Survey:
        own = self._proc.read(f"{task}/maps").count(b"\n") * _MAPPING_BYTES
        pipes, proc = set(), self._proc.descriptor
        names = self._proc.names(f"{task}/fd")
        if not names and own and not os.access(f"{task}/fd", os.R_OK, dir_fd=proc):
            # It has hidden its files from its owner, so each could be a pipe.
            own += table_size * _PIPE_BYTES
        for name in names:
            with unless_gone():
                status = os.stat(link := f"{task}/fd/{name}", dir_fd=proc)
                if stat.S_ISFIFO(status.st_mode):
                    pipes.add((status.st_dev, status.st_ino))
                    continue
                own += self._proc.read(f"{task}/fdinfo/{name}").count(b"\n") * _WATCH_OR_LOCK_BYTES
                if os.readlink(link, dir_fd=proc) == "anon_inode:inotify":
                    own += _INOTIFY_QUEUE_BYTES
        return _Survey(time.monotonic(), table_size, own, frozenset(pipes))


def _bytes(tasks: _Tasks, *fields: bytes) -> int:
    return 1024 * sum(numbers.get(field, 0) for numbers in tasks.values() for field in fields)


def _socket_bytes() -> int:
    """The most that a socket holds: a buffer that is all but full takes one more message."""
    files = (Path("/proc/sys/net/core", name) for name in ("wmem_default", "rmem_default"))
    return 2 * max((int(file.read_text()) for file in files if file.exists()), default=212_992)
