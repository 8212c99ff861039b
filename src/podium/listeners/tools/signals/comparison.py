"""How the sections of a clip compare."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from podium.listeners.analysis.beats import beat, hits, syncopation
from podium.listeners.analysis.frames import Span, levels
from podium.listeners.analysis.melody import melody
from podium.listeners.analysis.pitch import track
from podium.listeners.analysis.segments import MOST_SECTIONS, events, extent, sections
from podium.listeners.analysis.speech import is_speech
from podium.listeners.clips import Clip
from podium.listeners.evidence import Evidence
from podium.listeners.tools.signals.phrases import ORDINALS, one_of


class Comparison:
    name = "comparison"
    description = "Ranks the sections of a clip by pitch, speed, syncopation, loudness and length."

    def listen(self, clip: Clip) -> list[Evidence]:
        parts, noun = sections(clip), "section"
        if len(parts) == 1:
            parts, noun = events(clip), "sound"
        if not 2 <= len(parts) <= MOST_SECTIONS:
            return []
        found = []
        for scale in SCALES:
            values = [scale.measure(clip, part) for part in parts]
            if (spread := np.ptp(values) / scale.least) >= 1:
                more, less = scale.of_two if len(parts) == 2 else scale.of_more
                top, bottom = ORDINALS[np.argmax(values)], ORDINALS[np.argmin(values)]
                ways = [
                    f"{a} {noun} is {more}, and the {b} is {less}"
                    for a, b in ((top, bottom), (bottom, top))
                ]
                found.append(one_of("the", ways, 0, extent(clip), min(0.9, 0.45 + 0.15 * spread)))
        return found


class Scale(NamedTuple):
    """`measure` gives NaN where it does not apply. A difference under `least` goes untold."""

    measure: Callable[[Clip, Span], float]
    least: float
    of_two: tuple[str, str]
    of_more: tuple[str, str]


def _pitch(clip: Clip, span: Span) -> float:
    if line := melody(clip, span):
        return float(np.average([n.pitch for n in line], weights=[n.seconds for n in line]))
    pitches = track(clip)[span.frames]
    voiced = pitches[~np.isnan(pitches)]
    enough = 0.2 if is_speech(clip, span) else 0.6
    return float(np.median(voiced)) if len(voiced) > enough * len(pitches) else np.nan


def _pace(clip: Clip, span: Span) -> float:
    pulse = beat(struck) if (struck := hits(clip, span)) else None
    return math.log(pulse.tempo) if pulse else np.nan


def _syncopation(clip: Clip, span: Span) -> float:
    if (struck := hits(clip, span)) and (pulse := beat(struck)):
        return syncopation(struck, pulse.period)
    return np.nan


def _volume(clip: Clip, span: Span) -> float:
    return float(np.percentile(levels(clip)[span.frames], 90))


def _length(clip: Clip, span: Span) -> float:
    return math.log(span.seconds)


SCALES = (
    Scale(_pitch, 0.5, ("higher in pitch", "lower"), ("the highest in pitch", "the lowest")),
    Scale(_pace, 0.08, ("faster", "slower"), ("the fastest", "the slowest")),
    Scale(
        _syncopation,
        0.03,
        ("more syncopated, with more accents off the beat", "straighter, more on the beat"),
        ("the most syncopated", "the least syncopated"),
    ),
    Scale(_volume, 2.5, ("louder", "quieter"), ("the loudest", "the quietest")),
    Scale(_length, 0.15, ("longer", "shorter"), ("the longest", "the shortest")),
)
