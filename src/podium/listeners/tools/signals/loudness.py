"""How loud a clip is, how that changes, and where it is silent."""

from collections.abc import Iterator

import numpy as np
from scipy import ndimage

from podium.listeners.analysis.frames import FPS, Span, levels
from podium.listeners.analysis.segments import bursts, events, extent, silences
from podium.listeners.clips import Clip
from podium.listeners.evidence import Evidence
from podium.listeners.tools.signals.phrases import counted, say

CHANGE = 5.0
"""Decibels that make a change of loudness worth telling."""
PAUSE = 0.4


class Loudness:
    name = "loudness"
    description = (
        "Does the volume get louder or quieter? Is the sound coming closer or moving away? Are "
        "there silences or pauses? How long does the recording last?"
    )

    def listen(self, clip: Clip) -> list[Evidence]:
        whole = Span(0, clip.seconds)
        if not bursts(clip):
            return [say("the recording is silent: nothing can be heard", whole, 0.99)]
        length = say(f"the recording lasts {clip.seconds:.1f} seconds", whole, 0.99)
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
        yield say(_trend(early, middle, late), span, 0.8)
    peak = int(levels(clip).argmax())
    if levels(clip)[peak] - np.median(course) >= CHANGE:
        moment = min(peak / FPS, clip.seconds)
        yield say(f"the loudest moment is at {moment:.1f} seconds", Span(moment, moment), 0.8)


def _trend(early: float, middle: float, late: float) -> str:
    if middle - max(early, late) >= CHANGE:
        return "the volume swells and then fades: it is loudest in the middle"
    if min(early, late) - middle >= CHANGE:
        return "the volume dips and then recovers: it is quietest in the middle"
    if late - early >= CHANGE:
        return f"the sound gets louder: its volume increases by {late - early:.0f} dB"
    if early - late >= CHANGE:
        return f"the sound gets quieter: its volume decreases by {early - late:.0f} dB"
    return "the volume stays about the same, steady throughout"


def _pauses(clip: Clip) -> Iterator[Evidence]:
    if pauses := [gap for gap in silences(clip) if gap.seconds >= PAUSE]:
        longest = max(pauses, key=lambda pause: pause.seconds)
        yield say(f"the sound stops for {counted(len(pauses), 'silent pause')}", extent(clip), 0.7)
        yield say(f"the longest silence lasts {longest.seconds:.1f} seconds", longest, 0.8)
    if (start := extent(clip).start) >= 1:
        yield say(f"the sound begins after {start:.1f} seconds of silence", Span(0, start), 0.9)
