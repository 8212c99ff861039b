"""Installing packages into a folder, with uv."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from packaging.utils import canonicalize_name
from uv import find_uv_bin

from podium.files import InputError, Problem

_LINES_SHOWN = 12
_PROVIDED = "PROVIDED"


@dataclass(frozen=True)
class Installer:
    """Installs from the public indexes, or else from `indexes`: URLs, and folders of wheels.

    From the public ones, torch is its CPU build unless `gpu` is set.
    """

    indexes: Sequence[str] = ()
    gpu: bool = False

    def install(
        self,
        requirements: Path,
        into: Path,
        *,
        wheels_only: bool = False,
        provided: Iterable[metadata.Distribution] = (),
    ) -> None:
        """Install a requirements file, less the `provided` packages whose versions will do."""
        options = [*self._sources(), *["--only-binary", ":all:"] * wheels_only]
        # A link into uv's cache would change with it, or lead out of the sandbox.
        options += ["--target", str(into.resolve()), "--link-mode", "copy"]
        with _as_if_installed(provided, into):
            self._uv(requirements, "install", "-r", requirements.name, *options)
        (into / ".lock").unlink(missing_ok=True)
        # Scripts name an interpreter that the sandbox does not have.
        shutil.rmtree(into / "bin", ignore_errors=True)

    def _sources(self) -> Iterator[str]:
        if not (self.indexes or self.gpu):
            yield from ("--torch-backend", "cpu")
        urls = [index for index in self.indexes if "://" in index]
        for folder in (Path(index).expanduser() for index in self.indexes if index not in urls):
            if not folder.is_dir():
                raise InputError(Problem("is neither an index's URL nor a folder", folder))
            yield from ("--find-links", str(folder.resolve()))
        for url in urls:
            yield from ("--default-index" if url == urls[-1] else "--index", url)
        if self.indexes and not urls:
            yield "--no-index"

    def _uv(self, requirements: Path, *arguments: str | Path) -> None:
        command = [find_uv_bin(), "pip", *arguments, "--python", sys.executable, "--quiet"]
        done = subprocess.run(
            [*command, "--color", "never"],
            cwd=requirements.parent,
            # An editable install would point at a folder that the sandbox does not have.
            env=os.environ | {"UV_NO_EDITABLE": "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        if done.returncode:
            said = [line.strip() for line in done.stderr.splitlines() if line.strip()]
            advice = [] if self.indexes else ["to install from somewhere else, give --index"]
            cause = " ".join(said[:_LINES_SHOWN]).removeprefix("error: ")
            raise InputError(f"the packages cannot be installed: {cause}", *advice)


@contextmanager
def _as_if_installed(packages: Iterable[metadata.Distribution], into: Path) -> Iterator[None]:
    """Put only their metadata in the folder for a while.

    uv keeps an installed package that will do, even a build that no index offers, such as torch's
    for another device. It uninstalls any other, as its RECORD directs.
    """
    folders = []
    for package in packages:
        name = canonicalize_name(package.name).replace("-", "_")
        folders.append(folder := into / f"{name}-{package.version}.dist-info")
        folder.mkdir(parents=True)
        text = package.read_text("METADATA") or package.read_text("PKG-INFO") or ""
        record = "".join(f"{folder.name}/{file},,\n" for file in ("METADATA", "RECORD", _PROVIDED))
        for file, content in {"METADATA": text, "RECORD": record, _PROVIDED: ""}.items():
            (folder / file).write_text(content, "utf-8")
    yield
    for folder in folders:
        if (folder / _PROVIDED).exists():
            shutil.rmtree(folder)


def distributions_in(folder: Path) -> dict[str, metadata.Distribution]:
    """The packages that are installed in a folder, in order of name."""
    found = {canonicalize_name(d.name): d for d in metadata.distributions(path=[str(folder)])}
    return dict(sorted(found.items()))


def versions_in(folder: Path) -> dict[str, str]:
    return {name: found.version for name, found in distributions_in(folder).items()}
