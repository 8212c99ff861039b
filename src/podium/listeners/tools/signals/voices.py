"""How a voice sounds, and how many voices there are."""

from bisect import bisect

import librosa
import numpy as np
from scipy import ndimage

from podium.listeners.analysis.diarisation import turns
from podium.listeners.analysis.frames import HERTZ, Span, decibels, power
from podium.listeners.analysis.pitch import track
from podium.listeners.analysis.segments import dips
from podium.listeners.analysis.speech import speech_frames, speech_spans
from podium.listeners.clips import Clip
from podium.listeners.evidence import Evidence, Quantity
from podium.listeners.tools.signals.phrases import ORDINALS, measured, one_of

HEIGHTS = ("low and deep", "of medium pitch", "high")
PACES = ("slowly", "at a moderate pace", "fast")
MANNERS = ("flat and monotonous", "ordinary", "lively")


class Voice:
    name = "prosody"
    description = "Measures the pitch of a voice, the pace of its speech, and its intonation."

    def listen(self, clip: Clip) -> list[Evidence]:
        spans = speech_spans(clip)
        pitches = track(clip)[speech_frames(clip)]
        pitches = pitches[pitches < 75]
        if len(pitches) < 20:
            return []
        span = Span(spans[0].start, spans[-1].end)
        hertz = float(librosa.midi_to_hz(np.median(pitches)))
        found = [
            measured(Quantity("the pitch of the voice", round(hertz), "Hz"), span, 0.85),
            one_of("the voice is", HEIGHTS, bisect((135, 185), hertz), span, 0.85),
        ]
        if (seconds := sum(each.seconds for each in spans)) >= 1:
            rate = sum(_syllables(clip, each) for each in spans) / seconds
            semitones = np.subtract(*np.percentile(pitches, [90, 10]))
            found += [
                one_of("the speaker talks", PACES, bisect((3.2, 5), rate), span, 0.6),
                one_of("the intonation is", MANNERS, bisect((3, 9), semitones), span, 0.6),
            ]
        return found


def _syllables(clip: Clip, span: Span) -> int:
    """Each vowel is a peak in the level of the lower formants."""
    formants = power(clip)[span.frames, (HERTZ > 300) & (HERTZ < 2500)].sum(axis=1)
    return 1 + len(dips(decibels(ndimage.uniform_filter1d(formants, 4)), 3))


class Speakers:
    name = "speakers"
    description = "Tells voices apart: counts the people who speak, and follows their turns."

    def listen(self, clip: Clip) -> list[Evidence]:
        if not (taken := turns(clip)):
            return []
        span = Span(taken[0].start, taken[-1].end)
        seconds = np.bincount([turn.speaker for turn in taken], [turn.seconds for turn in taken])
        found = [measured(Quantity("the number of different speakers", len(seconds)), span, 0.6)]
        if 1 < len(seconds) <= len(ORDINALS):
            names = [f"the {ordinal} speaker" for ordinal in ORDINALS[: len(seconds)]]
            found += [
                measured(Quantity("the number of turns to speak", len(taken)), span, 0.5),
                one_of("the one who talks the longest is", names, int(seconds.argmax()), span, 0.5),
                one_of("the one who speaks last is", names, taken[-1].speaker, span, 0.5),
            ]
        return found
