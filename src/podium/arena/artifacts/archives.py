"""Checking an archive from its headers, and unpacking exactly what was checked."""

import os
import posixpath
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from podium.arena.artifacts.archive_formats import Content, read_archive
from podium.arena.artifacts.members import Member, check_count, parents_of, without_implied_folders
from podium.files import InputError, Problem, quote
from podium.files.settings import MAX_SETTINGS_BYTES

# No honest entry that is this large packs this well.
_BOMB_BYTES = 2_000_000_000
_BOMB_RATIO = 100
_MAX_PATH_BYTES = 1_000
_MAX_DEPTH = 50
_MACOS_FILES = re.compile(r"(^|/)(__MACOSX|\.DS_Store|\._[^/]*)(/|$)")


class Listing(NamedTuple):
    """An archive's members without the `wrapper` folder, and the small files that were wanted."""

    members: list[Member]
    wrapper: str
    contents: dict[str, bytes]


def list_archive(path: Path, most_bytes: int, wanted: Collection[str]) -> Listing:
    """`wanted` names the files that mark an artifact's top folder."""
    members: list[Member] = []
    contents: dict[str, bytes] = {}
    depth = _MAX_DEPTH
    for member, content in _checked(path, most_bytes):
        members.append(member)
        folder, name = posixpath.split(member.path)
        if name in wanted and member.kind == "file" and not member.target:
            here = member.path.count("/")
            if here < depth:
                depth, contents = here, {}
            if here == depth and all(posixpath.dirname(kept) == folder for kept in contents):
                contents[member.path] = b"".join(content(min(member.size, MAX_SETTINGS_BYTES + 1)))
    parents = parents_of(members)
    if clash := next((m for m in members if m.kind != "folder" and m.path in parents), None):
        raise InputError(Problem(f"{quote(clash.path)} is both a {clash.kind} and a folder", path))
    members = without_implied_folders(members)
    wrapper = posixpath.commonpath([posixpath.dirname(m.path) for m in members] or [""])
    cut = len(wrapper) + bool(wrapper)
    return Listing(
        [member._replace(path=member.path[cut:]) for member in members],
        wrapper,
        {name[cut:]: data for name, data in contents.items()},
    )


def unpack(path: Path, most_bytes: int, into: Path) -> None:
    """Write only what is counted: no times, owners or attributes, which could carry data too."""
    links = []
    for member, content in _checked(path, most_bytes):
        place = into / member.path
        (place if member.kind == "folder" else place.parent).mkdir(parents=True, exist_ok=True)
        if member.kind == "link":
            links.append(member)
        elif member.target:
            place.hardlink_to(into / member.target)
        elif member.kind == "file":
            with place.open("xb") as file:
                file.writelines(content(member.size))
            place.chmod(0o755 if member.executable else 0o644)
    # Links come last, so that no file can be written through one.
    for link in links:
        (into / link.path).symlink_to(link.target)


def _checked(path: Path, most_bytes: int) -> Iterator[tuple[Member, Content]]:
    """The members under tidy paths. A bomb is refused at its header, before it is inflated."""
    plausible = max(_BOMB_BYTES, _BOMB_RATIO * path.stat().st_size)
    seen: dict[str, Member] = {}
    total = 0
    for count, (stored, content) in enumerate(read_archive(path), 1):
        member = _tidied(stored, seen, path)
        total += member.counted_bytes
        check_count(count, path)
        if total > most_bytes:
            raise InputError(Problem(f"unpacks to over the limit of {most_bytes:,} bytes", path))
        if total > plausible:
            cause = f"unpacks to over {_BOMB_RATIO} times its own size, as only a bomb does"
            raise InputError(Problem(cause, path))
        if not member.path or _MACOS_FILES.search(member.path):
            continue
        earlier = seen.setdefault(member.path, member)
        if earlier is not member and (earlier.kind, member.kind) != ("folder", "folder"):
            raise InputError(Problem(f"holds {quote(member.path)} twice", path))
        yield member, content


def _tidied(member: Member, seen: dict[str, Member], archive: Path) -> Member:
    member = member._replace(path=_relative(member.path, archive))
    if member.kind == "link":
        if not 0 < len(os.fsencode(member.target)) <= _MAX_PATH_BYTES or "\0" in member.target:
            raise InputError(Problem(f"the link {quote(member.path)} has no valid target", archive))
    elif member.target:
        original = seen.get(_relative(member.target, archive))
        if original is None or original.kind != "file":
            cause = f"{quote(member.path)} is a hard link to no file in the archive"
            raise InputError(Problem(cause, archive))
        return member._replace(size=original.size, target=original.path)
    return member


def _relative(name: str, archive: Path) -> str:
    parts = [part for part in name.split("/") if part not in ("", ".")]
    if name.startswith("/") or ".." in parts:
        raise InputError(Problem(f"the path {quote(name)} leaves the artifact", archive))
    stored = os.fsencode(name)
    too_long = len(stored) > _MAX_PATH_BYTES or max(map(len, stored.split(b"/"))) > 255
    if too_long or len(parts) > _MAX_DEPTH or "\0" in name:
        raise InputError(Problem(f"the path {quote(name)} is too long to unpack", archive))
    return "/".join(parts)
