"""Where a sound stands between left and right, and which way it moves."""

import numpy as np
from scipy import fft

from podium.listeners.analysis.frames import Span, decibels
from podium.listeners.analysis.segments import bursts, extent, sections
from podium.listeners.clips import RATE, Clip
from podium.listeners.evidence import Evidence
from podium.listeners.tools.signals.phrases import ORDINALS, say

ASIDE = 3.0
"""Decibels between the channels that put a sound to one side."""
LONGEST_DELAY = RATE // 1000
"""Samples that sound takes to pass round a head."""


class Stereo:
    name = "stereo"
    description = (
        "Does the sound come from the left, the right or the centre? Which way does it move "
        "across the stereo channels?"
    )

    def listen(self, clip: Clip) -> list[Evidence]:
        if len(clip.channels) < 2 or not bursts(clip):
            return []
        span = extent(clip)
        third = span.seconds / 3
        start = _side(clip, Span(span.start, span.start + third))
        end = _side(clip, Span(span.end - third, span.end))
        if start == end:
            found = [say(f"the sound comes from the {_side(clip, span)}", span, 0.9)]
        else:
            found = [say(f"the sound moves from the {start} to the {end}", span, 0.85)]
        sides = [(part, _side(clip, part)) for part in sections(clip)]
        if len({side for _, side in sides}) > 1:
            found += [
                say(f"the {place} sound comes from the {side}", part, 0.9)
                for place, (part, side) in zip(ORDINALS, sides, strict=False)
            ]
        return found


def _side(clip: Clip, span: Span) -> str:
    """By the louder channel or, when they are level, by the one that the sound reaches first."""
    left, right = clip.cut(span.start, span.end).channels
    lead = float(decibels(float(left @ left)) - decibels(float(right @ right)))
    if abs(lead) >= ASIDE:
        return "left" if lead > 0 else "right"
    size = 10 * RATE
    cross = fft.rfft(right, size) * fft.rfft(left, size).conj()
    match = fft.irfft(cross / (np.abs(cross) + 1e-9))
    lags = np.arange(-LONGEST_DELAY, LONGEST_DELAY + 1)
    delay = lags[match[lags].argmax()]
    if abs(delay) >= 3 and match[delay] > 0.2:
        return "left" if delay > 0 else "right"
    return "centre"
