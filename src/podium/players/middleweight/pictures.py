"""The pictures of a request, each opened, embedded and read once."""

import base64
import hashlib
import logging
from collections.abc import Callable
from functools import cached_property
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import NamedTuple, cast

from podium.files.pictures import load_picture
from podium.files.problems import InputError, quote
from podium.players.middleweight.embeddings import LONGEST_SIDE, ImageEncoder, ImageFeatures
from podium.players.middleweight.ocr import OcrReader
from podium.players.middleweight.store import DETECTOR, RECOGNISER, VISION

_CACHE_SIZE = 256

_log = logging.getLogger("podium.players")


class Picture(NamedTuple):
    features: ImageFeatures
    text: str


class PictureCache:
    """`model` gives the bytes of a model by its name. None is loaded until a picture comes."""

    def __init__(self, model: Callable[[str], bytes]) -> None:
        self._model = model
        self._cache: dict[bytes, Picture | None] = {}

    def get(self, image: object) -> Picture | None:
        """Of a path, a data URI or a file's bytes. None, with one warning, if it is broken."""
        name, fault, data = _describe(image), "", b""
        try:
            data = _bytes_of(image)
        except (OSError, ValueError) as error:
            fault = f"cannot be read: {getattr(error, 'strerror', None) or error}"
        key = hashlib.sha256(data or name.encode(errors="replace")).digest()
        if key not in self._cache:
            if len(self._cache) >= _CACHE_SIZE:
                del self._cache[next(iter(self._cache))]
            self._cache[key] = None
            try:
                self._cache[key] = None if fault else self._analyse(data)
            except InputError as error:
                fault = error.problems[0].cause
            if fault:
                _log.warning("%s %s; the question is played without it", name, fault)
        return self._cache[key]

    def _analyse(self, data: bytes) -> Picture:
        picture = load_picture(cast(Path, BytesIO(data)), LONGEST_SIDE)
        return Picture(self._encoder.encode(picture), self._reader.read(picture))

    @cached_property
    def _encoder(self) -> ImageEncoder:
        return ImageEncoder(self._model(VISION))

    @cached_property
    def _reader(self) -> OcrReader:
        return OcrReader(self._model(DETECTOR), self._model(RECOGNISER))


def _describe(image: object) -> str:
    is_path = isinstance(image, str | PathLike) and not str(image).startswith("data:")
    return quote(str(image), 200) if is_path else "a picture"


def _bytes_of(image: object) -> bytes:
    if isinstance(image, bytes):
        return image
    if isinstance(image, str) and image.startswith("data:"):
        return base64.b64decode(image.partition(",")[2])
    if not isinstance(image, str | PathLike):
        raise ValueError("it is not a path or a data URI")
    if (path := Path(image)).exists() and not path.is_file():
        raise ValueError("it is not a file")
    return path.read_bytes()
