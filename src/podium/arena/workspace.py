"""Private temporary folders that do not pile up when Podium is killed."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

# Version 0.1 locks its `podium-arena-` folders in another way, and would take these for unused.
PREFIX = "podium-entry-"


@contextmanager
def workspace() -> Iterator[Path]:
    """A folder that is locked while it is in use, so that an unlocked one can be deleted."""
    for folder in old_folders(Path(tempfile.gettempdir())):
        # An image that was being unpacked may be nested too deep to remove.
        with suppress(OSError, RecursionError), locked(folder):
            shutil.rmtree(folder)
    folder = Path(tempfile.mkdtemp(prefix=PREFIX)).resolve()
    try:
        with locked(folder):
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def old_folders(parent: Path) -> Iterator[Path]:
    """This user's arena folders, less any so new that its maker may not have claimed it yet."""
    for folder in parent.glob(f"{PREFIX}*"):
        try:
            status = folder.lstat()
        except OSError:
            continue
        if status.st_uid == os.geteuid() and time.time() - status.st_mtime > 60:
            yield folder


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold a folder until the block or the process ends. Raises TimeoutError if it is held."""
    # A system may be opened in one thread and closed in another.
    with FileLock(file := folder / ".lock", timeout=0, thread_local=False):
        try:
            yield
        finally:
            file.unlink(missing_ok=True)
