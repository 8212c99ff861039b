"""A clip as spectra and levels, a hundred to the second."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import wraps
from itertools import pairwise
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import librosa
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import ndimage

from podium.listeners.clips import RATE, Clip

HOP = 160
FPS = RATE // HOP
WINDOW = 512
HERTZ = librosa.fft_frequencies(sr=RATE, n_fft=WINDOW)
INAUDIBLE = -75.0
"""Decibels below full scale at which sound counts as silence."""

Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
T = TypeVar("T")


@dataclass(frozen=True)
class Span:
    start: float
    end: float

    @property
    def seconds(self) -> float:
        return self.end - self.start

    @property
    def frames(self) -> slice:
        first = round(self.start * FPS)
        return slice(first, max(first + 1, round(self.end * FPS)))

    def holds(self, time: float) -> bool:
        # An onset is placed a little before the level crosses its threshold.
        return self.start - 0.06 <= time < self.end

    def split(self, times: Iterable[float], shortest: float) -> list["Span"]:
        """Cut at each of the times, unless that leaves a part no longer than `shortest`."""
        cuts = [self.start]
        for time in sorted(times):
            if cuts[-1] + shortest < time < self.end - shortest:
                cuts.append(time)
        return [Span(*edges) for edges in pairwise([*cuts, self.end])]


def per_clip(measure: Callable[[Clip], T]) -> Callable[[Clip], T]:
    """Keep a measurement for as long as its clip lives."""
    kept: WeakKeyDictionary[Clip, T] = WeakKeyDictionary()

    @wraps(measure)
    def cached(clip: Clip) -> T:
        if clip not in kept:
            kept[clip] = measure(clip)
        return kept[clip]

    return cached


def decibels(power: Floats | float) -> Floats:
    level: Floats = librosa.power_to_db(np.asarray(power), amin=1e-12, top_db=None)
    return level


def spectrum(clip: Clip, span: Span, window: int, size: int) -> Floats:
    """The mean magnitude spectrum of a span, through windows no longer than the span."""
    samples = clip.mono[max(0, round(span.start * RATE)) : max(0, round(span.end * RATE))]
    if (window := min(window, len(samples))) < 16:
        return np.zeros(size // 2 + 1)
    # Padded so that the first window begins with the span, and the last ends within it.
    padded = librosa.util.pad_center(samples - samples.mean(), size=len(samples) + size - window)
    hop = max(window // 3, len(samples) // 64)
    frames = librosa.stft(padded, n_fft=size, hop_length=hop, win_length=window, center=False)
    mean: Floats = np.abs(frames).mean(axis=1) / (window / 2)
    return mean


@per_clip
def power(clip: Clip) -> Floats:
    """Frames by frequencies. A frame's sum is its mean square."""
    padded = np.pad(clip.mono - clip.mono.mean(), WINDOW // 2)
    frames = librosa.stft(padded, n_fft=WINDOW, hop_length=HOP, center=False)
    squares: Floats = np.abs(frames.T) ** 2 / (3 / 16 * WINDOW**2)
    return squares


@per_clip
def levels(clip: Clip) -> Floats:
    return decibels(ndimage.uniform_filter1d(power(clip).sum(axis=1), 3))


@per_clip
def background(clip: Clip) -> Floats:
    """The spectrum of the hiss or hum behind the sounds: that of the quietest quarter second."""
    frames = power(clip)
    width = FPS // 4
    if len(frames) < 3 * width:
        return np.zeros(len(HERTZ), np.float32)
    slow = sliding_window_view(frames.sum(axis=1), width).mean(axis=1)
    first = int(slow.argmin())
    quietest = frames[first : first + width].mean(axis=0)
    # The median keeps the partials of a fading note out of it.
    smooth: Floats = ndimage.median_filter(quietest, 9, mode="nearest")
    # Rumble rises too steeply for the median, and wavers most.
    smooth[:6] = np.clip(1.5 * quietest[:6], smooth[:6], 6 * smooth[:6].max())
    # The ups and downs of rain or an engine are not sounds in front of it, but a faint beep is.
    rise = frames.sum(axis=1).max() / (smooth.sum() + 1e-20)
    narrow = (frames.max(axis=0) - 100 * smooth).clip(0).sum() > 0.2 * smooth.sum()
    stands_out = rise > 10 or narrow
    return smooth if stands_out else np.zeros_like(smooth)


@per_clip
def foreground(clip: Clip) -> Floats:
    """`power`, less the background."""
    smooth = ndimage.uniform_filter(power(clip), 3)
    above: Floats = np.where(smooth > 5 * background(clip), power(clip), 0)
    return above


def coverage(clip: Clip, parts: Iterable[Span], span: Span) -> float:
    """The share of a span that its parts take up, with loud moments counting for more."""
    amplitude = sum((10 ** (levels(clip)[part.frames] / 20)).sum() for part in parts)
    return float(amplitude / (10 ** (levels(clip)[span.frames] / 20)).sum())


def runs(flags: Flags, bridge: float = 0.0) -> list[Span]:
    """The stretches of frames that are true, joined across gaps shorter than `bridge`."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)) / FPS
    spans: list[Span] = []
    for start, end in edges.reshape(-1, 2).tolist():
        if spans and start - spans[-1].end < bridge:
            start = spans.pop().start
        spans.append(Span(start, end))
    return spans
