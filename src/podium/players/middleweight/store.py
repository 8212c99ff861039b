"""A built player on disk. Every array and model is deflated, since size counts.

- `middleweight.json`: the format's version, what it was built from, and each file's checksum.
- `player.json`, `postings.bin`, `tables.zip`: the index, as the Lightweight player stores it.
- `mentions.npz`, `things.npz`, `gallery.npz`: see `mentions`, `recognition` (labels) and `gallery`.
- `models.npz`: the ONNX models, each as a zlib stream.
"""

import json
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from podium.players.lightweight.store import Store, check_files, read_card
from podium.players.middleweight.ragged import Array

FORMAT = 1
CARD = "middleweight.json"
MENTIONS, LABELS, GALLERY, MODELS = FILES = tuple(
    f"{name}.npz" for name in ("mentions", "things", "gallery", "models")
)
VISION, DETECTOR, RECOGNISER = "vision", "detector", "recogniser"


def open_index(folder: Path) -> Store:
    """Check every file of a built player, and open its index."""
    check_files(folder, read_card(folder, CARD, FORMAT), FILES)
    return Store(folder)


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
