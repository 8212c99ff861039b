"""Zip and tar as one stream of members, read within bounds. Paths are as the archive has them."""

import bz2
import gzip
import lzma
import os
import stat
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import IO, Any, cast

from podium.arena.artifacts.members import Member
from podium.files import InputError, Problem, archives, quote

Content = Callable[[int], Iterator[bytes]]
"""Gives the first so many bytes of a member, in pieces, until the next member is taken."""

_PIECE = 1 << 20
_ZIP_INDEX_BYTES = 50_000_000
_TAR_HEADER_BYTES = 1_000_000
_TAR_BYTES_PER_MEMBER = 4_096
_TAR_GLOBAL_FIELDS = 100
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}


def read_archive(path: Path) -> Iterator[tuple[Member, Content]]:
    """Each member in turn. The format is told by content, since an upload may have any name."""
    try:
        with path.open("rb") as file:
            start = file.read(262)
            file.seek(0)
            if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
                yield from _zip(file, path)
            elif start.startswith(tuple(_DECOMPRESSORS)) or start.endswith(b"ustar"):
                yield from _tar(file, start, path)
            else:
                raise InputError(Problem("is not a folder, a zip or a tar", path))
    except archives.UNREADABLE as error:
        raise archives.read_error(error, path) from None


def _pieces(open_member: Callable[[], Any], path: Path, wanted: int) -> Iterator[bytes]:
    try:
        with open_member() as stream:
            while wanted > 0:
                if not (piece := stream.read(min(wanted, _PIECE))):
                    raise EOFError("a file is shorter than it claims")
                wanted -= len(piece)
                yield piece
    except archives.UNREADABLE as error:
        raise archives.read_error(error, path) from None


def _zip(file: IO[bytes], path: Path) -> Iterator[tuple[Member, Content]]:
    with archives.open_zip(file, _ZIP_INDEX_BYTES) as archive:
        for info in archive.infolist():
            name, mode = _zip_name(info), info.external_attr >> 16
            content = partial(_pieces, partial(archive.open, info), path)
            archives.check_zipped(info, path)
            if name.endswith("/"):
                yield Member(name, "folder"), content
            elif stat.S_ISLNK(mode):
                target = b"".join(content(min(info.file_size, 4096)))
                yield Member(name, "link", target=os.fsdecode(target)), content
            else:
                yield Member(name, "file", info.file_size, executable=bool(mode & 0o100)), content


def _zip_name(info: zipfile.ZipInfo) -> str:
    name = info.filename.replace("\\", "/")
    if info.flag_bits & 0x800:
        return name
    # macOS writes UTF-8 names without the flag that says so.
    try:
        return name.encode("cp437").decode()
    except UnicodeError:
        return name


def _tar(file: IO[bytes], start: bytes, path: Path) -> Iterator[tuple[Member, Content]]:
    with ExitStack() as stack:
        for magic, decompress in _DECOMPRESSORS.items():
            if start.startswith(magic):
                file = stack.enter_context(decompress(file))
        limited = archives.LimitedReader(file, _TAR_HEADER_BYTES)
        archive = stack.enter_context(tarfile.open(fileobj=cast(IO[bytes], limited), mode="r:"))
        while (info := archive.next()) is not None:
            # tarfile keeps every header, and copies the archive's global fields into each.
            vars(archive)["members"].clear()
            if len(archive.pax_headers) > _TAR_GLOBAL_FIELDS:
                raise ValueError(archives.INDEX_TOO_LARGE)
            headers_left = min(limited.allowance + _TAR_BYTES_PER_MEMBER, _TAR_HEADER_BYTES)
            limited.allowance = archives.UNLIMITED
            content = partial(_pieces, partial(archive.extractfile, info), path)
            yield _tar_member(info, path), content
            limited.allowance = headers_left
        # tarfile takes a broken or missing header for the end, which would drop files in silence.
        if file.tell() - archive.offset != tarfile.BLOCKSIZE or any(file.read(tarfile.BLOCKSIZE)):
            raise EOFError("it is cut off or has a broken header")


def _tar_member(info: tarfile.TarInfo, path: Path) -> Member:
    if info.isdir():
        return Member(info.name, "folder")
    if info.issym():
        return Member(info.name, "link", target=info.linkname)
    if info.islnk():
        return Member(info.name, "file", target=info.linkname or ".")
    if info.isreg() and info.size >= 0:
        return Member(info.name, "file", info.size, executable=bool(info.mode & 0o100))
    raise InputError(Problem(f"{quote(info.name)} is not a file, a folder or a link", path))
