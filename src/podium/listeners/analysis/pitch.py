"""Pitch, in MIDI numbers: frame by frame, and from the partials of one steady sound."""

from dataclasses import dataclass

import librosa
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import ndimage

from podium.listeners.analysis.frames import HOP, Floats, Span, per_clip, spectrum
from podium.listeners.analysis.segments import envelope
from podium.listeners.clips import RATE, Clip

CANDIDATES = np.arange(26, 108, 0.2)
VOICED = 0.65
"""How well a frame must correlate with itself one period later, to have a pitch."""
FRAME = 1024
SIZE = 8192


@per_clip
def track(clip: Clip) -> Floats:
    """Each frame's pitch by YIN, or NaN where it has none."""
    samples = np.pad(clip.mono - clip.mono.mean(), FRAME // 2)
    # Ten seconds at a time, since YIN holds every frame several times over.
    starts = range(0, len(clip.mono) + 1, 1000 * HOP)
    pitches = np.hstack([_yin(samples[at : at + 999 * HOP + FRAME]) for at in starts])
    return np.where(envelope(clip) > 1, pitches, np.nan)


def _yin(samples: Floats) -> Floats:
    """YIN gives noise a pitch too, so each is checked. pYIN does that, but far more slowly."""
    low, high = librosa.midi_to_hz(CANDIDATES[[0, -1]])
    hertz = librosa.yin(
        samples,
        fmin=low,
        fmax=high,
        sr=RATE,
        trough_threshold=0.25,
        frame_length=FRAME,
        hop_length=HOP,
        center=False,
    )
    times = np.arange(len(hertz) * HOP).reshape(-1, HOP) + (FRAME - HOP) // 2
    early, late = (
        np.interp(times + periods * RATE / hertz[:, None], np.arange(len(samples)), samples)
        for periods in (-0.5, 0.5)
    )
    excess = (2 * early * late - VOICED * (early**2 + late**2)).sum(axis=1)
    return np.where(ndimage.uniform_filter1d(excess, 7) > 0, librosa.hz_to_midi(hertz), np.nan)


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
        ratio = self.hertz / librosa.midi_to_hz(pitches)[:, None]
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
        ratio = self.hertz / librosa.midi_to_hz(pitch)
        near = np.abs(ratio - ratio.round()) < np.minimum(0.03 * ratio.round(), 0.15)
        return float((self.amplitudes[near] ** 2).sum() / ((self.amplitudes**2).sum() + 1e-20))


def fine_spectrum(clip: Clip, span: Span) -> Floats:
    return spectrum(clip, span, SIZE // 2, SIZE)


def partials(heard: Floats, less: Floats | float = 0.0) -> Partials:
    """The peaks of a fine spectrum. `less` is a spectrum that was sounding already."""
    coarse = ndimage.median_filter(heard[::4], 51, mode="mirror")
    around = np.repeat(coarse, 4)[: len(heard)]
    least = np.maximum(3.5 * around, heard.max() / 200)
    # A peak must top its neighbours too, or the window's side lobes would count.
    ref = np.maximum(least, 0.999 * ndimage.maximum_filter1d(heard, 9))[:, None]
    hertz, _ = librosa.piptrack(S=heard[:, None], sr=RATE, n_fft=SIZE, fmin=32, fmax=RATE, ref=ref)
    bins = np.flatnonzero(hertz)
    share = (heard[heard > least] ** 2).sum() / ((heard**2).sum() + 1e-20)
    return Partials(hertz[bins, 0], np.maximum(heard - less, 0.1 * heard)[bins], float(share))
