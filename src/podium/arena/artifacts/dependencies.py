"""The runtimes and base models that entries name, measured as they will be mounted."""

import json
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from podium.arena.artifacts.members import Member, folder_members
from podium.arena.artifacts.settings import PIPELINE_RUNTIME, ArtifactSettings
from podium.arena.sandbox.interpreter import cpp_library
from podium.errors import HostError
from podium.files import InputError
from podium.quizbowl.rules import Rules

LIBRARIES = "_libs"
"""The folder, in an artifact or a runtime, where the sandbox looks for shared libraries."""

PACKAGES = "_packages"
"""The folder, in an artifact, where Python finds the packages that it brings."""

RUNTIME_RECORD = "runtime.json"


@dataclass(frozen=True)
class Dependency:
    """A runtime or a base model. `mounts` maps each path inside it to its source on the host."""

    name: str
    folder: Path
    size_bytes: int
    mounts: Mapping[str, Path] = field(repr=False)


def measure_base_model(name: str, folder: Path) -> Dependency:
    members = _members(f"base model {name}", folder)
    folder = folder.resolve()
    if not any(member.leads_outside for member in members):
        return Dependency(name, folder, _size(members), {"": folder})
    # A snapshot in Hugging Face's cache is all links, to files that lie elsewhere.
    files = {m.path: (folder / m.path).resolve() for m in members if (folder / m.path).is_file()}
    followed = [Member(path, "file", source.stat().st_size) for path, source in files.items()]
    return Dependency(name, folder, _size(followed), files)


def measure_runtime(name: str, folder: Path) -> Dependency:
    """A folder of packages, or a virtual environment, of which only the packages are used."""
    packages = folder / f"lib/python{python_version()}/site-packages"
    folder = packages if packages.is_dir() else folder
    members = _members(f"runtime {name}", folder)
    if (built_for := _built_for(folder)) not in (None, python_version()):
        raise HostError(
            f"the runtime {name} was built for Python {built_for}, and this is "
            f"{python_version()}; build it again with `podium quizbowl runtime {folder}`"
        )
    mounts = {"": folder.resolve()}
    compiled = any(member.path.endswith(".so") for member in members)
    if compiled and not (folder / LIBRARIES).is_dir() and (library := cpp_library()):
        # Wheels take the C++ library for granted. Python does not need it, so it is not free.
        mounts[f"../usr/lib/{library.name}"] = library.resolve()
        members.append(Member(f"{LIBRARIES}/{library.name}", "file", library.stat().st_size))
    return Dependency(name, folder.resolve(), _size(members), mounts)


def counted_runtime_bytes(
    settings: ArtifactSettings, runtime: Dependency | None, rules: Rules
) -> int:
    """The organiser's transformers runtime has a fixed price. Any other counts as measured.

    `podium quizbowl runtime` gives that name to whatever it builds unless it is told a folder, so
    the name is not enough: the entry must be a pipeline, or the runtime must hold transformers.
    """
    if settings.runtime == PIPELINE_RUNTIME and (
        runtime is None
        or settings.protocol == "pipeline"
        or (runtime.folder / "transformers").is_dir()
    ):
        return rules.transformers_runtime_bytes
    return runtime.size_bytes if runtime else 0


def python_version() -> str:
    return f"{sys.version_info.major}.{sys.version_info.minor}"


def _built_for(runtime: Path) -> object:
    try:
        return json.loads((runtime / RUNTIME_RECORD).read_bytes())["python"]
    except (OSError, ValueError, LookupError, TypeError):
        return None


def _members(what: str, folder: Path) -> list[Member]:
    try:
        return folder_members(folder)
    except InputError as error:
        raise HostError(f"the {what} is unusable: {error}") from None


def _size(members: list[Member]) -> int:
    return sum(member.counted_bytes for member in members)
