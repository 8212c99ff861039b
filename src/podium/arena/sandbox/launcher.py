"""Starting an entry's process: the interface, and the launcher that uses no sandbox."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Protocol

from podium.arena.artifacts.dependencies import PACKAGES
from podium.arena.limits import Limits
from podium.arena.sandbox.control import Control
from podium.arena.sandbox.mounts import Mounts, write_hub_cache
from podium.arena.sandbox.watchdog import Watchdog

PROGRAMS = Path(__file__).parent.parent / "guest"
ARENA_ENFORCES = {"time": "deadlines", "output": "counted as it is read"}
# A reply arrives without a flush, and the order of a set is the same in every run.
PYTHON_ENVIRONMENT = {
    "PYTHONUNBUFFERED": "1",
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONDONTWRITEBYTECODE": "1",
}


class Launcher(Protocol):
    """Starts an entry. `pictures` and `programs` are folders as the entry sees them.

    `disk` is a folder on the host's disk if the entry writes there. `image` tells boot.py which
    container image to enter, if any.
    """

    sandboxed: bool
    limits: Limits
    pictures: Path
    programs: Path
    environment: Mapping[str, str]
    rlimits: Mapping[str, int]
    enforcement: Mapping[str, str]
    disk: Path | None
    image: Mapping[str, str] | None

    def spawn(self, descriptors: Sequence[int], stderr: int) -> subprocess.Popen[bytes]:
        """Start boot.py, handing it the descriptors, of which the first is its control socket."""

    def watch(self, pid: int) -> Watchdog | None: ...

    def prepare(self, control: Control) -> list[int]:
        """Have boot.py finish the sandbox. Returns the descriptors that the watchdog answers."""


class Unsandboxed:
    """No sandbox: the entry has the user's files, network and packages."""

    sandboxed = False
    programs = PROGRAMS
    image: Mapping[str, str] | None = None

    def __init__(self, mounts: Mounts, limits: Limits) -> None:
        self.limits = limits
        self.pictures = mounts.pictures
        self.rlimits: Mapping[str, int] = {}
        self.enforcement: Mapping[str, str] = ARENA_ENFORCES
        self.disk: Path | None = mounts.workspace
        self._folder = mounts.artifact
        models = mounts.workspace / "models"
        for model in mounts.base_models:
            (models / model.name).parent.mkdir(parents=True, exist_ok=True)
            (models / model.name).symlink_to(model.folder)
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
        added = {**PYTHON_ENVIRONMENT, "PATH": path}
        packages = [mounts.artifact / PACKAGES, mounts.runtime and mounts.runtime.folder]
        if found := [str(folder) for folder in packages if folder and folder.is_dir()]:
            added["PYTHONPATH"] = os.pathsep.join(found)
        if mounts.base_models:
            hub = write_hub_cache(mounts, models)
            added |= {"PODIUM_BASE_MODELS": str(models), "HF_HUB_CACHE": str(hub)}
        self.environment: Mapping[str, str] = added

    def spawn(self, descriptors: Sequence[int], stderr: int) -> subprocess.Popen[bytes]:
        boot = [sys.executable, "-I", "-S", str(PROGRAMS / "boot.py"), str(descriptors[0])]
        return popen(boot, descriptors, stderr, os.environ, self._folder)

    def watch(self, pid: int) -> None:
        return None

    def prepare(self, control: Control) -> list[int]:
        return []


def popen(
    command: Sequence[str],
    descriptors: Sequence[int],
    stderr: int,
    environment: Mapping[str, str],
    folder: Path,
) -> subprocess.Popen[bytes]:
    """In a session of its own, so that a Ctrl-C meant for Podium cannot look like a crash."""
    return subprocess.Popen(
        command,
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=stderr,
        pass_fds=descriptors,
        env=environment,
        cwd=folder,
        start_new_session=True,
    )
