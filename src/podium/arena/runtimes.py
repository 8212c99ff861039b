"""Building a runtime: a copy of packages that are installed here, with all that they need."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib import metadata
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name
from platformdirs import user_data_path

from podium.arena.artifacts.dependencies import LIBRARIES, RUNTIME_RECORD, python_version
from podium.arena.artifacts.settings import PIPELINE_RUNTIME
from podium.arena.sandbox.interpreter import cpp_library
from podium.errors import HostError
from podium.files import InputError, Problems, quote
from podium.files.atomic import building_folder
from podium.files.folders import check_output_folder

PIPELINE_PACKAGES = ("transformers", "torch", "pillow")

# A runtime is read-only, so what is not compiled now is compiled again at every start.
_IMPORT_ALL = """
import contextlib, importlib, sys
for name in sys.argv[1:]:
    with contextlib.suppress(Exception):
        importlib.import_module(name)
"""
_LAZY_MODULES = {"transformers": ("transformers.pipelines", "transformers.modeling_utils")}


def runtime_folder(name: str = PIPELINE_RUNTIME) -> Path:
    """Where the command line keeps the runtime of this name."""
    return user_data_path("podium") / "runtimes" / name


def build_runtime(
    folder: Path, packages: Sequence[str], progress: Callable[[int, int], None]
) -> dict[str, str]:
    """Build it beside `folder` and then put it in place. Returns each package's version."""
    cause = "is neither empty nor a runtime; choose another folder"
    check_output_folder(folder, RUNTIME_RECORD, cause)
    needed = _with_dependencies(packages)
    files = [pair for distribution in needed.values() for pair in _files(distribution)]
    versions = {name: needed[name].version for name in sorted(needed)}
    with building_folder(folder, replace=True) as draft:
        for done, (source, place) in enumerate(files, 1):
            (draft / place).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(source, draft / place)
            progress(done, len(files))
        if any(place.suffix == ".so" for _, place in files) and (library := cpp_library()):
            (draft / LIBRARIES).mkdir()
            shutil.copy(library, draft / LIBRARIES / library.name)
        _precompile(draft, [needed[canonicalize_name(Requirement(text).name)] for text in packages])
        record = {"python": python_version(), "packages": versions}
        (draft / RUNTIME_RECORD).write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")
    return versions


def _with_dependencies(packages: Sequence[str]) -> dict[str, metadata.Distribution]:
    found: dict[str, metadata.Distribution] = {}
    followed: set[tuple[str, str]] = set()
    with Problems() as problems:
        waiting = list(_requirements(packages, problems))
        while waiting:
            wanted = waiting.pop()
            name = canonicalize_name(wanted.name)
            try:
                distribution = found[name] = found.get(name) or metadata.distribution(name)
            except metadata.PackageNotFoundError:
                problems.add(f"{name} is not installed beside Podium; run: pip install {name}")
                continue
            for extra in {"", *wanted.extras}:
                if (name, extra) not in followed:
                    followed.add((name, extra))
                    needs = map(Requirement, distribution.requires or ())
                    waiting += [
                        n for n in needs if not n.marker or n.marker.evaluate({"extra": extra})
                    ]
    return found


def _requirements(packages: Iterable[str], problems: Problems) -> Iterator[Requirement]:
    for text in packages:
        try:
            wanted = Requirement(text)
        except InvalidRequirement:
            problems.add(f"{quote(text)} is not the name of a package")
            continue
        if wanted.specifier or wanted.url:
            problems.add(f"give {wanted.name} with no version: the installed one is copied")
        yield wanted


def _files(distribution: metadata.Distribution) -> Iterator[tuple[Path, Path]]:
    origin = json.loads(distribution.read_text("direct_url.json") or "{}")
    if distribution.files is None or origin.get("dir_info", {}).get("editable"):
        raise InputError(f"{distribution.name} cannot be copied; install it with pip, without -e")
    for file in distribution.files:
        source, place = Path(str(file.locate())), Path(file)
        # Scripts lie outside the packages' folder, and name an interpreter that will not be there.
        outside = place.is_absolute() or ".." in place.parts
        if not outside and "__pycache__" not in place.parts and source.is_file():
            yield source, place


def _precompile(runtime: Path, distributions: Iterable[metadata.Distribution]) -> None:
    tops = {
        file.parts[0].removesuffix(".py")
        for distribution in distributions
        for file in distribution.files or ()
        if file.parts[1:] == ("__init__.py",) or (len(file.parts) == 1 and file.suffix == ".py")
    }
    modules = [name for top in sorted(tops) for name in (top, *_LAZY_MODULES.get(top, ()))]
    command = [sys.executable, "-S", "-P", "-c", _IMPORT_ALL, *modules]
    environment = {k: v for k, v in os.environ.items() if not k.startswith("PYTHON")}
    done = subprocess.run(
        command, env=environment | {"PYTHONPATH": str(runtime)}, capture_output=True
    )
    if done.returncode:
        raise HostError(f"the copied packages crash Python, with status {done.returncode}")
