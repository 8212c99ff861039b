"""Counting what a sandbox uses, through its own /proc, where none of its processes can hide."""

import os
import re
import select
import signal
import threading
from contextlib import ExitStack, suppress
from pathlib import Path

from podium.arena.failures import OUT_OF_RESOURCES, CallError, Cause
from podium.arena.limits import Limits
from podium.arena.sandbox.cgroup import Cgroup

_RESIDENT = re.compile(rb"^(?:RssAnon|RssShmem|VmSwap|VmPTE):\s*(\d+) kB", re.MULTILINE)
_PROPORTIONAL = re.compile(rb"^(?:Pss_Anon|Pss_Shmem|SwapPss):\s*(\d+) kB", re.MULTILINE)
_THREADS = re.compile(rb"^Threads:\s*(\d+)", re.MULTILINE)
_PARENT = re.compile(r"^PPid:\s*(\d+)", re.MULTILINE)
# An empty file takes none of the scratch folder's bytes, and about this much of the kernel's.
_BYTES_PER_FILE = 1_000


class Watchdog:
    """Made while the sandbox's first program, `pid`, still waits for its command."""

    def __init__(self, pid: int, limits: Limits, cgroup: Cgroup | None) -> None:
        self._limits, self._cgroup = limits, cgroup
        self._lock = threading.Lock()
        with ExitStack() as held:

            def hold(descriptor: int) -> int:
                held.callback(os.close, descriptor)
                return descriptor

            if cgroup:
                held.callback(cgroup.remove)
                cgroup.admit(pid)
            process = Path(f"/proc/{pid}")
            [init] = _PARENT.findall((process / "status").read_text())
            self._init = hold(os.pidfd_open(int(init)))
            self._proc = hold(os.open(process / "root/proc", os.O_RDONLY))
            self._scratch = hold(os.open(process / "root/tmp", os.O_RDONLY))
            # Should the whole machine run out of memory, the kernel picks the entry first.
            with suppress(OSError):
                (process / "oom_score_adj").write_text("1000")
            self._held: ExitStack | None = held.pop_all()

    def breach(self) -> CallError | None:
        """The limit that the sandbox is over right now, if any."""
        with self._lock:
            if self._held is None:
                return None
            names = os.listdir(self._proc)  # noqa: PTH208 (a descriptor, not a path)
            pids = [name for name in names if name.isdigit()]
            most = self._limits.processes + 1  # bubblewrap's own, which reaps orphans
            if len(pids) > most:
                return self._too_many()
            statuses = dict(map(self._status, pids))
            threads = sum(_total(_THREADS, status) for status in statuses.values())
            if threads > most:
                return self._too_many()
            return self._too_large() if self._over_memory(statuses) else None

    def cpu_seconds(self) -> float | None:
        with self._lock:
            if self._held is None:
                return None
            pids = filter(str.isdigit, os.listdir(self._proc))  # noqa: PTH208
            rows = (self._read(f"{pid}/stat").rpartition(b")")[2].split() for pid in pids)
            return sum(int(ticks) for row in rows for ticks in row[11:15]) / os.sysconf(
                "SC_CLK_TCK"
            )

    def cause_of_death(self) -> CallError | None:
        """The limit that a sandbox ran into before it ended by itself, if any."""
        if self._cgroup and self._cgroup.ran_out_of_memory():
            return self._too_large()
        if os.fstatvfs(self._scratch).f_bavail == 0:
            limit = self._limits.scratch_bytes
            return CallError(Cause.SCRATCH, f"it filled its scratch folder of {limit:,} bytes")
        return None

    def close(self) -> None:
        """End every process in the sandbox, and wait until they are gone."""
        with self._lock:
            if self._held is None:
                return
            with self._held, suppress(ProcessLookupError):
                self._held = None
                signal.pidfd_send_signal(self._init, signal.SIGKILL)
                ended = select.poll()
                ended.register(self._init, select.POLLIN)
                ended.poll(30_000)

    def _over_memory(self, statuses: dict[str, bytes]) -> bool:
        scratch = os.fstatvfs(self._scratch)
        room = self._limits.memory_bytes - (scratch.f_files - scratch.f_ffree) * _BYTES_PER_FILE
        resident = {task: _total(_RESIDENT, status) for task, status in statuses.items()}
        if sum(resident.values()) * 1024 <= room:
            return False
        # Forked workers share their pages. Counting each page once is slow, so it comes second.
        shares = (
            _total(_PROPORTIONAL, self._read(f"{task}/smaps_rollup"))
            or _total(_RESIDENT, self._read(f"{task}/status"))
            for task in resident
        )
        return sum(shares) * 1024 > room

    def _status(self, pid: str) -> tuple[str, bytes]:
        """A task of the process that shows its memory: the main thread does not, once it ends."""
        status = self._read(f"{pid}/status")
        if b"\nRssAnon:" not in status and _total(_THREADS, status) > 1:
            with suppress(OSError):
                for thread in Path(f"/proc/self/fd/{self._proc}/{pid}/task").iterdir():
                    task = f"{pid}/task/{thread.name}"
                    if b"\nRssAnon:" in (shown := self._read(f"{task}/status")):
                        return task, shown
        return pid, status

    def _read(self, path: str) -> bytes:
        try:
            descriptor = os.open(path, os.O_RDONLY, dir_fd=self._proc)
            try:
                return os.read(descriptor, 1 << 14)
            finally:
                os.close(descriptor)
        except OSError as error:
            if error.errno in OUT_OF_RESOURCES:
                raise
            return b""

    def _too_many(self) -> CallError:
        limit = self._limits.processes
        return CallError(Cause.PROCESSES, f"it ran over {limit:,} processes and threads")

    def _too_large(self) -> CallError:
        return CallError(
            Cause.MEMORY, f"it used over {self._limits.memory_bytes:,} bytes of memory"
        )


def _total(pattern: re.Pattern[bytes], text: bytes) -> int:
    return sum(map(int, pattern.findall(text)))
