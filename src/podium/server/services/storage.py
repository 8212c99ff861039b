"""Files in Django's storage, a folder or S3. A stored file is never changed or replaced."""

import hashlib
import os
import shutil
import tempfile
import uuid
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage

from podium.files.atomic import building_folder


class FsyncedStorage(FileSystemStorage):
    """A file is on the disk before the database says that it is there."""

    def _save(self, name: str, content: "File[Any]") -> str:
        try:
            return str(super()._save(name, content))  # type: ignore[misc]
        except OSError:
            self.delete(name)  # Half a file would keep a full disk full.
            raise

    def save(self, name: str | None, content: IO[Any], max_length: int | None = None) -> str:
        saved = super().save(name, content, max_length)
        path = Path(self.path(saved))
        for written in (path, *path.parents[: saved.count("/") + 1]):
            descriptor = os.open(written, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
        return saved


def store(content: "File[Any] | Path", folder: str, suffix: str) -> str:
    """Store a file under a new name, and return the name."""
    name = f"{folder}/{uuid.uuid4().hex}{suffix}"
    if isinstance(content, File):
        return default_storage.save(name, content)
    with content.open("rb") as stream:
        return default_storage.save(name, File(stream))


def store_folder(source: Path, folder: str) -> str:
    with tempfile.NamedTemporaryFile(suffix=".zip") as archive:
        pack(source, archive)
        archive.flush()
        return store(Path(archive.name), folder, ".zip")


def pack(source: Path, target: IO[bytes]) -> None:
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in files_in(source):
            archive.write(path, path.relative_to(source))


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def sha256(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def digest(folder: Path) -> str:
    """A hash of a folder's file names and contents."""
    total = hashlib.sha256()
    for path in files_in(folder):
        total.update(os.fsencode(path.relative_to(folder)) + b"\0" + bytes.fromhex(sha256(path)))
    return total.hexdigest()


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="podium-") as folder:
        yield Path(folder)


@contextmanager
def fetched(name: str) -> Iterator[Path]:
    """A stored file, on this machine for the length of the block."""
    if not settings.STORAGE_URL:
        path = Path(default_storage.path(name))
        path.stat()  # A lost file is our fault, and must not pass for a bad entry.
        yield path
        return
    with scratch() as folder:
        yield copy(name, folder / Path(name).name)


def copy(name: str, target: Path) -> Path:
    target.parent.mkdir(parents=True, exist_ok=True)
    with default_storage.open(name) as source, target.open("wb") as stream:
        shutil.copyfileobj(source, stream)
    return target


def unpacked(name: str) -> Path:
    """A folder that `store_folder` stored, from this machine's cache. It is for reading only."""
    folder: Path = settings.DATA / "cache" / Path(name).stem
    if not folder.exists():
        with building_folder(folder) as draft, fetched(name) as archive:
            shutil.unpack_archive(archive, draft, "zip")
    return folder
