"""Packing a participant's own folder as an entry, with the packages and libraries that it needs."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from podium.arena.artifacts.artifact import Artifact
from podium.arena.artifacts.dependencies import PACKAGES
from podium.arena.artifacts.members import folder_members
from podium.arena.artifacts.settings import PIPELINE_FILE, SETTINGS_FILE
from podium.arena.packages.installing import Installer, distributions_in, versions_in
from podium.arena.packages.libraries import add_shared_libraries
from podium.arena.systems.opening import check_sandbox, open_system
from podium.arena.trial import try_system
from podium.files import InputError, Problem
from podium.files.atomic import building_folder
from podium.files.folders import check_output_folder
from podium.files.packing import check_output_kind, is_private, names_an_archive, write_archive

REQUIREMENTS = "requirements.txt"

# An empty file that marks a packed folder. Its time says when the packing ended.
_MARKER = ".packed"
_MADE = {"__pycache__", _MARKER}


class Packed(NamedTuple):
    """The entry, with the packages (by version) and the shared libraries that were added to it."""

    artifact: Artifact
    packages: dict[str, str]
    libraries: list[str]


def pack_folder(
    folder: Path,
    out: Path,
    inspect: Callable[[Path], Artifact],
    installer: Installer,
    announce: Callable[[str], None],
) -> Packed:
    """Write the folder or archive `out`, if the entry passes a trial. `folder` is only read.

    `inspect` measures an entry, with the runtime and the models that it names.
    """
    _check_destination(folder, out)
    if not any((folder / name).is_file() for name in (SETTINGS_FILE, PIPELINE_FILE)):
        raise InputError(Problem(f"has no {SETTINGS_FILE}, which names its command", folder))
    check_sandbox()
    with _draft(out) as draft:
        _copy(folder, draft)
        if not names_an_archive(out):
            (draft / _MARKER).touch()
        with _naming(draft, folder):
            runtime = inspect(draft).runtime
            provided = [runtime.folder] if runtime else []
            if (draft / REQUIREMENTS).is_file():
                announce(f"Installing {folder / REQUIREMENTS}")
                shutil.rmtree(draft / PACKAGES, ignore_errors=True)
                held = distributions_in(runtime.folder).values() if runtime else ()
                installer.install(draft / REQUIREMENTS, draft / PACKAGES, provided=held)
            libraries = add_shared_libraries(draft, provided)
            artifact = inspect(draft)
        announce("Trying it in the sandbox")
        _try(artifact, folder, announce)
        if not names_an_archive(out):
            (draft / _MARKER).touch()
        return Packed(replace(artifact, path=out), versions_in(draft / PACKAGES), libraries)


def _check_destination(folder: Path, out: Path) -> None:
    source, target = folder.resolve(), out.resolve()
    if target.is_relative_to(source) or source.is_relative_to(target):
        beside = os.path.relpath(source.with_name(f"{source.name}.zip"))
        cause = f"overlaps {folder}, which packing never changes; try --out {beside}"
        raise InputError(Problem(cause, out))
    check_output_kind(out)
    if names_an_archive(out):
        return
    check_output_folder(out, _MARKER)
    # The whole folder is replaced, so that no package stays behind after it is no longer needed.
    for member in folder_members(out) if (out / _MARKER).exists() else ():
        edited = (out / member.path).lstat().st_mtime_ns > (out / _MARKER).stat().st_mtime_ns
        if edited and not _is_clutter(out / member.path, out):
            cause = "has changed since it was packed; delete its folder, or give another --out"
            raise InputError(Problem(cause, out / member.path))


@contextmanager
def _draft(out: Path) -> Iterator[Path]:
    """Yield an empty folder, which becomes `out` if the block ends well."""
    if not names_an_archive(out):
        with building_folder(out, replace=True) as draft:
            yield draft
        return
    with TemporaryDirectory() as scratch:
        (draft := Path(scratch, "entry")).mkdir()
        yield draft
        write_archive(draft, out)


def _copy(folder: Path, into: Path, top: Path | None = None) -> None:
    """Leave out keys and tools' files. A link that leaves the folder becomes what it leads to."""
    top = top or folder.resolve()
    for path in folder.iterdir():
        place = into / path.name
        if _is_clutter(path, folder):
            continue
        if path.is_symlink() and (target := path.resolve()).is_relative_to(top):
            place.symlink_to(os.path.relpath(target, path.parent.resolve()))
        elif path.is_dir():
            if any(each.is_relative_to(path.resolve()) for each in (top, into.resolve())):
                raise InputError(Problem("is a link to a folder that holds the entry", path))
            place.mkdir()
            _copy(path, place, None if path.is_symlink() else top)
        elif path.is_file():
            shutil.copyfile(path, place)
            place.chmod(0o755 if path.stat().st_mode & 0o100 else 0o644)
        else:
            raise InputError(Problem("is not a file or a folder, nor a link to one", path))


def _is_clutter(path: Path, folder: Path) -> bool:
    within = (path, *path.parents)[: len(path.relative_to(folder).parts)]
    return any(each.name in _MADE or is_private(each) for each in within)


@contextmanager
def _naming(draft: Path, folder: Path) -> Iterator[None]:
    """A problem names the user's own file, and not its copy."""
    try:
        yield
    except InputError as error:
        renamed = (str(problem).replace(str(draft), str(folder)) for problem in error.problems)
        raise InputError(*renamed) from None


def _try(artifact: Artifact, folder: Path, announce: Callable[[str], None]) -> None:
    with open_system(artifact) as system:
        trial = try_system(system)
    if trial.failure is None:
        return
    for line in trial.log.splitlines():
        announce(f"  {line}")
    causes = trial.failure.splitlines()
    if "ModuleNotFoundError" in trial.log:
        causes.append(f"The sandbox holds only the packages that {REQUIREMENTS} lists.")
    if (program := "".join(artifact.settings.command[:1])) and f"run {program!r}" in trial.log:
        example = '["python3", "-m", "uvicorn", "app:app"]'
        causes.append(f"A package's programs are not there. Run its module, as in {example}.")
    raise InputError(Problem("failed its trial, so nothing was written", folder), *causes)
