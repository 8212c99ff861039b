"""Embedding short captions with SigLIP's text tower, three times as fast as it is meant to run.

The tower pads every text to 64 tokens, with no mask, and reads its result from the last. It uses a
few of the padded places as working memory. The rest hardly depend on the text, so their keys and
values are worked out once, as the mean over some sample captions.
"""

import string
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
from sentencepiece import SentencePieceProcessor

from podium.players.building.siglip import text_tower
from podium.players.middleweight.onnx_session import open_session
from podium.players.middleweight.ragged import Array

_LENGTH = 64
_LONGEST = 20
_PAD = 1
_WORKING = (63, 27, 34, 46, 41, 40, 53, 33, 50, 51, 21, 32, 56, 19, 47, 60, 45, 59, 15, 20, 28, 25)
"""The places of this checkpoint, from those whose changes with the text most reach the last one."""
_SAMPLES = """a stone bridge; marie curie; flag of kenya; the harvest by a flemish painter; granite
a photo of a heron; lisbon; neptune; cello; the odyssey; battle of midway; dna""".replace(
    "\n", "; "
)
_BATCH = 32
_UNPUNCTUATED = str.maketrans("", "", string.punctuation + "“”‘’")


class CaptionEncoder:
    def __init__(self, checkpoint: Path) -> None:
        model, self._words, self._places = text_tower(checkpoint)
        self._session = open_session(model)
        self._inputs = [each.name for each in self._session.get_inputs()]
        self._pieces = SentencePieceProcessor(str(checkpoint / "spiece.model"))
        nothing = [np.zeros((0, self._words.shape[1]), np.float32)] * (len(self._inputs) - 1)
        samples = list(map(self._tokens, _SAMPLES.split("; ")))
        _, *states = self._run(samples, range(_LENGTH), nothing)
        self._usual = [each.mean(axis=0) for each in states]

    def encode(self, captions: Sequence[str]) -> Iterator[tuple[str, Array]]:
        """Each caption with its unit vector, the shortest first."""
        tokens = {caption: self._tokens(caption) for caption in captions}
        ordered = sorted(tokens, key=lambda caption: len(tokens[caption]))
        for length, alike in groupby(ordered, key=lambda caption: len(tokens[caption])):
            places = _places_worked(length)
            recalled = [np.delete(each, places, axis=0) for each in self._usual]
            group = list(alike)
            for start in range(0, len(group), _BATCH):
                batch = group[start : start + _BATCH]
                vectors = self._run([tokens[caption] for caption in batch], places, recalled)[0]
                yield from zip(batch, vectors, strict=True)

    def _tokens(self, caption: str) -> list[int]:
        plain = " ".join(caption.lower().replace("-", " ").translate(_UNPUNCTUATED).split())
        return list(self._pieces.encode(plain)[:_LONGEST])

    def _run(
        self, batch: Sequence[list[int]], places: Sequence[int], recalled: Sequence[Array]
    ) -> list[Array]:
        padded = np.array([(tokens + [_PAD] * _LENGTH)[:_LENGTH] for tokens in batch])
        embedded = self._words[padded[:, places]] + self._places[list(places)]
        values = [embedded, *(np.tile(each, (len(batch), 1, 1)) for each in recalled)]
        return list(self._session.run(None, dict(zip(self._inputs, values, strict=True))))


def _places_worked(length: int) -> list[int]:
    """A longer text fills more of the working memory."""
    if length > 8:
        return list(range(_LENGTH))
    return sorted({*range(length + 1), *_WORKING[: 11 if length <= 5 else None]})
