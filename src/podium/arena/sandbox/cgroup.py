"""Limits that the kernel enforces itself, where Podium may make a control group."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

from podium.arena.failures import host_faults
from podium.arena.limits import Limits
from podium.arena.workspace import PREFIX, old_folders
from podium.errors import HostError

SETTING = "PODIUM_CGROUP"
# The kernel's cap lies a little above the limit, so that the watchdog sees a breach and names it.
SPARE_PROCESSES = 8

_ROOT = Path("/sys/fs/cgroup")


class Cgroup:
    """One sandbox's control group. `enforces` names the limits that it holds."""

    def __init__(self, parent: Path, limits: Limits) -> None:
        for stale in old_folders(parent):
            with suppress(OSError):
                stale.rmdir()
        self.folder = Path(tempfile.mkdtemp(prefix=PREFIX, dir=parent))
        self.enforces: set[str] = set()
        caps = (
            ("processes", "pids.max", limits.processes + SPARE_PROCESSES),
            ("memory", "memory.max", limits.memory_bytes),
            ("swap", "memory.swap.max", 0),
        )
        for limit, file, value in caps:
            if (self.folder / file).exists():
                (self.folder / file).write_text(str(value))
                self.enforces.add(limit)

    def admit(self, pid: int) -> None:
        (self.folder / "cgroup.procs").write_text(str(pid))

    def ran_out_of_memory(self) -> bool:
        if "memory" not in self.enforces:
            return False
        events = (self.folder / "memory.events").read_text().splitlines()
        counts = dict(map(str.split, events))
        # `oom` says that it reached its own limit. `oom_kill` counts the machine's kills too.
        return all(counts.get(event, "0") != "0" for event in ("oom", "oom_kill"))

    def remove(self) -> None:
        with suppress(OSError):
            self.folder.rmdir()


def make_cgroup(limits: Limits) -> Cgroup | None:
    """A group under the one that PODIUM_CGROUP names, or else under Podium's own, if it can."""
    if named := os.environ.get(SETTING):
        with host_faults(f"make a control group under {SETTING}"):
            group = Cgroup(Path(named), limits)
        if not group.enforces:
            group.remove()
            raise HostError(f"{SETTING}: {named} gives its groups no pids or memory controller")
        return group
    with suppress(OSError):
        if parent := _own_group():
            return Cgroup(parent, limits)
    return None


def _own_group() -> Path | None:
    for line in Path("/proc/self/cgroup").read_text().splitlines():
        _, controllers, path = line.split(":", 2)
        if controllers == "pids":
            return _ROOT / "pids" / path.lstrip("/")
        handed_down = _ROOT / path.lstrip("/") / "cgroup.subtree_control"
        if not controllers and handed_down.exists() and "pids" in handed_down.read_text():
            return handed_down.parent
    return None
