"""Holding a sandbox to its limits on memory and processes, and ending it."""

import os
import signal
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from podium.arena.failures import CallError, Cause
from podium.arena.limits import Limits
from podium.arena.sandbox.cgroup import Cgroup
from podium.arena.sandbox.memory import Memory
from podium.arena.sandbox.procfs import Procfs

_ENDING_SECONDS = 30


class Watchdog:
    """Made while the sandbox's first program, `pid`, still waits for its command."""

    def __init__(self, pid: int, limits: Limits, cgroup: Cgroup | None) -> None:
        self._limits, self._cgroup = limits, cgroup
        self._lock = threading.Lock()
        with ExitStack() as held:

            def hold(folder: Path) -> int:
                held.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
                return descriptor

            if cgroup:
                held.callback(cgroup.remove)
                cgroup.admit(pid)
            process = Path(f"/proc/{pid}")
            self._init_pid = Procfs(hold(process)).numbers("status").get(b"PPid", 0)
            # An open folder of /proc stays with its process, even if the number is used again.
            self._init = Procfs(hold(Path(f"/proc/{self._init_pid}")))
            self._proc = Procfs(hold(process / "root/proc"))
            self._scratch = hold(process / "root/tmp")
            self._memory = Memory(self._proc, self._scratch)
            # Should the whole machine run out of memory, the kernel picks the entry first.
            with suppress(OSError):
                (process / "oom_score_adj").write_text("1000")
            self._held: ExitStack | None = held.pop_all()

    def breach(self) -> CallError | None:
        """The limit that the sandbox is over right now, if any."""
        with self._lock:
            if self._held is None:
                return None
            pids = self._proc.pids()
            most = self._limits.processes + 1  # bubblewrap's own, which reaps orphans
            if len(pids) > most:
                return self._too_many()
            tasks = self._proc.tasks(pids)
            if sum(status.get(b"Threads", 0) for status in tasks.values()) > most:
                return self._too_many()
            over = self._memory.exceeds(self._limits.memory_bytes, tasks)
            return self._too_large() if over else None

    def answer(self, notifications: int) -> None:
        """Count the memory that a call is about to make, and let it go on."""
        with self._lock:
            self._memory.shared.answer(notifications)

    def cpu_seconds(self) -> float | None:
        with self._lock:
            if self._held is None:
                return None
            rows = (_stat_fields(self._proc.read(f"{pid}/stat")) for pid in self._proc.pids())
            ticks = sum(int(field) for row in rows for field in row[11:15])
            return ticks / os.sysconf("SC_CLK_TCK")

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
                if self._init_lives():
                    os.kill(self._init_pid, signal.SIGKILL)
                deadline = time.monotonic() + _ENDING_SECONDS
                while self._init_lives() and time.monotonic() < deadline:
                    time.sleep(0.001)

    def _init_lives(self) -> bool:
        """The kernel ends a namespace's first process only after all the others."""
        return _stat_fields(self._init.read("stat"))[:1] not in ([], [b"Z"], [b"X"])

    def _too_many(self) -> CallError:
        limit = self._limits.processes
        return CallError(Cause.PROCESSES, f"it ran over {limit:,} processes and threads")

    def _too_large(self) -> CallError:
        return CallError(
            Cause.MEMORY, f"it used over {self._limits.memory_bytes:,} bytes of memory"
        )


def _stat_fields(stat: bytes) -> list[bytes]:
    """Those after the program's name, which may hold spaces and brackets."""
    return stat.rpartition(b")")[2].split()
