"""Counting anonymous shared memory, which can stay allocated while no process shows it.

Its pages leave a process's resident set on `madvise`, a partial `munmap` or a fork, and live on
for as long as any part of the block is mapped anywhere. /proc names the block but not its length.
So seccomp stops each call that makes one, and the length is noted before the call goes on.
"""

import fcntl
import os
import re
import struct
import time
from contextlib import suppress
from typing import NamedTuple

from podium.arena.sandbox.procfs import Procfs
from podium.arena.sandbox.seccomp import call_number

# From linux/seccomp.h.
_RECEIVE, _SEND, _ADD_DESCRIPTOR = 0xC0502100, 0xC0182101, 0x40182103
_NOTIFICATION = struct.Struct("=QIIiIQ6Q")
_RESPONSE, _DESCRIPTOR = struct.Struct("=QqiI"), struct.Struct("=QIIII")
_CONTINUE, _MFD_CLOEXEC = 1, 1

_MAPPING = re.compile(
    rb"^(\w+)-(\w+) ...s (\w+) \S+ (\d+) +(?:/dev/zero \(deleted\)|\[anon_shmem:)", re.MULTILINE
)
_PAGE = os.sysconf("SC_PAGESIZE")
# A request that has shown no block by now made none, or its block is gone. A block is remembered
# as long, since one look can miss a process that is forking.
_SETTLE_SECONDS = 1.0


class _Request(NamedTuple):
    length: int
    thread: int
    made: float


class SharedMemory:
    """The blocks that a sandbox has mapped, by inode. Its `scratch` folder is a descriptor."""

    def __init__(self, proc: Procfs, scratch: int) -> None:
        self._proc, self._scratch = proc, scratch
        self._unmatched: list[_Request] = []
        self._lengths: dict[int, int] = {}
        self._last_seen: dict[int, float] = {}
        self._longest = 0
        self._mapped = 0

    def answer(self, notifications: int) -> None:
        """Take one call that seccomp has stopped, and let it go on."""
        # Each ioctl fails with ENOENT if a signal has ended the call in the meantime.
        with suppress(FileNotFoundError, InterruptedError):
            received = fcntl.ioctl(notifications, _RECEIVE, bytes(_NOTIFICATION.size))
            key, thread, _, call, _, _, *arguments = _NOTIFICATION.unpack(received)
            if call == call_number("mmap"):
                self._note(_Request(-(-arguments[1] // _PAGE) * _PAGE, thread, time.monotonic()))
                response = _RESPONSE.pack(key, 0, 0, _CONTINUE)
            else:
                response = self._make_memfd(notifications, key, arguments[1])
            fcntl.ioctl(notifications, _SEND, response)

    def at_most(self) -> int:
        """A quick bound on `bytes_held`."""
        if self._unmatched:
            self._look()
        return self._mapped

    def bytes_held(self) -> int:
        """The full length of the blocks, unless the whole machine holds less shared memory."""
        if self._lengths or self._unmatched:
            self._look()
        machine = self._proc.numbers("meminfo")
        shared = machine[b"Shmem"] + machine[b"SwapTotal"] - machine[b"SwapFree"]
        return min(self._mapped, shared * 1024)

    def _note(self, request: _Request) -> None:
        # Among requests of one length it does not matter which made which block.
        if any(earlier.length != request.length for earlier in self._unmatched):
            self._look()
            # This thread's earlier calls have returned, so their blocks have been seen or are gone.
            self._unmatched = [old for old in self._unmatched if old.thread != request.thread]
        self._unmatched.append(request)
        self._longest = max(self._longest, request.length)

    def _look(self) -> None:
        """Match new blocks with requests. Where that is in doubt, a block takes the longest."""
        now, ends = time.monotonic(), self._ends()
        self._unmatched.sort()
        for inode in sorted(ends.keys() - self._lengths.keys(), key=ends.__getitem__, reverse=True):
            fits = self._unmatched and self._unmatched[-1].length >= ends[inode]
            self._lengths[inode] = self._unmatched.pop().length if fits else self._longest
        self._mapped = sum(self._lengths[inode] for inode in ends)
        self._last_seen |= dict.fromkeys(ends, now)
        self._unmatched = [old for old in self._unmatched if now - old.made < _SETTLE_SECONDS]
        for inode, seen in list(self._last_seen.items()):
            if now - seen > _SETTLE_SECONDS:
                del self._lengths[inode], self._last_seen[inode]

    def _ends(self) -> dict[int, int]:
        """How far into each block the mappings reach."""
        ends: dict[int, int] = {}
        for task in self._proc.tasks(self._proc.pids()):
            for start, end, offset, inode in _MAPPING.findall(self._proc.read(f"{task}/maps")):
                reach = int(offset, 16) + int(end, 16) - int(start, 16)
                ends[int(inode)] = max(ends.get(int(inode), 0), reach)
        return ends

    def _make_memfd(self, notifications: int, key: int, flags: int) -> bytes:
        """Give the caller a nameless file of the scratch folder, which is counted."""
        try:
            file = os.open(".", os.O_TMPFILE | os.O_RDWR, 0o600, dir_fd=self._scratch)
            try:
                order = _DESCRIPTOR.pack(key, 0, file, 0, os.O_CLOEXEC * (flags & _MFD_CLOEXEC))
                number = fcntl.ioctl(notifications, _ADD_DESCRIPTOR, bytearray(order))
            finally:
                os.close(file)
        except OSError as error:
            return _RESPONSE.pack(key, 0, -(error.errno or 0), 0)
        return _RESPONSE.pack(key, number, 0, 0)
