"""The host's folders that an entry may read."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from podium.arena.artifacts.dependencies import Dependency

_HUB_REVISION = "0" * 40
GPU_LIBRARIES = "/podium-gpu"
IMAGE_MOUNT_POINTS = ("/proc", "/dev", "/sys", GPU_LIBRARIES)
"""The sandbox's own folders that a container image gets. Each must be a real folder in it."""


@dataclass(frozen=True)
class ImageConfig:
    """What a container image's command starts with."""

    environment: Mapping[str, str]
    working_folder: str


@dataclass(frozen=True)
class Mounts:
    """An entry's folders. It cannot see the `workspace`, where Podium makes the sandbox's files.

    With an `image`, the `artifact` is a root file system.
    """

    artifact: Path
    pictures: Path
    workspace: Path
    runtime: Dependency | None = None
    base_models: tuple[Dependency, ...] = ()
    image: ImageConfig | None = None


def write_hub_cache(mounts: Mounts, models: Path) -> Path:
    """Lay out a Hugging Face cache in which `from_pretrained(name)` finds each base model."""
    hub = mounts.workspace / "hub"
    hub.mkdir()
    for model in mounts.base_models:
        repository = hub / "--".join(["models", *model.name.split("/")])
        (repository / "refs").mkdir(parents=True)
        (repository / "refs/main").write_text(_HUB_REVISION)
        (repository / "snapshots").mkdir()
        (repository / "snapshots" / _HUB_REVISION).symlink_to(models / model.name)
    return hub
