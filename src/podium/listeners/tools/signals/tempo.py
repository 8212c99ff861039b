"""Tempo, metre and syncopation."""

from collections.abc import Iterator

from podium.listeners.analysis.beats import Beat, Hits, beat, beats_in_bar, hits, syncopation
from podium.listeners.analysis.frames import Span
from podium.listeners.analysis.segments import sections
from podium.listeners.clips import Clip
from podium.listeners.evidence import Evidence, Quantity
from podium.listeners.tools.signals.phrases import measured, one_of, with_labels

PACES = ("slow", "moderate", "fast")
TRENDS = (
    "is steady: it stays the same throughout",
    "speeds up, getting faster (accelerando)",
    "slows down, getting slower (ritardando)",
)
FEELS = ("straight, with its accents on the beat", "syncopated, with accents off the beat")
BARS = {3: "three", 4: "four", 5: "five", 7: "seven"}


def _beats(clip: Clip) -> Iterator[tuple[Span, str, Hits, Beat]]:
    for span, where in with_labels(sections(clip)):
        if (struck := hits(clip, span)) and (pulse := beat(struck)):
            yield span, where, struck, pulse


class Tempo:
    name = "tempo"
    description = "Measures the speed of the beat, in beats per minute (BPM), and any change in it."

    def listen(self, clip: Clip) -> list[Evidence]:
        found = []
        for span, where, _, pulse in _beats(clip):
            lead, trend, tempi = f"the tempo{where}", 0, {"": pulse.tempo}
            if pulse.steady:
                pace = int(pulse.tempo >= 92) + int(pulse.tempo >= 126)
                found.append(one_of(f"{lead} is", PACES, pace, span, pulse.clarity))
            else:
                trend, half = 1 if pulse.change > 1 else 2, pulse.change**0.5
                tempi = {" at the start": pulse.tempo / half, " at the end": pulse.tempo * half}
            found.append(one_of(lead, TRENDS, trend, span, pulse.clarity))
            for when, tempo in tempi.items():
                rate = Quantity(lead + when, round(tempo), "beats per minute")
                found.append(measured(rate, span, pulse.clarity))
        return found


class Rhythm:
    name = "rhythm"
    description = "Measures the metre or time signature, and how syncopated the rhythm is."

    def listen(self, clip: Clip) -> list[Evidence]:
        found = []
        for span, where, struck, pulse in _beats(clip):
            if not pulse.steady:
                continue
            if bar := beats_in_bar(struck, pulse.period):
                count, sure = bar[0], bar[1] * pulse.clarity
                metres = [f"{n}/4, with {word} beats in a bar" for n, word in BARS.items()]
                lead = f"the time signature{where} is"
                found.append(one_of(lead, metres, list(BARS).index(count), span, sure))
                beats = Quantity(f"the number of beats in a bar{where}", count)
                found.append(measured(beats, span, sure))
            if not where:  # Sections are set against each other by `comparison`.
                feel = int(syncopation(struck, pulse.period) > 0.25)
                found.append(one_of("the rhythm is", FEELS, feel, span, 0.8 * pulse.clarity))
        return found
