"""A trained player on disk: a folder of three files.

- `player.json`: the format's version, what it was trained on, and the other files' checksums.
- `postings.bin`: see `postings`.
- `tables.zip`: flat little-endian arrays, lists of strings, and the trees.
"""

import json
import mmap
import sys
import zipfile
import zlib
from array import array
from collections.abc import Mapping
from pathlib import Path
from typing import Any

FORMAT = 1
CARD, POSTINGS, TABLES = FILES = "player.json", "postings.bin", "tables.zip"


class WeightsError(ValueError):
    """A folder that holds no player that this version can read."""


class Store:
    def __init__(self, folder: Path) -> None:
        self.card = read_card(folder)
        for name in (POSTINGS, TABLES):
            if not (folder / name).is_file():
                raise WeightsError(f"{folder / name}: is missing")
            if checksum(folder / name) != self.card["checksums"].get(name):
                raise WeightsError(f"{folder / name}: is damaged, or belongs to another player")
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


def read_card(folder: Path) -> dict[str, Any]:
    path = folder / CARD
    try:
        card = json.loads(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        raise WeightsError(f"{folder}: is not a trained player; it has no {CARD}") from None
    except (ValueError, RecursionError) as error:
        raise WeightsError(f"{path}: is not valid JSON ({error})") from None
    if not isinstance(card, dict) or "format" not in card:
        raise WeightsError(f"{path}: does not describe a trained player")
    if card["format"] != FORMAT:
        raise WeightsError(
            f"{path}: has format {card['format']!r}, and this version reads format {FORMAT}; "
            "train the player again"
        )
    if not isinstance(card.get("checksums"), dict):
        raise WeightsError(f"{path}: `checksums` is missing")
    return card


def write_store(
    folder: Path, postings: bytes, tables: Mapping[str, bytes], card: Mapping[str, Any]
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    # A running player has the old file mapped, and would crash if it were cut short in place.
    (folder / POSTINGS).unlink(missing_ok=True)
    (folder / POSTINGS).write_bytes(postings)
    with zipfile.ZipFile(folder / TABLES, "w") as archive:
        for name, data in tables.items():
            # A bare ZipInfo has a fixed date, so the same training gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    checksums = {name: checksum(folder / name) for name in (POSTINGS, TABLES)}
    described = {"format": FORMAT, **card, "checksums": checksums}
    (folder / CARD).write_text(json.dumps(described, indent=2) + "\n", encoding="utf-8")


def checksum(path: Path) -> int:
    total = 0
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            total = zlib.crc32(chunk, total)
    return total
