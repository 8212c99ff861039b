"""Writing a file or a folder so that it appears whole or not at all.

Each is made under a hidden name beside its place, and then renamed. So a full disk, an error or a
killed process leaves what was there before.
"""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TextIO

DRAFT_PREFIX = ".unfinished-"


def can_replace(path: Path) -> bool:
    """Whether the user may write this file, and its draft beside it."""
    needed = [path] * path.exists() + [path.resolve().parent] * (not _is_stream(path))
    return all(os.access(each, os.W_OK) for each in needed)


@contextmanager
def replacing(path: Path, *, sync: bool = True) -> Iterator[Path]:
    """Yield an empty file to write. It takes the place of `path` if the block ends well.

    Without `sync` it is far quicker, but a power failure may leave the file cut short.
    """
    if _is_stream(path):
        yield path
        return
    target = path.resolve()  # A link stays a link.
    draft = target.with_name(f"{DRAFT_PREFIX}{secrets.token_hex(8)}")
    with _naming(path):
        try:
            draft.touch(exist_ok=False)
            if target.exists():
                shutil.copymode(target, draft)
            yield draft
            if sync:
                _sync(draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def replacing_text(path: Path) -> Iterator[TextIO]:
    """Like `replacing`, but yield a UTF-8 stream that leaves line endings as they are written."""
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as stream:
        yield stream


def replace_file(path: Path, contents: str | bytes, *, sync: bool = True) -> None:
    """Write a whole file. Text is written as UTF-8."""
    with replacing(path, sync=sync) as draft:
        draft.write_bytes(contents.encode() if isinstance(contents, str) else contents)


@contextmanager
def building_folder(folder: Path, *, replace: bool = False) -> Iterator[Path]:
    """Yield an empty folder to fill. It becomes `folder` if the block ends well.

    Without `replace`, a folder that another process has finished in the meantime is kept.
    """
    target = folder.resolve()
    with _draft_folder(target.parent) as draft:
        yield draft
        old = draft.with_name("old")
        if replace and target.exists():
            target.rename(old)
        try:
            draft.rename(target)
        except OSError:
            if old.exists():
                old.rename(target)
                raise
            if not target.is_dir():
                raise


@contextmanager
def updating_folder(folder: Path) -> Iterator[Path]:
    """Yield an empty folder to fill. Its files move into `folder` if the block ends well.

    This is for a folder that the user names. It may hold files of theirs, or be their working
    directory or a mount point, so it is never swapped for another.
    """
    target = folder.resolve()
    for abandoned in target.glob(f"{DRAFT_PREFIX}*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    with _naming(folder), _draft_folder(target if target.is_dir() else target.parent) as draft:
        yield draft
        if not target.exists():
            draft.rename(target)
            return
        moves = {new: target / new.relative_to(draft) for new in draft.rglob("*") if new.is_file()}
        for new, place in moves.items():
            place.parent.mkdir(parents=True, exist_ok=True)
            if place.exists():
                _sync(new)
        for new, place in moves.items():
            new.replace(place)


@contextmanager
def _draft_folder(parent: Path) -> Iterator[Path]:
    parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=DRAFT_PREFIX, dir=parent) as scratch:
        (draft := Path(scratch, "new")).mkdir()
        yield draft


def _is_stream(path: Path) -> bool:
    """A pipe or a device is written in place. So is /dev/stdout, even where it leads to a file."""
    return path.exists() and (not path.is_file() or path.parent in (Path("/dev"), Path("/dev/fd")))


def _sync(file: Path) -> None:
    with file.open("r+b") as written:
        os.fsync(written)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """An error names `path`, since the user has never heard of its draft."""
    try:
        yield
    except OSError as error:
        named = error.filename2 or error.filename
        if error.errno and (named is None or DRAFT_PREFIX in str(named)):
            error.filename = str(path)
            del error.filename2
        raise
