"""OCR of level lines of text, with the PP-OCR models.

RapidOCR's own driver needs OpenCV and Shapely, which would weigh more than the models.
"""

from collections.abc import Iterator

import numpy as np
from PIL import Image

from podium.players.middleweight.onnx_session import open_session
from podium.players.middleweight.ragged import Array

Box = tuple[int, int, int, int]

_SEARCHED_AT, _GRID = 512, 32
_LINE_HEIGHT, _WIDEST_LINE = 48, 1_280
_INK, _LINE, _SURE = 0.3, 0.6, 0.85
_MOST_LINES = 16
_UNCLIP = 1.6
"""The detector marks a line's core, which is grown by this many times its area ÷ its perimeter."""


class OcrReader:
    def __init__(self, detector: bytes, recogniser: bytes) -> None:
        self._detector, self._recogniser = open_session(detector), open_session(recogniser)
        letters = self._recogniser.get_modelmeta().custom_metadata_map["character"]
        self._letters = ["", *letters.splitlines(), " "]

    def read(self, picture: Image.Image) -> str:
        """The largest lines, from the top down."""
        scale = _SEARCHED_AT / max(picture.size)
        width, height = (max(round(side * scale / _GRID), 1) * _GRID for side in picture.size)
        ink = self._detector.run(None, {"x": _tensor(picture, width, height)})[0][0, 0]
        boxes = [box for box in _text_boxes(ink > _INK, 0, 0) if _is_a_line(ink, box)]
        largest = sorted(boxes, key=lambda box: box[1] - box[3])[:_MOST_LINES]
        lines = []
        for left, top, right, bottom in sorted(largest, key=boxes.index):
            grown = _UNCLIP * (right - left) * (bottom - top) / (2 * (right - left + bottom - top))
            box = np.array([left - grown, top - grown, right + grown, bottom + grown])
            x0, y0, x1, y1 = np.clip(box / ([width, height] * 2), 0, 1) * (picture.size * 2)
            lines.append(self._line(picture.crop((int(x0), int(y0), int(x1) + 1, int(y1) + 1))))
        return " ".join(line for line in lines if sum(map(str.isalnum, line)) > 2)

    def _line(self, strip: Image.Image) -> str:
        width = min(max(_LINE_HEIGHT * strip.width // strip.height, _GRID), _WIDEST_LINE)
        chances = self._recogniser.run(None, {"x": _tensor(strip, width, _LINE_HEIGHT)})[0][0]
        best = chances.argmax(axis=1)
        kept = (best > 0) & (np.diff(best, prepend=0) != 0)
        if not kept.any() or chances.max(axis=1)[kept].mean() < _SURE:
            return ""
        return "".join(self._letters[letter] for letter in best[kept]).strip()


def _tensor(picture: Image.Image, width: int, height: int) -> Array:
    """The models were trained on OpenCV's order of colours."""
    pixels = np.asarray(picture.resize((width, height), Image.Resampling.BILINEAR), np.float32)
    return (pixels[None, :, :, ::-1] / 127.5 - 1).transpose(0, 3, 1, 2)


def _text_boxes(marked: Array, left: int, top: int) -> Iterator[Box]:
    """Cut along empty rows, then empty columns, until no cut is left."""
    rows, columns = _runs(marked.max(axis=1)), _runs(marked.max(axis=0))
    if len(rows) > 1:
        for start, end in rows:
            yield from _text_boxes(marked[start:end], left, top + start)
    elif len(columns) > 1:
        for start, end in columns:
            yield from _text_boxes(marked[:, start:end], left + start, top)
    elif rows:
        yield left + columns[0][0], top + rows[0][0], left + columns[0][1], top + rows[0][1]


def _runs(marked: Array) -> list[list[int]]:
    edges = np.flatnonzero(np.diff(marked, prepend=False, append=False))
    return list(edges.reshape(-1, 2).tolist())


def _is_a_line(ink: Array, box: Box) -> bool:
    left, top, right, bottom = box
    return bool(right - left > bottom - top > 2 and ink[top:bottom, left:right].mean() > _LINE)
