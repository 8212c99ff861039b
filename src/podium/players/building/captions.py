"""Embedding captions with SigLIP's text tower."""

import string
from collections.abc import Iterator, Sequence
from pathlib import Path

from sentencepiece import SentencePieceProcessor

from podium.players.building.siglip import text_tower
from podium.players.middleweight.onnx_session import open_session
from podium.players.middleweight.ragged import Array

_LENGTH = 64
"""The tower was trained on texts padded to this with end marks, and with no mask."""
_BATCH = 8
_UNPUNCTUATED = str.maketrans("", "", string.punctuation + "“”‘’")


def embed_captions(checkpoint: Path, captions: Sequence[str]) -> Iterator[tuple[str, Array]]:
    """Each caption with its unit vector."""
    model, embeddings = text_tower(checkpoint)
    session = open_session(model)
    pieces = SentencePieceProcessor(str(checkpoint / "spiece.model"))

    def tokens(caption: str) -> list[int]:
        words = caption.lower().replace("-", " ").translate(_UNPUNCTUATED).split()
        found: list[int] = pieces.encode(" ".join(words))[: _LENGTH - 1]
        return found + [pieces.eos_id()] * (_LENGTH - len(found))

    for start in range(0, len(captions), _BATCH):
        batch = captions[start : start + _BATCH]
        [vectors] = session.run(None, {"tokens": embeddings[list(map(tokens, batch))]})
        yield from zip(batch, vectors, strict=True)
