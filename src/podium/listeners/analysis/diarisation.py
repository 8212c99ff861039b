"""Who speaks when, by clustering short stretches of speech on their cepstra and pitch."""

from dataclasses import dataclass, replace
from itertools import pairwise

import librosa
import numpy as np
from scipy.cluster import vq
from scipy.spatial import distance

from podium.listeners.analysis.frames import WINDOW, Floats, Span, per_clip, power, runs
from podium.listeners.analysis.pitch import track
from podium.listeners.analysis.segments import envelope
from podium.listeners.analysis.speech import speech_frames
from podium.listeners.clips import RATE, Clip

STRETCH = 1.2
COEFFICIENTS = 20
CHANCE = 6.0
"""Frames that go by before a voice makes an independent sound."""
APART = 9.0
"""The squared distance, beyond what chance gives, from which two voices are two people."""
PITCH_SPREAD = 3.5
LEAST_FRAMES = 50
_BANDS = librosa.filters.mel(
    sr=RATE, n_fft=WINDOW, n_mels=34, fmin=90, fmax=7500, htk=True, norm=None
)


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
    for phrase in runs(speech_frames(clip) & (level > level.max() - 35), bridge=0.15):
        edges = np.linspace(phrase.start, phrase.end, max(1, round(phrase.seconds / STRETCH)) + 1)
        for span in (Span(*pair) for pair in pairwise(edges.tolist())):
            here = span.frames
            voiced = (pitch[here] < 75) & (level[here] > level[here].max() - 25)
            if voiced.sum() >= 12:
                bands = librosa.power_to_db(
                    _BANDS @ power(clip)[here][voiced].T, amin=1e-14, top_db=60
                )
                cepstra = librosa.feature.mfcc(S=bands, n_mfcc=COEFFICIENTS + 1)[1:].T
                spans.append(span)
                frames.append(np.column_stack([pitch[here][voiced], cepstra]))
    return spans, frames


def _cluster(frames: list[Floats]) -> list[int]:
    """Distance decides how many voices there are, and direction which is which.

    A shout lies far from everything, so by distance it would take a voice's place.
    """
    points = _points(frames)
    count = _count(points, np.array([len(each) for each in frames], float))
    if count == 1:
        return [0] * len(frames)
    directions = points - points.mean(axis=0)
    directions /= np.linalg.norm(directions, axis=1, keepdims=True) + 1e-9
    centres, _ = vq.kmeans(directions, count, iter=30, seed=0)
    labels: list[int] = vq.vq(directions, centres)[0].tolist()
    return labels


def _points(frames: list[Floats]) -> Floats:
    """Each stretch's pitch and mean cepstrum, in units of how much they vary within one voice."""
    deviations = np.concatenate([each[:, 1:] - each[:, 1:].mean(axis=0) for each in frames])
    spread = np.cov(deviations.T)
    whiten = np.linalg.inv(np.linalg.cholesky(spread + 0.1 * np.diag(np.diag(spread) + 1)))
    pitches = [np.median(each[:, 0]) / PITCH_SPREAD for each in frames]
    return np.column_stack([pitches, [whiten @ each[:, 1:].mean(axis=0) for each in frames]])


def _count(points: Floats, sizes: Floats) -> int:
    """Merge the nearest two groups until all are `APART`. A very short one cannot stand alone."""
    points = points.copy()
    while len(points) > 1:
        distances = distance.squareform(distance.pdist(points, "sqeuclidean"))
        np.fill_diagonal(distances, np.inf)
        doubt = 1 / sizes[:, None] + 1 / sizes
        short = sizes < LEAST_FRAMES
        near = (distances - CHANCE * COEFFICIENTS * doubt < APART) | short | short[:, None]
        costs = np.where(near, distances / doubt, np.inf)
        if np.isinf(costs.min()):
            break
        kept, gone = divmod(int(costs.argmin()), len(points))
        points[kept] = np.average(points[[kept, gone]], axis=0, weights=sizes[[kept, gone]])
        sizes[kept] += sizes[gone]
        points, sizes = np.delete(points, gone, axis=0), np.delete(sizes, gone)
    return len(points)
