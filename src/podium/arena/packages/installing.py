"""Installing packages into a folder, with uv."""

import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory

from packaging.utils import canonicalize_name
from uv import find_uv_bin

from podium.files import InputError, Problem

_LINES_SHOWN = 12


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
        provided: Mapping[str, str] | None = None,
    ) -> None:
        """Install a requirements file, less the `provided` packages whose versions will do."""
        options = [*self._sources(), *["--only-binary", ":all:"] * wheels_only]
        pins = [f"{name}=={version}" for name, version in (provided or {}).items()]
        with TemporaryDirectory() as scratch:
            # uv keeps to the versions that its output file already has, wherever it can.
            (lock := Path(scratch, "requirements.txt")).write_text("\n".join(pins), "utf-8")
            plain = ["--no-header", "--no-annotate", "--emit-index-url", "--emit-find-links"]
            self._uv(requirements, "compile", requirements.name, "-o", lock, *plain, *options)
            needed = [line for line in lock.read_text("utf-8").splitlines() if line not in pins]
            lock.write_text("\n".join(needed), "utf-8")
            # A link into uv's cache would change with it, or lead out of the sandbox.
            copying = ["--target", str(into.resolve()), "--link-mode", "copy", "--no-deps"]
            self._uv(requirements, "install", "-r", lock, *copying, *options)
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


def distributions_in(folder: Path) -> dict[str, metadata.Distribution]:
    """The packages that are installed in a folder, in order of name."""
    found = {canonicalize_name(d.name): d for d in metadata.distributions(path=[str(folder)])}
    return dict(sorted(found.items()))


def versions_in(folder: Path) -> dict[str, str]:
    return {name: found.version for name, found in distributions_in(folder).items()}
