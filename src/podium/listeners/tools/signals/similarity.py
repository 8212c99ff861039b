"""Whether the sections of a clip play the same melody or the same rhythm."""

from collections.abc import Iterator, Sequence

import numpy as np

from podium.listeners.analysis.beats import hits
from podium.listeners.analysis.frames import Span
from podium.listeners.analysis.matching import MelodyMatch, match_melodies, match_rhythms, tuning_of
from podium.listeners.analysis.melody import melody
from podium.listeners.analysis.notes import Note
from podium.listeners.analysis.segments import sections
from podium.listeners.clips import Clip
from podium.listeners.evidence import Evidence, Quantity
from podium.listeners.tools.signals.phrases import ORDINALS, measured, note_name, one_of

LONGEST = 60
"""Seconds of each section that are compared note by note."""
SAME_MELODY = 0.68
SAME_RHYTHM = 0.87
SCALE = np.array([0, 2, 4, 5, 7, 9, 11])
MELODIES = (
    "are the same, identical note for note, with no wrong note",
    "are the same tune, transposed to another key, higher or lower",
    "differ by a mistake: one of them has a wrong note, which is out of key",
    "are different tunes, not the same melody",
)
RHYTHMS = ("have the same rhythm: the beat is repeated", "have different rhythms: the beat changes")


class Similarity:
    name = "similarity"
    description = (
        "Compares the sections of a clip, to tell a repeat of a melody or rhythm from a change."
    )

    def listen(self, clip: Clip) -> list[Evidence]:
        parts = [Span(part.start, min(part.end, part.start + LONGEST)) for part in sections(clip)]
        return [
            fact
            for place in range(1, len(parts))
            for fact in _compare(clip, parts[0], parts[place], place)
        ]


def _compare(clip: Clip, ours: Span, theirs: Span, place: int) -> Iterator[Evidence]:
    both = f"the first and {ORDINALS[place]}"
    span = Span(ours.start, theirs.end)
    first, second = melody(clip, ours), melody(clip, theirs)
    if _tuneful(first) and _tuneful(second):
        match = match_melodies(first, second)
        same = match.agreement >= SAME_MELODY
        relation = 2 if _edited(match) else int(bool(match.shift)) if same else 3
        yield one_of(f"{both} melodies", MELODIES, relation, span, 0.8)
        if relation == 1:
            way = f"the transposition {'up' if match.shift > 0 else 'down'}"
            yield measured(Quantity(way, abs(match.shift), "semitones"), span, 0.8)
        if relation == 2:
            yield measured(Quantity("the number of changed notes", len(match.changed)), span, 0.7)
            yield from _out_of_key(first, second, match, place)
    elif (struck := hits(clip, ours)) and (again := hits(clip, theirs)):
        same = match_rhythms(struck, again) >= SAME_RHYTHM
        yield one_of(f"{both} drum patterns", RHYTHMS, int(not same), span, 0.8)


def _tuneful(line: Sequence[Note]) -> bool:
    return len(line) >= 3 and np.ptp([note.pitch for note in line]) > 0.6


def _edited(match: MelodyMatch) -> bool:
    """In one key, with most notes alike. By chance that is rarer than in some key of twelve."""
    return bool(match.changed) and not match.shift and match.agreement >= 0.5


def _out_of_key(
    first: Sequence[Note], second: Sequence[Note], match: MelodyMatch, place: int
) -> Iterator[Evidence]:
    """The changed note of the version that fits one major scale less well."""
    tuning = tuning_of([*first, *second])
    strays = []
    for line in (first, second):
        classes = np.bincount([round(note.pitch - tuning) % 12 for note in line], minlength=12)
        strays.append(len(line) - max(classes[(SCALE + tonic) % 12].sum() for tonic in range(12)))
    if strays[0] != strays[1]:
        odd = int(np.argmax(strays))
        note = match.changed[0][odd]
        ways = [f"in the {ORDINALS[each * place]} melody" for each in (0, 1)]
        yield one_of(
            f"the note that is out of key, {note_name(note.pitch)}, is", ways, odd, note, 0.7
        )
