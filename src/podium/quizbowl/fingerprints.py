"""Hashes of what a question shows, by which scoring tells that a run was played on others.

They leave out the answers, so that an answer can be corrected after a run.
"""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from podium.quizbowl.questions import Bonus, Tossup

_DIGITS = 16


class Fingerprint(NamedTuple):
    """`pictures` has a hash for each place where one can stand, which is blank if it is missing."""

    text: str
    pictures: list[str]


def fingerprint(question: Tossup | Bonus) -> Fingerprint:
    """Runs store these, so a change to what is hashed needs a new version of their format."""
    if isinstance(question, Tossup):
        words = [token.text or [token.kind] for token in question.tokens]
        shown: list[object] = [words, question.marked_points]
        pictures = [token.picture for token in question.tokens if token.kind == "image"]
    else:
        shown = [question.leadin.split(), [(p.number, p.text.split()) for p in question.parts]]
        pictures = [question.leadin_picture, *(part.picture for part in question.parts)]
    text = hashlib.sha256(json.dumps(shown).encode()).hexdigest()[:_DIGITS]
    return Fingerprint(text, [picture_digest(picture).hex()[:_DIGITS] for picture in pictures])


def picture_digest(picture: Path | None) -> bytes:
    """The SHA-256 of a picture's file, or nothing if it is missing."""
    with suppress(OSError, ValueError):
        if picture and picture.is_file():
            with picture.open("rb") as file:
                return hashlib.file_digest(file, "sha256").digest()
    return b""
