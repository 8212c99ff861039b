"""The trained part: from the features of a criterion to the probability that it is met."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn

from podium.audio import JudgeError
from podium.files.atomic import replace_file
from podium.judge.trained.features import Features

# Raise it with any change to the layers below, to the features, or to the models that give them.
# The names of the attributes that hold weights are part of it.
FORMAT = "1"

# An embedding is cut down to its principal components: enough to tell "a cue" from "the answer",
# and too little to learn items by heart.
_COMPONENTS = 32
_HIDDEN = 32
_POOLS = 4


class Batch(NamedTuple):
    """The words of several criteria in one run, with the criterion that owns each."""

    words: Tensor
    owners: Tensor
    whole: Tensor

    @classmethod
    def of(cls, inputs: Sequence[tuple[Tensor, Tensor]]) -> Self:
        words, whole = zip(*inputs, strict=True)
        owners = torch.repeat_interleave(torch.tensor([len(own) for own in words]))
        return cls(torch.cat(words), owners, torch.stack(whole))


class Scaler(nn.Module):
    """Measures in standard units, beside an embedding's principal components."""

    centre: Tensor
    spread: Tensor
    origin: Tensor
    axes: Tensor

    def __init__(self, measures: int, embedding: int, components: int) -> None:
        super().__init__()
        self.width = measures + components
        self.register_buffer("centre", torch.zeros(measures))
        self.register_buffer("spread", torch.ones(measures))
        self.register_buffer("origin", torch.zeros(embedding))
        self.register_buffer("axes", torch.zeros(embedding, components))

    def fit(self, measures: Tensor, embeddings: Tensor) -> None:
        self.centre, self.spread = measures.mean(0), measures.std(0).clamp(min=0.01)
        self.origin = embeddings.mean(0)
        variances, axes = torch.linalg.eigh(embeddings.T.cov())
        # At half the measures' scale, so that training leans on the measures first.
        main = slice(-self.axes.shape[1], None)
        self.axes = axes[:, main] / variances[main].mean().sqrt() / 2

    def forward(self, measures: Tensor, embeddings: Tensor) -> Tensor:
        standard = (measures - self.centre) / self.spread
        return torch.cat([standard, (embeddings - self.origin) @ self.axes], dim=-1)


class Classifier(nn.Module):
    """Learns which words of a criterion matter and whether the chain has them, then decides."""

    def __init__(self, word: int, whole: int) -> None:
        super().__init__()
        self.word = nn.Sequential(
            nn.Linear(word, _HIDDEN), nn.GELU(), nn.Linear(_HIDDEN, 2 * _POOLS)
        )
        self.verdict = nn.Sequential(
            nn.Dropout(0.1),
            nn.Linear(2 * _POOLS + whole, _HIDDEN),
            nn.GELU(),
            nn.Linear(_HIDDEN, 1),
        )

    def forward(self, batch: Batch) -> Tensor:
        matters, found = self.word(batch.words).chunk(2, dim=1)
        weights = nn.functional.softplus(matters)
        blank = torch.zeros(len(batch.whole), _POOLS)
        total = blank.index_add(0, batch.owners, weights * found.tanh())
        mean = total / (blank.index_add(0, batch.owners, weights) + 0.1)
        logits: Tensor = self.verdict(torch.cat([3 * mean, total / 5, batch.whole], dim=1))
        return logits[:, 0]


class Head(nn.Module):
    """Several classifiers, each trained without some of the items, averaged and calibrated."""

    calibration: Tensor

    def __init__(self, word: int, whole: int, embedding: int, size: int) -> None:
        super().__init__()
        self._shape = (word, whole, embedding, size)
        self.word_scale = Scaler(word, embedding, _COMPONENTS)
        self.whole_scale = Scaler(whole, 2 * embedding, _COMPONENTS)
        widths = self.word_scale.width, self.whole_scale.width
        self.markers = nn.ModuleList(Classifier(*widths) for _ in range(size))
        self.register_buffer("calibration", torch.tensor([1.0, 0.0]))

    @classmethod
    def untrained(cls, features: Sequence[Features], size: int) -> Self:
        """A head whose scales suit these features."""
        words, word_embeddings, whole, *embeddings = (
            torch.from_numpy(np.vstack(column)) for column in zip(*features, strict=True)
        )
        head = cls(words.shape[1], whole.shape[1], word_embeddings.shape[1], size)
        head.word_scale.fit(words, word_embeddings)
        head.whole_scale.fit(whole, torch.hstack(embeddings))
        return head

    def inputs(self, features: Features) -> tuple[Tensor, Tensor]:
        words, word_embeddings, whole, *embeddings = map(torch.from_numpy, features)
        return self.word_scale(words, word_embeddings), self.whole_scale(
            whole, torch.hstack(embeddings)
        )

    def probabilities(self, features: Sequence[Features]) -> list[float]:
        with torch.inference_mode():
            batch = Batch.of([self.inputs(one) for one in features])
            logits = torch.stack([classifier(batch) for classifier in self.markers]).mean(0)
            return (self.calibration[0] * logits + self.calibration[1]).sigmoid().tolist()

    def save(self, path: Path) -> None:
        weights = {name: tensor.contiguous() for name, tensor in self.state_dict().items()}
        weights["shape"] = torch.tensor(self._shape)
        replace_file(path, save(weights, metadata={"format": FORMAT}))

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with safe_open(path, "pt") as file:
                if (file.metadata() or {}).get("format") != FORMAT:
                    raise JudgeError(f"{path} is not a judge's head of format {FORMAT}")
                weights = {name: file.get_tensor(name) for name in file.offset_keys()}
            head = cls(*weights.pop("shape").tolist())
            head.load_state_dict(weights)
        except (SafetensorError, KeyError) as error:
            raise JudgeError(f"{path} is not a judge's head: {error}") from error
        return head.eval()
