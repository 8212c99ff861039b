"""The moments at which something is struck, plucked or switched on."""

from dataclasses import dataclass

import librosa
import numpy as np
from scipy import ndimage

from podium.listeners.analysis.frames import (
    FPS,
    HERTZ,
    WINDOW,
    Floats,
    Span,
    background,
    decibels,
    per_clip,
    power,
)
from podium.listeners.analysis.segments import bursts
from podium.listeners.clips import RATE, Clip

_BANDS = librosa.filters.mel(sr=RATE, n_fft=WINDOW, n_mels=40, htk=True, norm=None).T
_REGISTERS = np.searchsorted(HERTZ, [30, 140, 3500])
LEAST_RISE = 0.35
"""Decibels by which the average band must rise, beyond its usual rise nearby."""


@dataclass(frozen=True)
class Onset:
    time: float
    sharpness: float


@per_clip
def onsets(clip: Clip) -> list[Onset]:
    """Peaks of spectral flux, against the recent maximum so that vibrato and beating make none."""
    if not bursts(clip):
        return []
    bands = power(clip) @ _BANDS
    nearby = ndimage.maximum_filter1d(bands.max(axis=1), 2 * FPS)
    quiet = np.maximum(nearby * 10**-4.5, nearby.max() * 1e-7)[:, None]
    level = decibels(bands + quiet + 3 * background(clip) @ _BANDS)
    # Silence comes first, so that a sound at the very start is an onset.
    padded = np.pad(level.T, ((0, 0), (2, 0)), constant_values=decibels(quiet[0, 0]))
    recent = ndimage.maximum_filter(padded, (3, 5), origin=(0, 2), mode="nearest") + 1
    flux = (level.T - recent[:, :-2]).clip(0).mean(axis=0)
    peaks = librosa.util.peak_pick(
        flux, pre_max=5, post_max=6, pre_avg=25, post_avg=25, delta=LEAST_RISE, wait=5
    )
    sounding = np.zeros(len(flux) + 4, bool)
    for burst in bursts(clip):
        sounding[burst.frames] = True
    # A sound that is cut off splashes across the spectrum too, but nothing follows it.
    return [
        Onset(frame / FPS, float(flux[frame]))
        for frame in peaks.tolist()
        if sounding[frame : frame + 4].any() and _lasts(level, frame)
    ]


def _lasts(level: Floats, frame: int) -> bool:
    if frame < 4:
        return True
    if level[frame : frame + 2].max() > level[frame - 4].max() + 6:
        return True
    after = level[frame + 3 : frame + 6]
    return len(after) > 0 and bool((after.max(axis=0) - level[frame - 4]).max() > 3)


def gains_at(clip: Clip, time: float) -> Floats:
    """The amplitude that comes in low down (a kick), in the middle, and high up (a cymbal)."""
    frame = round(time * FPS)
    registers = np.add.reduceat(power(clip)[max(frame - 4, 0) : frame + 5], _REGISTERS, axis=1)
    before = registers[:3].mean(axis=0) if frame >= 4 else 0
    gains: Floats = np.maximum(np.sqrt(registers[-5:].mean(axis=0)) - np.sqrt(before), 0)
    return gains


def onsets_in(clip: Clip, span: Span) -> list[Onset]:
    return [onset for onset in onsets(clip) if span.holds(onset.time)]
