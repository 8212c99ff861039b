"""A file's text, whether it is plain, gzipped or in a zip."""

import gzip
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path, PurePosixPath
from typing import IO

import webencodings  # type: ignore[import-untyped]

from podium.files.archives import UNREADABLE, check_zipped, open_zip, read_error
from podium.files.problems import InputError, Problem, some

MAX_FILE_BYTES = 250_000_000
TOO_LARGE = f"is over the limit of {MAX_FILE_BYTES // 1_000_000} MB, unpacked"
ZIP_INDEX_BYTES = 5_000_000


def read_text(path: Path, *, member: str | None = None) -> str:
    """The text of a file, with every line ending as a line feed.

    Of a zip, this is the file called `member`, or else its only JSON or JSONL file.
    """
    try:
        with _open(path, member) as stream:
            data = stream.read(MAX_FILE_BYTES + 1)
    except UNREADABLE as error:
        raise read_error(error, path) from None
    return decode(data, path)


def decode(data: bytes, name: str | Path) -> str:
    """Text from bytes that were read with a limit of `MAX_FILE_BYTES + 1`.

    They are UTF-8, unless a byte-order mark says UTF-16.
    """
    if len(data) > MAX_FILE_BYTES:
        raise InputError(Problem(TOO_LARGE, name))
    try:
        text: str = webencodings.decode(data, "utf-8", errors="strict")[0]
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        cause = 'is not UTF-8 text; save it as UTF-8 (in a spreadsheet, as "CSV UTF-8")'
        raise InputError(Problem(cause, name, line)) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def decode_lines(stream: Iterable[bytes]) -> Iterator[str]:
    """The lines of a pipe, as they arrive. A byte that makes no character is replaced."""
    rest = ""
    for piece in webencodings.iter_decode(stream, "utf-8")[0]:
        *lines, rest = (rest + piece).split("\n")
        yield from lines
    if rest:
        yield rest


def is_hidden(name: str) -> bool:
    """Whether a relative path has a hidden part, such as macOS and editors leave behind."""
    return any(part.startswith(".") or part == "__MACOSX" for part in PurePosixPath(name).parts)


@contextmanager
def _open(path: Path, member: str | None) -> Iterator[IO[bytes] | BufferedIOBase]:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(Problem(TOO_LARGE, path))
    suffix = path.suffix.lower()
    if suffix == ".zip":
        with (
            path.open("rb") as file,
            open_zip(file, ZIP_INDEX_BYTES) as archive,
            _open_member(archive, member, path) as stream,
        ):
            yield stream
    else:
        with gzip.open(path) if suffix == ".gz" else path.open("rb") as stream:
            yield stream


def _open_member(archive: zipfile.ZipFile, member: str | None, path: Path) -> IO[bytes]:
    files = [
        info
        for info in archive.infolist()
        if info.filename.lower().endswith((".json", ".jsonl"))
        and not is_hidden(info.filename.replace("\\", "/"))
    ]
    named = [f for f in files if f.filename.replace("\\", "/").rpartition("/")[2] == member]
    match named or files:
        case [info] if info.file_size > MAX_FILE_BYTES:
            raise InputError(Problem(TOO_LARGE, path))
        case [info]:
            check_zipped(info, path)
            return archive.open(info)
        case []:
            cause = f"holds no {member or 'JSON or JSONL file'}"
        case several:
            names = some(info.filename for info in several)
            cause = f"holds {names}; it must hold one {member or 'JSON or JSONL file'}"
    raise InputError(Problem(cause, path))
