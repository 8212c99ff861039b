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
from podium.players.middleweight.ocr import Reader
from podium.players.middleweight.sight import LONGEST_SIDE, Eye, Sight
from podium.players.middleweight.store import DETECTOR, RECOGNISER, VISION

_REMEMBERED = 256

_log = logging.getLogger("podium.players")


class Seen(NamedTuple):
    sight: Sight
    words: str


class Pictures:
    """`model` gives the bytes of a model by its name. None is loaded until a picture comes."""

    def __init__(self, model: Callable[[str], bytes]) -> None:
        self._model = model
        self._seen: dict[bytes, Seen | None] = {}

    def see(self, image: object) -> Seen | None:
        """Of a path, a data URI or a file's bytes. None, with one warning, if it is broken."""
        label, fault, data = _label(image), "", b""
        try:
            data = _bytes_of(image)
        except (OSError, ValueError) as error:
            fault = f"cannot be read: {getattr(error, 'strerror', None) or error}"
        key = hashlib.sha256(data or label.encode(errors="replace")).digest()
        if key not in self._seen:
            if len(self._seen) >= _REMEMBERED:
                del self._seen[next(iter(self._seen))]
            self._seen[key] = None
            try:
                self._seen[key] = None if fault else self._look(data)
            except InputError as error:
                fault = error.problems[0].cause
            if fault:
                _log.warning("%s %s; the question is played without it", label, fault)
        return self._seen[key]

    def _look(self, data: bytes) -> Seen:
        picture = load_picture(cast(Path, BytesIO(data)), LONGEST_SIDE)
        return Seen(self._eye.see(picture), self._reader.read(picture))

    @cached_property
    def _eye(self) -> Eye:
        return Eye(self._model(VISION))

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self._model(DETECTOR), self._model(RECOGNISER))


def _label(image: object) -> str:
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
