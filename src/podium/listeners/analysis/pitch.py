"""Pitch, in MIDI numbers: frame by frame, and from the partials of one steady sound."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft, ndimage

from podium.listeners.analysis.frames import Floats, Span, magnitudes, per_clip, spectrum
from podium.listeners.analysis.segments import envelope
from podium.listeners.clips import RATE, Clip

CANDIDATES = np.arange(26, 108, 0.2)
WINDOWS = (2048, 1024, 512, 256, 128)
PRIMES = (1, 2, 3, 5, 7, 11, 13, 17, 19, 23)
VOICED = 0.28
SIZE = 8192


def hertz_of(pitch: Floats | float) -> Floats:
    hertz: Floats = 440 * np.exp2((pitch - 69) / 12)
    return hertz


def pitch_of(hertz: Floats) -> Floats:
    pitch: Floats = 69 + 12 * np.log2(hertz / 440)
    return pitch


@cache
def _kernels(window: int) -> tuple[Floats, Floats]:
    """The weight of each frequency, and a comb for each candidate that this window suits."""
    hertz = fft.rfftfreq(2 * window, 1 / RATE)[1:]
    density = 1 / (hertz + 229)
    ratio = hertz[:, None] / hertz_of(CANDIDATES)
    combs = np.zeros_like(ratio)
    for prime in PRIMES:
        away = np.abs(ratio - prime)
        combs += np.cos(2 * np.pi * ratio) * np.select([away < 0.25, away < 0.75], [1, 0.5])
    combs /= np.sqrt(hertz)[:, None]
    combs *= density[:, None] / np.sqrt(density @ np.maximum(combs, 0) ** 2 + 1e-20)
    best = np.clip(8 * RATE / hertz_of(CANDIDATES), min(WINDOWS), max(WINDOWS))
    share = np.maximum(1 - np.abs(np.log2(best / window)), 0)
    return density.astype(np.float32), (combs * share).astype(np.float32)


@per_clip
def track(clip: Clip) -> Floats:
    """Each frame's pitch by Camacho's SWIPE′, or NaN where it has none."""
    pitches = []
    for blocks in zip(*(magnitudes(clip.mono, w, 2 * w) for w in WINDOWS), strict=True):
        strength = np.zeros((len(blocks[0]), len(CANDIDATES)), np.float32)
        for window, block in zip(WINDOWS, blocks, strict=True):
            density, combs = _kernels(window)
            strength += np.sqrt(block[:, 1:] / (block[:, 1:] @ density + 1e-12)[:, None]) @ combs
        best = CANDIDATES[strength.argmax(axis=1)]
        pitches.append(np.where(strength.max(axis=1) > VOICED, best, np.nan))
    return np.where(envelope(clip) > 1, np.concatenate(pitches), np.nan)


def steadiness(clip: Clip, span: Span, within: float = 0.3) -> float:
    """The share of a span's loud frames around which the pitch holds for an eighth of a second."""
    nearby = sliding_window_view(np.pad(track(clip)[span.frames], 6, "edge"), 13)
    level = envelope(clip)[span.frames]
    return float((np.ptp(nearby, axis=1) < within)[level > level.max() - 15].mean())


@dataclass(frozen=True)
class Partials:
    """The peaks of a spectrum from low to high, and the share of its power that they hold."""

    hertz: Floats
    amplitudes: Floats
    share: float

    def salience(self, pitches: Floats) -> Floats:
        """How well the harmonics of each pitch meet the peaks, less the peaks between them."""
        ratio = self.hertz / hertz_of(pitches)[:, None]
        harmonic = np.maximum(ratio.round(), 1)
        away = np.abs(ratio - harmonic)
        fit = np.exp(-((away / (0.02 * harmonic**0.8)) ** 2))
        between = np.exp(-(((away - 0.5) / 0.06) ** 2))
        total: Floats = ((fit - 0.5 * between) * 0.86**harmonic) @ self.amplitudes**0.6
        return total

    def pitch(self) -> float:
        return float(CANDIDATES[self.salience(CANDIDATES).argmax()])

    def harmonicity(self, pitch: float) -> float:
        """The share of the peaks' power that lies on this pitch's harmonics."""
        ratio = self.hertz / hertz_of(pitch)
        near = np.abs(ratio - ratio.round()) < np.minimum(0.03 * ratio.round(), 0.15)
        return float((self.amplitudes[near] ** 2).sum() / ((self.amplitudes**2).sum() + 1e-20))


def fine_spectrum(clip: Clip, span: Span) -> Floats:
    return spectrum(clip, span, SIZE // 2, SIZE)


def partials(heard: Floats, less: Floats | float = 0.0) -> Partials:
    """The peaks of a fine spectrum. `less` is a spectrum that was sounding already."""
    coarse = ndimage.median_filter(heard[::4], 51, mode="mirror")
    around = np.repeat(coarse, 4)[: len(heard)]
    tall = (heard > 3.5 * around) & (heard > heard.max() / 200)
    bins = np.flatnonzero(tall & (heard == ndimage.maximum_filter1d(heard, 9)))
    bins = bins[(bins > 16) & (bins < len(heard) - 1)]
    below, peak, above = np.log(heard[bins + np.array([[-1], [0], [1]])] + 1e-12)
    offset = 0.5 * (below - above) / (below - 2 * peak + above - 1e-9)
    amplitudes = np.maximum(heard - less, 0.1 * heard)[bins]
    share = (heard[tall] ** 2).sum() / ((heard**2).sum() + 1e-20)
    return Partials((bins + offset) * RATE / SIZE, amplitudes, float(share))
