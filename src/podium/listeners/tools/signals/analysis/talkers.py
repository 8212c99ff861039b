"""Who speaks when, by clustering short stretches of speech on their cepstra and pitch."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy import fft
from scipy.spatial import distance

from podium.listeners.clips import Clip
from podium.listeners.tools.signals.analysis.frames import (
    HERTZ,
    Floats,
    Span,
    decibels,
    per_clip,
    power,
    runs,
)
from podium.listeners.tools.signals.analysis.pitch import track
from podium.listeners.tools.signals.analysis.segments import envelope
from podium.listeners.tools.signals.analysis.speech import speaking

STRETCH = 1.2
COEFFICIENTS = 20
CHANCE = 6.0
"""Frames that go by before a voice makes an independent sound."""
APART = 11.0
"""The squared distance, beyond what chance gives, from which two voices are two people."""
PITCH_SPREAD = 3.5
LEAST_FRAMES = 50

_MELS = np.log1p(HERTZ / 700)
_CENTRES = np.linspace(_MELS[3], _MELS[-16], 36)
_BANK = np.maximum(1 - np.abs(_MELS[:, None] - _CENTRES) / (_CENTRES[1] - _CENTRES[0]), 0)


@dataclass(frozen=True)
class Turn(Span):
    speaker: int
    """Counted from 0, in the order in which they first speak."""


@per_clip
def turns(clip: Clip) -> list[Turn]:
    stretches, frames = _stretches(clip)
    if not stretches:
        return []
    numbers: dict[int, int] = {}
    found: list[Turn] = []
    for span, label in zip(stretches, _cluster(frames), strict=True):
        speaker = numbers.setdefault(label, len(numbers))
        if found and found[-1].speaker == speaker:
            found[-1] = replace(found[-1], end=span.end)
        else:
            found.append(Turn(span.start, span.end, speaker))
    return found


def _stretches(clip: Clip) -> tuple[list[Span], list[Floats]]:
    """Speech cut at its pauses, with the pitch and cepstrum of each voiced frame."""
    level, pitch = envelope(clip), track(clip)
    spans, frames = [], []
    for phrase in runs(speaking(clip) & (level > level.max() - 35), bridge=0.15):
        edges = np.linspace(phrase.start, phrase.end, max(1, round(phrase.seconds / STRETCH)) + 1)
        for span in (Span(*pair) for pair in pairwise(edges.tolist())):
            here = span.frames
            voiced = (pitch[here] < 75) & (level[here] > level[here].max() - 25)
            if voiced.sum() >= 12:
                bands = decibels(power(clip)[here][voiced] @ _BANK)
                cepstra = fft.dct(np.maximum(bands, bands.max() - 60))[:, 1 : COEFFICIENTS + 1]
                spans.append(span)
                frames.append(np.column_stack([pitch[here][voiced], cepstra]))
    return spans, frames


def _cluster(frames: list[Floats]) -> list[int]:
    """Merge the nearest two groups until all are `APART`. A very short one cannot stand alone."""
    deviations = np.concatenate([each[:, 1:] - each[:, 1:].mean(axis=0) for each in frames])
    spread = np.cov(deviations.T)
    whiten = np.linalg.inv(np.linalg.cholesky(spread + 0.1 * np.diag(np.diag(spread) + 1)))
    points = np.array(
        [
            [np.median(each[:, 0]) / PITCH_SPREAD, *whiten @ each[:, 1:].mean(axis=0)]
            for each in frames
        ]
    )
    sizes = np.array([len(each) for each in frames], float)
    labels = np.arange(len(frames))
    while len(alive := np.unique(labels)) > 1:
        distances = distance.squareform(distance.pdist(points[alive], "sqeuclidean"))
        doubt = 1 / sizes[alive, None] + 1 / sizes[alive]
        np.fill_diagonal(distances, np.inf)
        short = sizes[alive] < LEAST_FRAMES
        near = (distances - CHANCE * COEFFICIENTS * doubt < APART) | short | short[:, None]
        costs = np.where(near, distances / doubt, np.inf)
        if np.isinf(costs.min()):
            break
        kept, gone = alive[list(divmod(int(costs.argmin()), len(alive)))]
        points[kept] = np.average(points[[kept, gone]], axis=0, weights=sizes[[kept, gone]])
        sizes[kept] += sizes[gone]
        labels[labels == gone] = kept
    clustered: list[int] = labels.tolist()
    return clustered
