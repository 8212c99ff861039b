"""How a voice sounds, and how many voices there are."""

from collections.abc import Iterator

import numpy as np
from scipy import ndimage

from podium.listeners.analysis.diarisation import turns
from podium.listeners.analysis.frames import HERTZ, Span, decibels, power
from podium.listeners.analysis.pitch import hertz_of, track
from podium.listeners.analysis.segments import dips
from podium.listeners.analysis.speech import speech_frames, speech_spans
from podium.listeners.clips import Clip
from podium.listeners.evidence import Evidence
from podium.listeners.tools.signals.phrases import ORDINALS, counted, listed, say


class Voice:
    name = "prosody"
    description = (
        "Is the speaker's voice high-pitched or deep? Does the person talk quickly or slowly? "
        "Is the intonation flat or lively?"
    )

    def listen(self, clip: Clip) -> list[Evidence]:
        spans = speech_spans(clip)
        pitches = track(clip)[speech_frames(clip)]
        pitches = pitches[pitches < 75]
        if len(pitches) < 20:
            return []
        span = Span(spans[0].start, spans[-1].end)
        hertz = float(hertz_of(float(np.median(pitches))))
        height = "low and deep" if hertz < 135 else "of medium pitch" if hertz < 185 else "high"
        found = [say(f"the voice is {height}, around {hertz:.0f} Hz", span, 0.85)]
        if (seconds := sum(each.seconds for each in spans)) >= 1:
            rate = sum(_syllables(clip, each) for each in spans) / seconds
            pace = "slowly" if rate < 3.2 else "at a moderate pace" if rate < 5 else "fast"
            statement = f"the speaker talks {pace}, about {rate:.1f} syllables a second"
            found.append(say(statement, span, 0.6))
            reach = np.subtract(*np.percentile(pitches, [90, 10]))
            if not 3 <= reach <= 9:
                manner = "flat and monotonous" if reach < 3 else "lively"
                statement = f"the intonation is {manner}, over {reach:.0f} semitones"
                found.append(say(statement, span, 0.6))
        return found


def _syllables(clip: Clip, span: Span) -> int:
    """Each vowel is a peak in the level of the lower formants."""
    formants = power(clip)[span.frames, (HERTZ > 300) & (HERTZ < 2500)].sum(axis=1)
    return 1 + len(dips(decibels(ndimage.uniform_filter1d(formants, 4)), 3))


class Speakers:
    name = "speakers"
    description = (
        "How many people are speaking? How many different voices take turns in the conversation? "
        "Which speaker talks the longest, or last?"
    )

    def listen(self, clip: Clip) -> list[Evidence]:
        return list(_conversation(clip)) if turns(clip) else []


def _conversation(clip: Clip) -> Iterator[Evidence]:
    taken = turns(clip)
    span = Span(taken[0].start, taken[-1].end)
    seconds = np.bincount([turn.speaker for turn in taken], [turn.seconds for turn in taken])
    if len(seconds) == 1:
        yield say("there is only one (1) speaker", span, 0.7)
        return
    yield say(f"there are {counted(len(seconds), 'different speaker')}", span, 0.6)
    order = listed(f"speaker {turn.speaker + 1} at {turn.start:.0f} s" for turn in taken[:7])
    yield say(f"they take {counted(len(taken), 'turn')}, beginning with {order}", span, 0.5)
    if (most := int(seconds.argmax())) < len(ORDINALS):
        statement = f"the {ORDINALS[most]} speaker talks the longest, {seconds[most]:.1f} seconds"
        yield say(statement, span, 0.5)
