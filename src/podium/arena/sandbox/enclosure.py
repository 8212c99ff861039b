"""What an entry is given wherever it runs, and the way to run it with no sandbox."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from podium.arena.artifacts.store import Stored
from podium.arena.limits import Limits
from podium.arena.sandbox.watchdog import Watchdog

PROGRAMS = Path(__file__).parent.parent / "inside"
OWN_MEANS = {"time": "deadlines", "output": "counted as it is read"}

_HUB_REVISION = "0" * 40


@dataclass(frozen=True)
class Belongings:
    """The host's folders that an entry may see, and a private `workspace` that it may not."""

    artifact: Path
    pictures: Path
    workspace: Path
    runtime: Stored | None = None
    base_models: tuple[Stored, ...] = ()


class Enclosure(Protocol):
    """Where an entry runs. `pictures` and `programs` are folders as the entry sees them."""

    sealed: bool
    limits: Limits
    pictures: Path
    programs: Path
    environment: Mapping[str, str]
    rlimits: Mapping[str, int]
    means: Mapping[str, str]

    def spawn(self, descriptors: Sequence[int], stderr: int) -> subprocess.Popen[bytes]:
        """Start boot.py, handing it the descriptors, of which the first is its control socket."""

    def watch(self, pid: int) -> Watchdog | None: ...


class Unsealed:
    """No sandbox: the entry has the user's files, network and packages."""

    sealed = False
    programs = PROGRAMS

    def __init__(self, belongings: Belongings, limits: Limits) -> None:
        self.limits = limits
        self.pictures = belongings.pictures
        self.rlimits: Mapping[str, int] = {}
        self.means: Mapping[str, str] = OWN_MEANS
        self._folder = belongings.artifact
        models = belongings.workspace / "models"
        for model in belongings.base_models:
            (models / model.name).parent.mkdir(parents=True, exist_ok=True)
            (models / model.name).symlink_to(model.folder)
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
        added = {**python_settings(), "PATH": path}
        if belongings.runtime:
            added["PYTHONPATH"] = str(belongings.runtime.folder)
        if belongings.base_models:
            hub = write_hub_cache(belongings, models)
            added |= {"PODIUM_BASE_MODELS": str(models), "HF_HUB_CACHE": str(hub)}
        self.environment: Mapping[str, str] = added

    def spawn(self, descriptors: Sequence[int], stderr: int) -> subprocess.Popen[bytes]:
        boot = [sys.executable, "-I", "-S", str(PROGRAMS / "boot.py"), str(descriptors[0])]
        return start(boot, descriptors, stderr, os.environ, self._folder)

    def watch(self, pid: int) -> None:
        return None


def start(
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


def python_settings() -> dict[str, str]:
    """A reply arrives without a flush, and the order of a set is the same in every run."""
    return {
        "PYTHONUNBUFFERED": "1",
        "PYTHONUTF8": "1",
        "PYTHONHASHSEED": "0",
        "PYTHONDONTWRITEBYTECODE": "1",
    }


def write_hub_cache(belongings: Belongings, models: Path) -> Path:
    """Lay out a Hugging Face cache in which `from_pretrained(name)` finds each base model."""
    hub = belongings.workspace / "hub"
    hub.mkdir()
    for model in belongings.base_models:
        repository = hub / "--".join(["models", *model.name.split("/")])
        (repository / "refs").mkdir(parents=True)
        (repository / "refs/main").write_text(_HUB_REVISION)
        (repository / "snapshots").mkdir()
        (repository / "snapshots" / _HUB_REVISION).symlink_to(models / model.name)
    return hub
