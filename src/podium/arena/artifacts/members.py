"""The files, links and folders of an artifact, and what each adds to its size."""

import hashlib
import os
import posixpath
import stat
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, NamedTuple

from podium.files import InputError, Problem, quote

MAX_MEMBERS = 200_000


class Member(NamedTuple):
    """`size` is a file's full length, holes included. A hard link is a file with a `target`."""

    path: str
    kind: Literal["file", "link", "folder"]
    size: int = 0
    target: str = ""
    executable: bool = False

    @property
    def counted_bytes(self) -> int:
        names = self.path + (self.target if self.kind == "link" else "")
        return self.size + len(os.fsencode(names))

    @property
    def leads_outside(self) -> bool:
        end = posixpath.normpath(posixpath.join(posixpath.dirname(self.path), self.target))
        return self.kind == "link" and end.partition("/")[0] in ("", "..")


def folder_members(folder: Path) -> list[Member]:
    """What a folder holds, with no link followed."""
    members: list[Member] = []
    waiting = [""]
    try:
        while waiting:
            parent = waiting.pop()
            with os.scandir(folder / parent) as entries:
                found = [_member(entry, parent, folder) for entry in entries]
            members += found
            waiting += [f"{member.path}/" for member in found if member.kind == "folder"]
            check_count(len(members), folder)
    except OSError as error:
        raise InputError(Problem(f"cannot be read: {error.strerror}", error.filename)) from None
    return without_implied_folders(members)


def check_count(members: int, path: Path) -> None:
    if members > MAX_MEMBERS:
        raise InputError(Problem(f"holds more than the limit of {MAX_MEMBERS:,} files", path))


def _member(entry: os.DirEntry[str], parent: str, folder: Path) -> Member:
    path, status = parent + entry.name, entry.stat(follow_symlinks=False)
    if stat.S_ISREG(status.st_mode):
        return Member(path, "file", status.st_size, executable=bool(status.st_mode & 0o100))
    if stat.S_ISLNK(status.st_mode):
        return Member(path, "link", target=os.readlink(entry))  # noqa: PTH115 (Path would tidy it)
    if stat.S_ISDIR(status.st_mode):
        return Member(path, "folder")
    raise InputError(Problem(f"{quote(path)} is not a file, a folder or a link", folder))


def parents_of(members: Iterable[Member]) -> set[str]:
    parents: set[str] = set()
    for member in members:
        path = member.path
        while (path := posixpath.dirname(path)) and path not in parents:
            parents.add(path)
    return parents


def without_implied_folders(members: list[Member]) -> list[Member]:
    """Only an empty folder counts by itself: any other is already in the paths of its files."""
    parents = parents_of(members)
    return sorted({m for m in members if m.kind != "folder" or m.path not in parents})


def space_taken(members: Iterable[Member]) -> dict[str, int]:
    """Bytes by top-level file or folder, largest first."""
    taken: Counter[str] = Counter()
    for member in members:
        top, slash, _ = member.path.partition("/")
        taken[top + slash] += member.counted_bytes
    return dict(taken.most_common())


def content_hash(folder: Path) -> str:
    """A SHA-256 of paths and contents, so that a folder, its zip and its tar all have the same."""
    whole = hashlib.sha256()
    for member in folder_members(folder):
        content = member.target
        if member.kind == "file":
            with (folder / member.path).open("rb") as file:
                content = hashlib.file_digest(file, "sha256").hexdigest()
        whole.update(os.fsencode(f"{member.kind}\0{member.path}\0{content}\0"))
    return whole.hexdigest()
