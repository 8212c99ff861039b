"""How loud a clip is, how that changes, and where it is silent."""

from collections.abc import Iterator

import numpy as np
from scipy import ndimage

from podium.listeners.analysis.frames import FPS, Span, levels
from podium.listeners.analysis.segments import bursts, events, extent, silences
from podium.listeners.clips import Clip
from podium.listeners.evidence import Evidence, Quantity
from podium.listeners.tools.signals.phrases import measured, one_of, say

CHANGE = 5.0
"""Decibels that make a change of loudness worth telling."""
PAUSE = 0.4
TRENDS = (
    "swells and then fades: it is loudest in the middle",
    "dips and then recovers: it is quietest in the middle",
    "gets louder, as when something comes closer",
    "gets quieter, as when something moves away",
    "stays about the same",
)


class Loudness:
    name = "loudness"
    description = "Measures the volume and how it changes, the silences, and the duration."

    def listen(self, clip: Clip) -> list[Evidence]:
        whole = Span(0, clip.seconds)
        if not bursts(clip):
            return [say("the recording is silent: nothing can be heard", whole, 0.99)]
        length = _seconds("how long the recording lasts", clip.seconds, whole)
        return [*_volume(clip), *_pauses(clip), length]


def _volume(clip: Clip) -> Iterator[Evidence]:
    span = extent(clip)
    sounds = events(clip)
    if len(sounds) >= 3:
        # Peaks only, so that the decay of each note is not taken for a fade.
        course = np.array([levels(clip)[sound.frames].max() for sound in sounds])
    else:
        width = max(1, round(span.seconds * FPS / 8))
        held = ndimage.maximum_filter1d(levels(clip), width)
        course = np.concatenate([held[sound.frames] for sound in sounds])
    if span.seconds >= 0.5:
        early, middle, late = (float(np.median(third)) for third in np.array_split(course, 3))
        changes = middle - max(early, late), min(early, late) - middle, late - early, early - late
        trend = next((place for place, by in enumerate(changes) if by >= CHANGE), -1)
        yield one_of("the volume", TRENDS, trend, span, 0.8)
        if trend in (2, 3):
            yield measured(Quantity("the change in volume", changes[trend], "dB"), span, 0.8)
    peak = int(levels(clip).argmax())
    if levels(clip)[peak] - np.median(course) >= CHANGE:
        moment = min(peak / FPS, clip.seconds)
        yield _seconds("the time of the loudest moment", moment, Span(moment, moment))


def _seconds(subject: str, seconds: float, span: Span) -> Evidence:
    return measured(Quantity(subject, seconds, "seconds"), span, 0.8)


def _pauses(clip: Clip) -> Iterator[Evidence]:
    if pauses := [gap for gap in silences(clip) if gap.seconds >= PAUSE]:
        longest = max(pauses, key=lambda pause: pause.seconds)
        yield measured(Quantity("the number of silent pauses", len(pauses)), extent(clip), 0.7)
        yield _seconds("the length of the longest silence", longest.seconds, longest)
    if (start := extent(clip).start) >= 1:
        yield _seconds("the time at which the sound begins", start, Span(0, start))
