"""Files that must lie on disk to be used, unpacked for as long as this process lives."""

import atexit
import hashlib
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO

from podium.files.archives import UNREADABLE, check_zipped, open_zip, read_error
from podium.files.problems import InputError, Problem, quote
from podium.files.text import MAX_FILE_BYTES, TOO_LARGE, ZIP_INDEX_BYTES, is_hidden

MAX_UNZIPPED_BYTES = 4_000_000_000


@contextmanager
def checked_zip(path: Path) -> Iterator[zipfile.ZipFile]:
    """A zip that is within the limits. Damage that the block meets is an InputError too."""
    try:
        with path.open("rb") as file, open_zip(file, ZIP_INDEX_BYTES) as archive:
            for info in archive.infolist():
                check_zipped(info, path)
                if info.file_size > MAX_FILE_BYTES:
                    raise InputError(Problem(TOO_LARGE, path / info.filename))
            if sum(info.file_size for info in archive.infolist()) > MAX_UNZIPPED_BYTES:
                cause = f"is over the limit of {MAX_UNZIPPED_BYTES // 10**9} GB, unpacked"
                raise InputError(Problem(cause, path))
            yield archive
    except UNREADABLE as error:
        raise read_error(error, path) from None


def unzipped(path: Path) -> Path:
    """A folder with the zip's files, less the hidden ones. A link becomes a plain file."""
    with checked_zip(path) as archive:
        listing = [(info.filename, info.CRC, info.file_size) for info in archive.infolist()]
        folder = _scratch_path(repr((path.resolve(), listing)).encode())
        for info in archive.infolist():
            name = PurePosixPath(info.filename.replace("\\", "/"))
            if name.is_absolute() or ".." in name.parts or Path(name).drive:
                raise InputError(Problem(f"holds {quote(info.filename)}, which leads out", path))
            if not (info.filename[-1] in "/\\" or is_hidden(str(name)) or (folder / name).exists()):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                with archive.open(info) as source, _new_file(folder / name) as target:
                    shutil.copyfileobj(source, target)
    folder.mkdir(exist_ok=True)
    return folder


def saved(data: bytes) -> Path:
    """A file with these bytes, named after their hash."""
    if not (path := _scratch_path(data)).exists():
        with _new_file(path) as file:
            file.write(data)
    return path


@contextmanager
def _new_file(path: Path) -> Iterator[IO[bytes]]:
    """A draft that gets its name once it is whole. Scratch need not outlast a power cut."""
    with (draft := path.with_name(f".{path.name}")).open("wb") as file:
        yield file
    draft.replace(path)


def _scratch_path(key: bytes) -> Path:
    return Path(_scratch().name, hashlib.sha256(key).hexdigest()[:32])


@cache
def _scratch() -> TemporaryDirectory[str]:
    """Only its owner can enter it."""
    atexit.register((folder := TemporaryDirectory(prefix="podium-")).cleanup)
    return folder
