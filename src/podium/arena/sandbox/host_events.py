"""Telling whether this machine ended a program, by signs that no entry can make for itself.

An exit status is no such sign: an entry that wants a second try can send itself any signal.
"""

import math
import re
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from shutil import disk_usage

from podium.errors import HostError

_VMSTAT = Path("/proc/vmstat")
_OOM_KILLS = re.compile(rb"^oom_kill (\d+)", re.MULTILINE)
# A program that has lost a worker to the kernel takes a moment to fail in its turn.
_OOM_SECONDS = 2
# A supervisor signals one process after another.
_SIGNAL_SECONDS = 0.1
_FULL_BYTES = 1_000_000


class HostEvents:
    """Watches the machine for one life of a program, which writes to the disk at `disk`, if any."""

    def __init__(self, disk: Path | None) -> None:
        self._disk = disk
        self._oom_kills, self._last_oom = _oom_kills(), -math.inf
        # Whoever signals all of Podium's processes signals this idle one too. No entry can.
        self._witness = subprocess.Popen(
            ["/bin/sh", "-c", "read _"], stdin=subprocess.PIPE, env={}, start_new_session=True
        )

    def look(self) -> None:
        if (kills := _oom_kills()) != self._oom_kills:
            self._oom_kills, self._last_oom = kills, time.monotonic()

    def fault(self) -> HostError | None:
        """What the machine did to a program that has just ended within its limits, if anything."""
        self.look()
        if time.monotonic() - self._last_oom < _OOM_SECONDS:
            return HostError(
                "this machine ran out of memory while the system was within its limit; "
                "free some memory, or lower `memory_bytes` to what the machine has"
            )
        if self._disk and disk_usage(self._disk).free < _FULL_BYTES:
            return HostError(f"the disk that holds {self._disk.parent} is full")
        with suppress(subprocess.TimeoutExpired):
            return stopped_by(-self._witness.wait(_SIGNAL_SECONDS))
        return None

    def close(self) -> None:
        with self._witness:
            self._witness.kill()


def stopped_by(number: int) -> HostError:
    name = signal.strsignal(number) if number in signal.valid_signals() else number
    return HostError(f"something on this machine stopped the system with a signal ({name})")


def _oom_kills() -> list[bytes]:
    return _OOM_KILLS.findall(_VMSTAT.read_bytes()) if _VMSTAT.exists() else []
