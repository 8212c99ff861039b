"""Tempo, metre and syncopation."""

from collections.abc import Iterator

from podium.listeners.analysis.beats import Beat, Hits, beat, beats_in_bar, hits, syncopation
from podium.listeners.analysis.frames import Span
from podium.listeners.analysis.segments import sections
from podium.listeners.clips import Clip
from podium.listeners.evidence import Evidence
from podium.listeners.tools.signals.phrases import NUMBERS, say, with_labels


def _beats(clip: Clip) -> Iterator[tuple[Span, str, Hits, Beat]]:
    for span, where in with_labels(sections(clip)):
        if (struck := hits(clip, span)) and (pulse := beat(struck)):
            yield span, where, struck, pulse


class Tempo:
    name = "tempo"
    description = (
        "What is the tempo, in beats per minute (BPM)? Is the beat fast or slow? Does the pace "
        "speed up, slow down or stay steady?"
    )

    def listen(self, clip: Clip) -> list[Evidence]:
        found = []
        for span, where, _, pulse in _beats(clip):
            if pulse.steady:
                pace = "slow" if pulse.tempo < 92 else "moderate" if pulse.tempo < 126 else "fast"
                facts = [f"is {pace}, about {pulse.tempo:.0f} beats per minute (BPM)"]
                facts += [] if where else ["is steady: it stays the same throughout"]
            else:
                first, last = pulse.tempo / pulse.change**0.5, pulse.tempo * pulse.change**0.5
                trend = (
                    "speeds up, getting faster (accelerando)"
                    if last > first
                    else "slows down, getting slower (ritardando)"
                )
                facts = [f"{trend}, from {first:.0f} to {last:.0f} beats per minute"]
            found += [say(f"the tempo{where} {fact}", span, pulse.clarity) for fact in facts]
        return found


class Rhythm:
    name = "rhythm"
    description = (
        "What is the time signature or metre? How many beats are in a bar? Is the rhythm straight "
        "or syncopated?"
    )

    def listen(self, clip: Clip) -> list[Evidence]:
        found = []
        for span, where, struck, pulse in _beats(clip):
            if not pulse.steady:
                continue
            if bar := beats_in_bar(struck, pulse.period):
                count, closeness = bar
                metre = f"is {count}/4, with {NUMBERS[count]} beats in a bar"
                found.append(
                    say(f"the time signature{where} {metre}", span, pulse.clarity * closeness)
                )
            feel = "straight, with its accents on the beat"
            if syncopation(struck, pulse.period) > 0.25:
                feel = "syncopated, with accents off the beat"
            found.append(say(f"the rhythm{where} is {feel}", span, 0.8 * pulse.clarity))
        return found
