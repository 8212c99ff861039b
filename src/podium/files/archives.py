"""Opening other people's archives in bounded memory."""

import lzma
import struct
import tarfile
import zipfile
import zlib
from pathlib import Path
from typing import IO, cast

from podium.files.problems import InputError, Problem

INDEX_TOO_LARGE = "its list of files is far too large"
UNLIMITED = 1 << 62
UNREADABLE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    struct.error,
    EOFError,
    OSError,
    ValueError,
    IndexError,
    OverflowError,
    RuntimeError,
)
"""All that the standard library raises for a file that is absent, forbidden or damaged."""


class LimitedReader:
    """A file of which only `allowance` bytes may be read, for parsers that set no limit."""

    def __init__(self, file: IO[bytes], allowance: int) -> None:
        self.allowance, self._read = allowance, file.read
        self.seek, self.tell, self.seekable = file.seek, file.tell, file.seekable

    def read(self, size: int = -1) -> bytes:
        data = self._read(size if 0 <= size <= self.allowance else self.allowance + 1)
        self.allowance -= len(data)
        if self.allowance < 0:
            raise ValueError(INDEX_TOO_LARGE)
        return data


def open_zip(file: IO[bytes], index_bytes: int) -> zipfile.ZipFile:
    """A zip whose list of files takes at most `index_bytes`."""
    limited = LimitedReader(file, index_bytes)
    archive = zipfile.ZipFile(cast(IO[bytes], limited))
    limited.allowance = UNLIMITED
    return archive


def check_zipped(info: zipfile.ZipInfo, path: Path) -> None:
    if info.flag_bits & 1:
        raise InputError(Problem("is protected by a password", path))
    # zipfile bounds the memory of these two methods only, so the others can hide a bomb.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        cause = "uses an unusual compression method; zip it again with the default one"
        raise InputError(Problem(cause, path))


def read_error(error: Exception, path: Path) -> InputError:
    """One of `UNREADABLE`, as the user should read it."""
    if isinstance(error, InputError):
        return error
    if reason := getattr(error, "strerror", None):
        return InputError(Problem(f"cannot be read: {reason}", path))
    return InputError(Problem(f"is a damaged archive ({error})", path))
