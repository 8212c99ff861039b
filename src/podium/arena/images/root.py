"""An image's unpacked root file system: measuring it, and making it ready for the sandbox.

Its links mean something only inside the sandbox, so none is ever followed here.
"""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from podium.arena.artifacts.members import Member, space_taken, without_implied_folders
from podium.arena.sandbox.bubblewrap import ETC
from podium.arena.sandbox.mounts import IMAGE_MOUNT_POINTS
from podium.arena.sandbox.plain_files import bytecode_times, plain_mode

_MOST_DEPTH = 100
_PASSWD_BYTES = 1_000_000
# Any one time will do, if a zip can hold it.
_PLAIN_TIME = 1_000_000_000


def measure(root: Path) -> dict[str, int]:
    """Bytes by top-level file or folder. What is not counted is removed: times, modes and more."""
    root.chmod(0o755)
    members = list(_walk(root, "", set()))
    times = bytecode_times(root, members)
    for path in ("", *(member.path for member in members)):
        os.utime(root / path, (times.get(path, _PLAIN_TIME),) * 2, follow_symlinks=False)
    return space_taken(without_implied_folders(members))


def _walk(root: Path, folder: str, linked: set[int]) -> Iterator[Member]:
    """A file that has several names counts once. `linked` holds those that have been met."""
    if folder.count("/") > _MOST_DEPTH:
        raise OSError(errno.ENAMETOOLONG, "too deep")
    for place in sorted((root / folder).iterdir()):
        path, status = folder + place.name, place.lstat()
        if stat.S_ISLNK(status.st_mode):
            yield Member(path, "link", target=os.readlink(place))  # noqa: PTH115 (Path tidies it)
        elif stat.S_ISDIR(status.st_mode):
            yield _made_plain(place, Member(path, "folder"))
            yield from _walk(root, f"{path}/", linked)
        elif stat.S_ISREG(status.st_mode):
            size = 0 if status.st_ino in linked else status.st_size
            if status.st_nlink > 1:
                linked.add(status.st_ino)
            executable = bool(status.st_mode & 0o111)
            yield _made_plain(place, Member(path, "file", size, executable=executable))
        else:
            place.unlink()


def _made_plain(place: Path, member: Member) -> Member:
    place.chmod(plain_mode(member))
    # The entry cannot read attributes, but the overlay that it runs on would obey some.
    with suppress(OSError):
        for name in os.listxattr(place):
            with suppress(OSError):
                os.removexattr(place, name)
    return member


def prepare(root: Path, user: str) -> str:
    """Add what a container runtime would, and return the home folder of the image's `user`."""
    for name in (*IMAGE_MOUNT_POINTS, "/tmp", "/etc"):
        folder = root / name.lstrip("/")
        if folder.is_symlink() or not folder.is_dir():
            folder.unlink(missing_ok=True)
            folder.mkdir()
    accounts = [row.split(":") for row in _read(root / "etc/passwd").splitlines()]
    name = user.partition(":")[0] or "0"
    homes = (row[5] for row in accounts if len(row) > 5 and name in (row[0], row[2]))
    home = next(homes, "/root" if name in ("0", "root") else "/")
    _write(root / "etc/hosts", ETC["hosts"])
    # Whoever the image's user is, it runs as the sandbox's, whom many libraries look up.
    if not any(row[2:3] == ["1000"] for row in accounts):
        rows = [*map(":".join, accounts), f"entry:x:1000:1000::{home}:/bin/sh", ""]
        _write(root / "etc/passwd", "\n".join(rows))
    return home


def _read(file: Path) -> str:
    plain = not file.is_symlink() and file.is_file() and file.stat().st_size < _PASSWD_BYTES
    return os.fsdecode(file.read_bytes()).replace("\0", "") if plain else ""


def _write(file: Path, text: str) -> None:
    """As a new file, since the old one may be a link of either kind."""
    if file.is_symlink() or not file.is_dir():
        file.unlink(missing_ok=True)
        file.write_bytes(os.fsencode(text))
