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

_DRAFT = ".unfinished-"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield an empty file to write. It takes the place of `path` if the block ends well."""
    if path.exists() and not path.is_file():
        yield path  # A pipe or a device, such as /dev/stdout, has no contents to keep.
        return
    target = path.resolve()  # A link stays a link.
    draft = target.with_name(f"{_DRAFT}{secrets.token_hex(8)}")
    try:
        draft.touch(exist_ok=False)
        if target.exists():
            shutil.copymode(target, draft)
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written)
        draft.replace(target)
    except OSError as error:
        if error.errno and error.filename in (None, str(draft)):
            error.filename, error.filename2 = str(path), None
        raise
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def replacing_text(path: Path) -> Iterator[TextIO]:
    """Like `replacing`, but yield a UTF-8 stream that leaves line endings as they are written."""
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as stream:
        yield stream


def replace_file(path: Path, contents: str | bytes) -> None:
    """Write a whole file. Text is written as UTF-8."""
    with replacing(path) as draft:
        draft.write_bytes(contents.encode() if isinstance(contents, str) else contents)


@contextmanager
def building_folder(folder: Path, *, replace: bool = False) -> Iterator[Path]:
    """Yield an empty folder to fill. It becomes `folder` if the block ends well.

    Without `replace`, a folder that another process has finished in the meantime is kept.
    """
    target = folder.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=_DRAFT, dir=target.parent) as scratch:
        draft, old = Path(scratch, "new"), Path(scratch, "old")
        draft.mkdir()
        yield draft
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
