"""Trained heads, and the folder that they are kept in."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from podium.files import InputError, Problem
from podium.files.atomic import updating_folder
from podium.files.problems import causes
from podium.files.text import read_text
from podium.listeners.heads.encoder import Floats

SHIPPED = Path(__file__).parent / "weights"
CARD, WEIGHTS = "heads.json", "heads.safetensors"
FORMAT = 1

SOUNDS = "sounds"
"""The head that names what makes a sound. Each of the others names a trait of a voice."""

SPEECH = "speech"
"""The class of that head for a voice that talks."""


@dataclass(frozen=True, eq=False)
class Head:
    """A linear classifier of the encoder's states. Its last class is "none of these"."""

    name: str
    labels: tuple[str, ...]
    weights: Floats
    """Layers × width × classes."""

    bias: Floats

    def logits(self, states: Floats) -> Floats:
        logits: Floats = np.tensordot(states, self.weights, axes=2) + self.bias
        return logits


class HeadInfo(BaseModel, frozen=True):
    name: str
    labels: tuple[str, ...] = Field(min_length=1)
    clips: int
    held_out_accuracy: float


class Card(BaseModel, frozen=True):
    """What a folder holds, and what made it."""

    format: Literal[1] = 1
    encoder: str
    sources: tuple[str, ...] = ()
    heads: tuple[HeadInfo, ...]


@dataclass(frozen=True)
class Heads:
    card: Card
    heads: tuple[Head, ...]

    def save(self, folder: Path) -> None:
        from safetensors.numpy import save

        arrays: dict[str, np.ndarray] = {}
        for head in self.heads:
            arrays[f"{head.name}.weights"] = np.ascontiguousarray(head.weights, np.float16)
            arrays[f"{head.name}.bias"] = head.bias
        with updating_folder(folder) as draft:
            (draft / WEIGHTS).write_bytes(save(arrays))
            (draft / CARD).write_bytes(f"{self.card.model_dump_json(indent=2)}\n".encode())

    @classmethod
    def load(cls, folder: Path = SHIPPED) -> "Heads":
        from safetensors import SafetensorError
        from safetensors.numpy import load_file

        card = _card(folder)
        try:
            arrays = load_file(folder / WEIGHTS)
        except (OSError, SafetensorError) as error:
            raise InputError(Problem(f"cannot be read: {error}", folder / WEIGHTS)) from None
        heads = []
        for entry in card.heads:
            weights, bias = (arrays.get(f"{entry.name}.{part}") for part in ("weights", "bias"))
            classes = (len(entry.labels) + 1,)
            if weights is None or bias is None or not weights.shape[2:] == bias.shape == classes:
                cause = f"does not hold the `{entry.name}` head that {CARD} describes"
                raise InputError(Problem(cause, folder / WEIGHTS))
            heads.append(Head(entry.name, entry.labels, weights.astype(np.float32), bias))
        return cls(card, tuple(heads))


def _card(folder: Path) -> Card:
    path = folder / CARD
    if not path.is_file():
        raise InputError(Problem(f"has no {CARD}; `podium audio train` writes one", folder))
    try:
        return Card.model_validate_json(read_text(path))
    except ValidationError as error:
        if any(found["loc"] == ("format",) for found in error.errors()):
            cause = f"is not in format {FORMAT}, the newest that this Podium reads"
            raise InputError(Problem(cause, path)) from None
        raise InputError(*(Problem(cause, path) for cause in causes(error))) from None
