"""Writing a folder as a zip or tar archive."""

import os
import shutil
import stat
import tarfile
import zipfile
from collections.abc import Collection, Iterator
from pathlib import Path

from podium.files.atomic import replacing
from podium.files.problems import InputError, Problem

_TAR_MODES = {".tar": "w", ".tar.gz": "w:gz", ".tgz": "w:gz", ".tar.bz2": "w:bz2"}
_TAR_MODES |= {".tar.xz": "w:xz"}
ARCHIVE_SUFFIXES = (".zip", *_TAR_MODES)
_CLUTTER = {".git", ".hg", ".svn", ".idea", ".vscode", ".DS_Store", ".ipynb_checkpoints"}
_CLUTTER |= {".mypy_cache", ".pytest_cache", ".ruff_cache"}
_CREDENTIALS = {".env", ".envrc", ".netrc", ".pypirc", ".npmrc", ".git-credentials", ".ssh", ".aws"}


def is_private(path: Path) -> bool:
    """Whether a file or folder is of a kind that holds keys, or a developer's history and tools."""
    if path.name in _CLUTTER or path.name in _CREDENTIALS or path.name.startswith(".env."):
        return True
    return (path / "pyvenv.cfg").is_file() or (path / "conda-meta").is_dir()


def private_paths(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if is_private(path):
            yield path
        elif path.is_dir() and not path.is_symlink():
            yield from private_paths(path)


def names_an_archive(path: Path) -> bool:
    return path.name.lower().endswith(ARCHIVE_SUFFIXES)


def check_output_kind(out: Path) -> None:
    """Refuse a folder where the name asks for an archive, and a file where it asks for a folder."""
    if names_an_archive(out) and out.is_dir():
        raise InputError(Problem("cannot be written: it is a folder", out))
    if not names_an_archive(out) and out.is_file():
        suffixes = ", ".join(ARCHIVE_SUFFIXES)
        raise InputError(Problem(f"is a file; give a folder or a name ending in {suffixes}", out))


def write_archive(folder: Path, out: Path, leave_out: Collection[Path] = ()) -> None:
    """Write the kind of archive that the name of `out` asks for. Links stay links."""
    mode = next((mode for end, mode in _TAR_MODES.items() if out.name.lower().endswith(end)), None)
    out.parent.mkdir(parents=True, exist_ok=True)
    with replacing(out) as draft:
        if mode is None:
            _write_zip(folder, draft, leave_out)
            return
        with tarfile.open(draft, mode) as archive:  # type: ignore[call-overload]
            archive.add(folder, ".", filter=lambda m: None if folder / m.name in leave_out else m)


def _write_zip(folder: Path, out: Path, leave_out: Collection[Path]) -> None:
    """It holds no times or owners, so the same files always give the same bytes."""
    with zipfile.ZipFile(out, "w") as archive:
        for path in _contents(folder, leave_out):
            name, status = path.relative_to(folder).as_posix(), path.lstat()
            if name.encode(errors="replace").decode() != name:
                raise InputError(Problem("its name is not UTF-8; rename it", path))
            member = zipfile.ZipInfo(name + "/" * stat.S_ISDIR(status.st_mode))
            rights = 0o755 if status.st_mode & 0o100 else 0o644
            member.external_attr = (stat.S_IFMT(status.st_mode) | rights) << 16
            if stat.S_ISDIR(status.st_mode):
                archive.writestr(member, b"")
            elif stat.S_ISLNK(status.st_mode):
                archive.writestr(member, os.readlink(path))  # noqa: PTH115 (Path would tidy it)
            elif stat.S_ISREG(status.st_mode):
                member.compress_type, member.file_size = zipfile.ZIP_DEFLATED, status.st_size
                with path.open("rb") as source, archive.open(member, "w") as target:
                    shutil.copyfileobj(source, target)
            else:
                raise InputError(Problem("is not a file, a folder or a link", path))


def _contents(folder: Path, leave_out: Collection[Path]) -> list[Path]:
    # Unlike rglob, this fails on a folder that cannot be read, and so never leaves one out.
    found = []
    for path in sorted(set(folder.iterdir()).difference(leave_out)):
        inside = _contents(path, leave_out) if path.is_dir() and not path.is_symlink() else []
        found += [path, *inside]
    return found
