"""A trained player on disk: a folder of three files.

- `player.json`: the format's version, what it was trained on, the confidence at which it commits,
  and the other files' checksums. Format 1 has no such confidence, and trees that are not read.
- `postings.bin`: see `postings`.
- `tables.zip`: flat little-endian arrays, lists of strings, and the trees.
"""

import json
import mmap
import sys
import zipfile
import zlib
from array import array
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

FORMAT = 2
COMMIT_AT = 0.85
"""The confidence at which a player commits, if it has not learnt one."""
CARD, POSTINGS, TABLES = FILES = "player.json", "postings.bin", "tables.zip"


class WeightsError(ValueError):
    """A folder that holds no player that this version can read."""


class Store:
    def __init__(self, folder: Path) -> None:
        check_files(folder, card := read_card(folder), [POSTINGS, TABLES])
        self.commit_at: float = card.get("commit_at", COMMIT_AT)
        if type(self.commit_at) not in (int, float) or not 0 <= self.commit_at <= 1:
            raise WeightsError(f"{folder / CARD}: `commit_at` should be a number from 0 to 1")
        with (folder / POSTINGS).open("rb") as file:
            self.postings = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        self._tables = folder / TABLES

    def raw(self, name: str) -> bytes:
        with zipfile.ZipFile(self._tables) as tables:
            return tables.read(name)

    def tables(self) -> list[str]:
        with zipfile.ZipFile(self._tables) as tables:
            return tables.namelist()

    def strings(self, name: str) -> list[str]:
        return self.raw(name).decode().split("\n")

    def numbers(self, name: str, code: str = "I") -> "array[int]":
        numbers = array(code, self.raw(name))
        if sys.byteorder == "big":
            numbers.byteswap()
        return numbers


def read_card(folder: Path, name: str = CARD, version: int = FORMAT) -> dict[str, Any]:
    path = folder / name
    try:
        card = json.loads(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        raise WeightsError(f"{folder}: is not a trained player; it has no {name}") from None
    except (ValueError, RecursionError) as error:
        raise WeightsError(f"{path}: is not valid JSON ({error})") from None
    if not isinstance(card, dict) or "format" not in card:
        raise WeightsError(f"{path}: does not describe a trained player")
    if card["format"] not in range(1, version + 1):
        raise WeightsError(
            f"{path}: has format {card['format']!r}, and this version reads up to {version}; "
            "build or train the player again"
        )
    if not isinstance(card.get("checksums"), dict):
        raise WeightsError(f"{path}: `checksums` is missing")
    return card


def check_files(folder: Path, card: Mapping[str, Any], names: Iterable[str]) -> None:
    for path in map(folder.joinpath, names):
        if not path.is_file() or _checksum(path) != card["checksums"].get(path.name):
            raise WeightsError(f"{path}: is missing or damaged, or belongs to another player")


def write_store(
    folder: Path, postings: bytes, tables: Mapping[str, bytes], card: Mapping[str, Any]
) -> None:
    """Write into a new or empty folder: a running player has an old one's postings mapped."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / POSTINGS).write_bytes(postings)
    write_zip(folder / TABLES, tables)
    write_card(folder / CARD, {"format": FORMAT, **card}, [POSTINGS, TABLES])


def write_zip(path: Path, members: Mapping[str, bytes]) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            # A bare ZipInfo has a fixed date, so the same input gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)


def write_card(path: Path, card: Mapping[str, Any], names: Iterable[str]) -> None:
    checksums = {name: _checksum(path.with_name(name)) for name in names}
    path.write_text(json.dumps({**card, "checksums": checksums}, indent=2) + "\n", encoding="utf-8")


def _checksum(path: Path) -> int:
    total = 0
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            total = zlib.crc32(chunk, total)
    return total
