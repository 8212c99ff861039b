"""Where a sound stands between left and right, and which way it moves."""

import numpy as np
from scipy import fft

from podium.listeners.analysis.frames import Span, decibels
from podium.listeners.analysis.segments import bursts, extent, sections
from podium.listeners.clips import RATE, Clip
from podium.listeners.evidence import Evidence
from podium.listeners.tools.signals.phrases import ORDINALS, one_of

SIDES = ("left", "right", "centre")
ASIDE = 3.0
"""Decibels between the channels that put a sound to one side."""
LONGEST_DELAY = RATE // 1000
"""Samples that sound takes to pass round a head."""


class Stereo:
    name = "stereo"
    description = "Locates a sound between the left and right stereo channels, and its movement."

    def listen(self, clip: Clip) -> list[Evidence]:
        if len(clip.channels) < 2 or not bursts(clip):
            return []
        span = extent(clip)
        third = span.seconds / 3
        start = _side(clip, Span(span.start, span.start + third))
        end = _side(clip, Span(span.end - third, span.end))
        if start == end:
            found = [one_of("the sound comes from the", SIDES, _side(clip, span), span, 0.9)]
        else:
            ways = [f"{SIDES[a]} to the {SIDES[b]}" for a, b in ((start, end), (end, start))]
            found = [one_of("the sound moves from the", ways, 0, span, 0.85)]
        sides = [(part, _side(clip, part)) for part in sections(clip)]
        if len({side for _, side in sides}) > 1:
            found += [
                one_of(f"the {place} sound comes from the", SIDES, side, part, 0.9)
                for place, (part, side) in zip(ORDINALS, sides, strict=False)
            ]
        return found


def _side(clip: Clip, span: Span) -> int:
    """A place in `SIDES`, by the louder channel or else the one that the sound reaches first."""
    left, right = clip.cut(span.start, span.end).channels
    lead = float(decibels(float(left @ left)) - decibels(float(right @ right)))
    if abs(lead) >= ASIDE:
        return int(lead < 0)
    size = 10 * RATE
    cross = fft.rfft(right, size) * fft.rfft(left, size).conj()
    match = fft.irfft(cross / (np.abs(cross) + 1e-9))
    lags = np.arange(-LONGEST_DELAY, LONGEST_DELAY + 1)
    delay = lags[match[lags].argmax()]
    if abs(delay) >= 3 and match[delay] > 0.2:
        return int(delay < 0)
    return 2
