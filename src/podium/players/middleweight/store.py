"""A built player on disk. Every array and model is deflated, since size counts.

- `middleweight.json`: the format's version, what it was built from, and each file's checksum.
- `player.json`, `postings.bin`, `tables.zip`: the index, as the Lightweight player stores it.
- `mentions.npz`, `things.npz`, `gallery.npz`: see `mentions`, `recognition` and `gallery`.
- `models.npz`: the ONNX models, each as a zlib stream.
"""

import json
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from podium.players.lightweight.store import WeightsError, checksum
from podium.players.middleweight.lists import Array

FORMAT = 1
CARD = "middleweight.json"
MENTIONS, THINGS, GALLERY, MODELS = FILES = tuple(
    f"{name}.npz" for name in ("mentions", "things", "gallery", "models")
)
VISION, DETECTOR, RECOGNISER = "vision", "detector", "recogniser"


def check_folder(folder: Path) -> None:
    try:
        card = json.loads((folder / CARD).read_bytes())
        version, checksums = card["format"], dict(card["checksums"])
    except (OSError, ValueError, LookupError, TypeError):
        raise WeightsError(f"{folder}: is not a built player; it has no sound {CARD}") from None
    if version != FORMAT:
        raise WeightsError(
            f"{folder / CARD}: has format {version!r}, and this version reads format {FORMAT}; "
            "build the player again"
        )
    for name in FILES:
        if not (folder / name).is_file() or checksum(folder / name) != checksums.get(name):
            raise WeightsError(f"{folder / name}: is missing or damaged; build the player again")


def read_arrays(path: Path) -> dict[str, Array]:
    with np.load(path) as arrays:
        return dict(arrays)


def read_model(folder: Path, name: str) -> bytes:
    with np.load(folder / MODELS) as models:
        return zlib.decompress(models[name].data)


def to_array(value: object) -> Array:
    return np.frombuffer(json.dumps(value, ensure_ascii=False).encode(), np.uint8)


def from_array(array: Array) -> Any:
    return json.loads(array.tobytes())
