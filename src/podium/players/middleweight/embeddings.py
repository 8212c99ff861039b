"""A picture's SigLIP embedding, and its thumbnails for exact matches."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from podium.players.middleweight.onnx_session import open_session
from podium.players.middleweight.ragged import Array

LONGEST_SIDE = 1_024
THUMBNAIL = 24

_SIDE, _PATCH = 224, 16
_TRIMMED_AT = 512
_FAINT = 14
"""Of 255. JPEG noise in a plain margin stays below this."""
_GRAIN = 5


class ImageFeatures(NamedTuple):
    vector: Array
    thumbnails: Array
    """Of the whole picture, and of what is inside each of its plain margins."""

    @property
    def blank(self) -> bool:
        """Whether it is plain, or only grain, which a thumbnail averages away."""
        return bool(self.thumbnails[0].reshape(-1, 3).std(axis=0).max() <= _GRAIN)


class ImageEncoder:
    def __init__(self, model: bytes, threads: int | None = None) -> None:
        self._session = open_session(model, threads)

    def embed(self, picture: Image.Image) -> Array:
        pixels = np.asarray(picture.resize((_SIDE, _SIDE), Image.Resampling.BICUBIC), np.float32)
        grid = _SIDE // _PATCH
        patches = (pixels / 127.5 - 1).reshape(grid, _PATCH, grid, _PATCH, 3)
        rows = patches.transpose(0, 2, 4, 1, 3).reshape(1, grid * grid, -1)
        return np.asarray(self._session.run(None, {"patches": rows})[0][0])

    def encode(self, picture: Image.Image) -> ImageFeatures:
        whole = picture.copy()
        whole.thumbnail((_TRIMMED_AT, _TRIMMED_AT))
        inner, framed = _inside(whole, _margin_colour(whole))
        # A flag's white stripe cannot be told from a white page, so white comes off both.
        views = whole, inner, _inside(inner, np.full(3, 255))[0]
        small = [view.resize((THUMBNAIL, THUMBNAIL), Image.Resampling.BOX) for view in views]
        vector = self.embed(inner if framed else picture)
        return ImageFeatures(vector, np.array(small).reshape(3, -1))


def _margin_colour(picture: Image.Image) -> Array | None:
    edge = _edge(np.asarray(picture, np.int16))
    colour = np.median(edge, axis=0)
    return colour if (np.abs(edge - colour).max(axis=1) <= _FAINT).mean() > 0.7 else None


def _inside(picture: Image.Image, colour: Array | None) -> tuple[Image.Image, bool]:
    """What a margin of this colour holds, and whether that is a whole rectangular picture."""
    if colour is None:
        return picture, False
    marked = np.abs(np.asarray(picture, np.int16) - colour).max(axis=2) > _FAINT
    shares = marked.mean(axis=1), marked.mean(axis=0)
    rows, columns = (np.flatnonzero(each > 0.25 * each.max()) for each in shares)
    if min(len(rows), len(columns)) < THUMBNAIL // 2:
        return picture, False
    top, bottom, left, right = map(int, (rows[0], rows[-1] + 1, columns[0], columns[-1] + 1))
    filled = _edge(marked[top + 2 : bottom - 2, left + 2 : right - 2]).mean()
    return picture.crop((left, top, right, bottom)), bool(filled > 0.75)


def _edge(pixels: Array) -> Array:
    return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
