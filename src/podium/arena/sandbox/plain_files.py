"""An entry's files without the times and permission bits that could carry data past its size.

seccomp hides extended attributes, but `stat` cannot be hidden, so what it shows is replaced.
"""

import os
import posixpath
import shutil
from collections.abc import Iterable
from pathlib import Path

from podium.arena.artifacts.members import Member, folder_members

# Weights are mounted where they lie. That leaves a few bytes of times to each of these files.
_LARGE_BYTES, _MOST_LARGE_FILES = 1_000_000, 200


def plain_copy(folder: Path, into: Path) -> dict[str, Path]:
    """Copy a folder as unpacking its archive would, and return what to mount at each path in it."""
    members = folder_members(folder)
    largest = sorted(members, key=lambda member: member.size, reverse=True)[:_MOST_LARGE_FILES]
    large = {member.path: folder / member.path for member in largest if member.size >= _LARGE_BYTES}
    times = bytecode_times(folder, members)
    into.mkdir()
    for member in members:
        place = into / member.path
        (place if member.kind == "folder" else place.parent).mkdir(parents=True, exist_ok=True)
        if member.kind == "link":
            place.symlink_to(member.target)
        elif member.path in large:
            place.touch()
        elif member.kind == "file":
            shutil.copyfile(folder / member.path, place)
            place.chmod(plain_mode(member))
            if member.path in times:
                os.utime(place, (times[member.path],) * 2)
    return {"": into, **large}


def plain_mode(member: Member) -> int:
    return 0o755 if member.executable or member.kind == "folder" else 0o644


def bytecode_times(folder: Path, members: Iterable[Member]) -> dict[str, int]:
    """The times of Python sources that their bytecode records, and needs in order to be used.

    Such a time can stay, since it is counted as part of the bytecode.
    """
    files = {member.path for member in members if member.kind == "file"}
    times = {}
    for path in files:
        cache, name = posixpath.split(path)
        package, cache_name = posixpath.split(cache)
        source = posixpath.join(package, name.partition(".")[0] + ".py")
        if cache_name == "__pycache__" and name.endswith(".pyc") and source in files:
            with (folder / path).open("rb") as bytecode:
                recorded = int.from_bytes(bytecode.read(12)[8:], "little")
            if recorded == int((folder / source).stat().st_mtime):
                times[source] = recorded
    return times
