"""Reading a gallery of named pictures, and the tables of `middleweight.gallery`."""

import logging
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import AfterValidator, Field

from podium.files import InputError, Problem, Problems, Row, Text, read_records, some
from podium.files.pictures import load_picture
from podium.players.building.cache import cached_vectors, digest
from podium.players.middleweight.embeddings import LONGEST_SIDE, THUMBNAIL, ImageEncoder
from podium.players.middleweight.ragged import Array
from podium.players.progress import Progress, with_progress

LISTING = "gallery.jsonl"
MOST_PICTURES = 20_000

_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".avif")
_THUMBNAILS = (3, THUMBNAIL * THUMBNAIL * 3)
_LONGEST_TITLE = 200
_LOWEST_BAR = 0.82
"""Pictures of different things of one kind, such as two paintings, are often nearly this alike."""
_LOWEST_MAP_BAR = 0.85
"""Maps of different places are this alike, which a gallery with few of them cannot show."""
_SERIAL = re.compile(r"(?:(?:img|image|dscn?|pxl|photo|pic)[\W_]*)?[\d\W_]+|[\da-f]{12,}", re.I)

_log = logging.getLogger("podium.players")


class GalleryItem(NamedTuple):
    title: str
    kind: str
    image: Path


def _title(text: str) -> str:
    if not 0 < len(title := _tidy(text)) <= _LONGEST_TITLE:
        raise ValueError(f"should have from 1 to {_LONGEST_TITLE} characters")
    return title


class _Row(Row):
    title: Annotated[Text, AfterValidator(_title)]
    image: Annotated[str, Field(min_length=1)]
    kind: Text | None = None


def read_galleries(paths: Sequence[Path]) -> list[GalleryItem]:
    """Each is a listing, a folder that has one, or a folder of pictures named by title."""
    items: list[GalleryItem] = []
    with Problems() as problems:
        for path in paths:
            with problems.gather():
                listing = path / LISTING if path.is_dir() else path
                by_name = path.is_dir() and not listing.exists()
                faults = len(problems.found)
                found = list(_named(path) if by_name else _listed(listing, problems))
                if not found and len(problems.found) == faults:
                    problems.add("holds no pictures", path)
                items += found
    if len(items) > MOST_PICTURES:
        raise InputError(Problem(f"is over the limit of {MOST_PICTURES:,} pictures", some(paths)))
    return list(dict.fromkeys(items))


def _listed(listing: Path, problems: Problems) -> Iterator[GalleryItem]:
    for record in read_records(listing, problems):
        if row := record.parse(_Row, problems):
            image = listing.parent / row.image.replace("\\", "/")
            yield GalleryItem(row.title, (row.kind or "").strip().lower(), image)


def _named(folder: Path) -> Iterator[GalleryItem]:
    for file in sorted(folder.rglob("*")):
        hidden = any(part.startswith(".") for part in file.relative_to(folder).parts)
        if file.suffix.lower() in _SUFFIXES and not hidden:
            by_folder = file.parent != folder and _SERIAL.fullmatch(file.stem)
            title = file.parent.name if by_folder else file.stem
            yield GalleryItem(_tidy(title.replace("_", " ")), "", file)


def _tidy(title: str) -> str:
    return unicodedata.normalize("NFC", " ".join(title.encode(errors="replace").decode().split()))


def gallery_tables(
    items: Iterable[GalleryItem],
    version: str,
    open_encoder: Callable[[], ImageEncoder],
    progress: Progress,
) -> tuple[list[GalleryItem], dict[str, Array]]:
    """The items whose pictures are sound, and their tables."""
    encoder, keys = cache(open_encoder), {}
    for item in (items := list(items)):
        try:
            load_picture(item.image, THUMBNAIL)
            keys[item] = digest([item.image])
        except InputError as error:
            _log.warning("%s; the gallery is built without it", error)
    if items and not keys:
        raise InputError("none of the gallery's pictures can be read")
    files = {key: item.image for item, key in keys.items()}

    def embed(missing: list[str]) -> Iterator[tuple[str, Array]]:
        for key in with_progress("Embedding the gallery", missing, progress):
            features = encoder().encode(load_picture(files[key], LONGEST_SIDE))
            yield key, np.concatenate([features.vector, features.thumbnails.ravel()])

    cached = cached_vectors(f"pictures-{version}", list(files), embed)
    pixels = _THUMBNAILS[0] * _THUMBNAILS[1]
    rows = np.array([cached[key] for key in keys.values()] or np.zeros((0, pixels)))
    vectors = rows[:, :-pixels].astype(np.float32)
    titles = np.array([item.title for item in keys])
    bars = [
        (vectors @ vector)[titles != title].max(
            initial=_LOWEST_MAP_BAR if kind == "map" else _LOWEST_BAR
        )
        for vector, (title, kind, _) in zip(vectors, keys, strict=True)
    ]
    return list(keys), {
        "vectors": vectors.astype(np.float16),
        "thumbnails": rows[:, -pixels:].astype(np.uint8).reshape(-1, *_THUMBNAILS),
        "bars": np.array(bars, np.float32),
    }
