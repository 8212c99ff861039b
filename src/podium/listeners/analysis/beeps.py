"""Beeps that sound over speech, where no silence sets them apart."""

import numpy as np
from scipy import ndimage

from podium.listeners.analysis.frames import HERTZ, Span, decibels, power, runs
from podium.listeners.clips import Clip

LOWEST = 400
"""Hertz. Below this, the first harmonics of a voice can be as steady as a beep."""


def beeps(clip: Clip) -> list[Span]:
    """Two or more stretches of one length, in which one frequency holds one level."""
    frames = power(clip)[:, HERTZ > LOWEST]
    level = decibels(ndimage.uniform_filter1d(frames, 3, axis=1))
    swing = ndimage.maximum_filter1d(level, 6, axis=0) - ndimage.minimum_filter1d(level, 6, axis=0)
    flat = (
        (swing < 0.5) & (level > level.max() - 20) & (frames > 0.25 * frames.sum(axis=1)[:, None])
    )
    if not flat.any():
        return []
    best = int(flat.sum(axis=0).argmax())
    usual = np.median(level[flat[:, best], best])
    found = [
        span
        for span in runs(level[:, best] > usual - 4, bridge=0.04)
        if span.seconds >= 0.07 and abs(np.median(level[span.frames, best]) - usual) < 1.5
    ]
    lengths = [span.seconds for span in found]
    even = len(found) > 1 and np.ptp(lengths) < 0.03 + 0.2 * np.median(lengths)
    return found if even and flat[:, best].sum() >= 2 * len(found) else []
