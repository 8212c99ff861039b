"""Listing a folder, in order and without hidden files, and checking one that will be written."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from podium.files.atomic import DRAFT_PREFIX
from podium.files.problems import InputError, Problem
from podium.files.text import is_hidden

_JSON_NAME = re.compile(r"(.+)\.jsonl?(?:\.gz)?")


def subfolders(folder: Path) -> list[Path]:
    return [path for path in _entries(folder) if path.is_dir()]


def files_in(folder: Path) -> list[Path]:
    """Office keeps a lock file, `~$NAME`, beside a document that is open."""
    return [path for path in _entries(folder) if not (path.is_dir() or path.name[:2] == "~$")]


def json_files(folder: Path, stems: Collection[str] | None = None) -> list[Path]:
    """The JSON and JSONL files, gzipped or not: all, or those with one of the given stems."""
    named = ((path, _JSON_NAME.fullmatch(path.name.lower())) for path in _entries(folder))
    return [path for path, name in named if name and (stems is None or name[1] in stems)]


def check_writable_folder(folder: Path) -> None:
    nearest = next(path for path in (folder.resolve(), *folder.resolve().parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(Problem(f"cannot be written: {nearest} is not a writable folder", folder))


def check_output_folder(
    folder: Path,
    marker: str | Path | None = None,
    cause: str = "holds other files; give a new or empty folder",
) -> None:
    """Refuse a folder unless it is new, is empty, or holds the `marker` of an earlier output."""
    check_writable_folder(folder)
    occupied = any(not path.name.startswith(DRAFT_PREFIX) for path in folder.glob("*"))
    if occupied and not (marker and (folder / marker).is_file()):
        raise InputError(Problem(cause, folder))


def _entries(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not is_hidden(path.name))
