"""Audio embeddings: the hidden states of Whisper's encoder, for each half second of sound."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from podium.listeners.analysis.frames import per_clip
from podium.listeners.clips import RATE, Clip
from podium.models import Checkpoint

Floats = NDArray[np.float32]

FRAME = 320
"""Samples in one of the encoder's frames."""

_FRAMES_A_STEP = 25
_PAUSE_FRAMES = 35
_MARGIN_FRAMES = 8
_LONGEST_FRAMES = 500
_SILENT_DB = -65.0
_RANGE_DB = 55.0


@dataclass(frozen=True, eq=False)
class Segment:
    """Unbroken sound, in steps of about half a second."""

    edges: Floats
    """When each step starts, and when the last one ends."""

    levels: Floats
    """Each step's loudness, in decibels."""

    states: Floats
    """The mean of each step's frames: steps × layers × width."""

    def part(self, start: int, end: int) -> "Segment":
        return Segment(self.edges[start : end + 1], self.levels[start:end], self.states[start:end])


def loudness_weights(levels: Floats) -> Floats:
    """How much each step counts. The hush between two barks says nothing about the dog."""
    weights: Floats = 10 ** ((levels - levels.max()) / 30)
    return weights


def pooled(segments: Sequence[Segment]) -> Floats:
    states = np.concatenate([segment.states for segment in segments])
    levels = np.concatenate([segment.levels for segment in segments])
    mean: Floats = np.average(states, axis=0, weights=loudness_weights(levels))
    return mean


class Encoder:
    """Reads only what is not silent, and pads nothing: a clip of 3 s costs a tenth of Whisper's
    usual window, and sounds on either side of a pause do not colour each other."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.segments = per_clip(self._segments)
        """One pass over a clip serves every head."""

    def _segments(self, clip: Clip) -> list[Segment]:
        levels = _levels(clip.mono)
        return [
            self._segment(clip.mono[first * FRAME : last * FRAME], levels[first:last], first)
            for first, last in _non_silent(levels)
        ]

    def _segment(self, samples: Floats, levels: Floats, first: int) -> Segment:
        frames = len(levels)
        edges = np.linspace(0, frames, max(1, round(frames / _FRAMES_A_STEP)) + 1).astype(int)
        steps = list(pairwise(edges))
        states = [[layer[a:b].mean(axis=0) for a, b in steps] for layer in self._layers(samples)]
        return Segment(
            edges=((first + edges) * FRAME / RATE).astype(np.float32),
            levels=np.array([levels[a:b].max() for a, b in steps]),
            states=np.array(states).swapaxes(0, 1),
        )

    def _layers(self, samples: Floats) -> list[Floats]:
        import torch
        from torch.nn.functional import gelu, layer_norm

        extractor, model = self._loaded
        mel = extractor(samples, sampling_rate=RATE, padding="longest", return_tensors="pt")
        found = []
        with torch.inference_mode():
            # The model's own `forward` takes nothing but 30 s.
            state = gelu(model.conv2(gelu(model.conv1(mel.input_features)))).transpose(1, 2)
            state = state + model.embed_positions.weight[: state.shape[1]]
            for layer in model.layers:
                state = layer(state, None)
                # A few frames hold huge values, which would drown the rest in a mean.
                found.append(layer_norm(state[0], state.shape[2:]).numpy())
        return found

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        checkpoint = whisper_checkpoint(self.source)
        model = checkpoint.load_model("WhisperModel", unused="decoder.")
        return checkpoint.load("WhisperFeatureExtractor"), model.encoder


def whisper_checkpoint(source: str) -> Checkpoint:
    checkpoint = Checkpoint(source)
    if (kind := checkpoint.config.model_type) != "whisper":
        raise checkpoint.error(f"it is a {kind}, not a whisper")
    return checkpoint


def non_silent(clip: Clip) -> list[tuple[float, float]]:
    """When each segment starts and ends."""
    return [(a * FRAME / RATE, b * FRAME / RATE) for a, b in _non_silent(_levels(clip.mono))]


def _levels(samples: Floats) -> Floats:
    frames = samples[: len(samples) // FRAME * FRAME].reshape(-1, FRAME)
    levels: Floats = 10 * np.log10(frames.var(axis=1) + 1e-12)
    return levels


def _non_silent(levels: Floats) -> Iterator[tuple[int, int]]:
    """The frames between long pauses, in pieces of at most ten seconds."""
    if len(levels) < 2:
        return
    heard = np.flatnonzero(levels > max(_SILENT_DB, levels.max() - _RANGE_DB))
    for run in np.split(heard, np.flatnonzero(np.diff(heard) > _PAUSE_FRAMES) + 1):
        if len(run):
            first = max(0, run[0] - _MARGIN_FRAMES)
            last = min(len(levels), run[-1] + 1 + _MARGIN_FRAMES)
            pieces = math.ceil((last - first) / _LONGEST_FRAMES)
            yield from pairwise(np.linspace(first, last, pieces + 1).astype(int).tolist())
