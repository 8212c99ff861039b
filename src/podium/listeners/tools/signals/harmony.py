"""Chords and keys."""

from collections.abc import Iterator

from podium.listeners.analysis.chords import Chord, name_chord, name_key, progression, slices_in
from podium.listeners.analysis.frames import Span
from podium.listeners.analysis.segments import sections
from podium.listeners.clips import Clip
from podium.listeners.evidence import Evidence, Quantity, Series
from podium.listeners.tools.signals.phrases import PITCH_CLASSES, measured, one_of, say, with_labels

MODES = {
    "major": "major, which sounds bright and happy",
    "minor": "minor, which sounds dark and sad",
}


class Harmony:
    name = "harmony"
    description = "Names the chords, their quality and their progression, and the key of the music."

    def listen(self, clip: Clip) -> list[Evidence]:
        parts = sections(clip)
        if len(parts) > 1 and _one_chord(clip, whole := Span(parts[0].start, parts[-1].end)):
            parts = [whole]
        return [fact for span, where in with_labels(parts) for fact in _describe(clip, span, where)]


def _one_chord(clip: Clip, span: Span) -> Chord | None:
    heard = slices_in(clip, span)
    if not heard:
        return None
    chords = progression(heard)
    if len({(chord.root, chord.quality) for chord in chords}) > 1 and name_key(heard):
        return None
    together = name_chord(heard)
    if together and all(chord.quality == together.quality for chord in chords[:1]):
        return together if len(chords) < 2 or together.fit > 0.92 else None
    return chords[0] if len(chords) == 1 else None


def _describe(clip: Clip, span: Span, where: str) -> Iterator[Evidence]:
    if chord := _one_chord(clip, span):
        sure = min(chord.fit, 0.9)
        yield from _mode(f"the chord{where} is", chord.quality, span, sure)
        yield say(f"the chord{where} is {_name(chord)}", span, sure)
        return
    heard = slices_in(clip, span)
    if key := name_key(heard):
        statement = f"the music{where} is in the key of {PITCH_CLASSES[key.tonic]} {key.mode}"
        yield say(statement, span, 0.8 * key.fit)
        yield from _mode(f"the key{where} is", key.mode, span, 0.8 * key.fit)
    if len(chords := progression(heard)) > 1:
        yield measured(Quantity(f"the number of chords{where}", len(chords)), span, 0.6)
        yield measured(Series(f"the chords{where}", tuple(map(_name, chords[:8]))), span, 0.6)


def _mode(lead: str, mode: str, span: Span, confidence: float) -> Iterator[Evidence]:
    if mode in MODES:
        yield one_of(lead, list(MODES.values()), list(MODES).index(mode), span, confidence)


def _name(chord: Chord) -> str:
    return f"{PITCH_CLASSES[chord.root]} {chord.quality}"
