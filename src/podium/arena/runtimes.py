"""Building a runtime: a folder of packages, with the shared libraries that they need."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from platformdirs import user_data_path

from podium.arena.artifacts.dependencies import RUNTIME_RECORD, python_version
from podium.arena.artifacts.settings import PIPELINE_RUNTIME
from podium.arena.packages.copying import copy_packages
from podium.arena.packages.installing import Installer, distributions_in, versions_in
from podium.arena.packages.libraries import add_shared_libraries
from podium.errors import HostError
from podium.files.atomic import building_folder
from podium.files.folders import check_output_folder

PIPELINE_PACKAGES = (
    "transformers>=4.57,<5",
    "torch",
    "torchvision",
    "pillow",
    "accelerate",
    "sentencepiece",
    "protobuf",  # transformers needs it to read a SentencePiece model.
    "einops",
    "timm",
    "datasets",
    "json-repair",
    "loguru",
)
"""What the QANTA organisers run pipelines on."""

_GPU_PACKAGES = ("bitsandbytes",)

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


def install_pipeline_runtime(folder: Path, installer: Installer) -> None:
    """Install the organisers' runtime afresh."""
    packages = PIPELINE_PACKAGES + _GPU_PACKAGES * installer.gpu
    with _building(folder, packages) as draft, TemporaryDirectory() as scratch:
        (requirements := Path(scratch, "requirements.txt")).write_text("\n".join(packages), "utf-8")
        installer.install(requirements, draft, wheels_only=True)


def install_runtime(folder: Path, requirements: Path, installer: Installer) -> None:
    """Install a requirements file afresh."""
    with _building(folder) as draft:
        installer.install(requirements, draft, wheels_only=True)


def copy_runtime(
    folder: Path, packages: Sequence[str], progress: Callable[[int, int], None]
) -> None:
    """Copy packages that are installed beside Podium, which needs no network."""
    with _building(folder, packages) as draft:
        copy_packages(packages, draft, progress)


@contextmanager
def _building(folder: Path, packages: Sequence[str] = ()) -> Iterator[Path]:
    """Yield a folder for the packages. It is then finished and put in place."""
    cause = "is neither empty nor a runtime; choose another folder"
    check_output_folder(folder, RUNTIME_RECORD, cause)
    with building_folder(folder, replace=True) as draft:
        yield draft
        add_shared_libraries(draft)
        held = distributions_in(draft)
        asked = {canonicalize_name(Requirement(text).name) for text in packages} or held
        _precompile(draft, [found for name, found in held.items() if name in asked])
        record = {"python": python_version(), "packages": versions_in(draft)}
        (draft / RUNTIME_RECORD).write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")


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
        raise HostError(f"the runtime's packages crash Python, with status {done.returncode}")
