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
from podium.listeners.evidence import Evidence
from podium.listeners.tools.signals.phrases import ORDINALS, counted, note_name, say

LONGEST = 60
"""Seconds of each section that are compared note by note."""
SAME_MELODY = 0.68
SAME_RHYTHM = 0.87
SCALE = np.array([0, 2, 4, 5, 7, 9, 11])


class Similarity:
    name = "similarity"
    description = (
        "Are the two excerpts the same or different? Is the second melody the same tune, "
        "transposed to another key? Does one melody have a wrong, changed or out-of-key note? Do "
        "the two drum patterns have the same rhythm?"
    )

    def listen(self, clip: Clip) -> list[Evidence]:
        parts = [Span(part.start, min(part.end, part.start + LONGEST)) for part in sections(clip)]
        return [
            fact
            for place in range(1, len(parts))
            for fact in _compare(clip, parts[0], parts[place], place, len(parts))
        ]


def _compare(clip: Clip, ours: Span, theirs: Span, place: int, parts: int) -> Iterator[Evidence]:
    both = "the two" if parts == 2 else f"the first and {ORDINALS[place]}"
    span = Span(ours.start, theirs.end)
    first, second = melody(clip, ours), melody(clip, theirs)
    if _tuneful(first) and _tuneful(second):
        match = match_melodies(first, second)
        yield say(f"{both} {_relation(match)}", span, 0.8)
        if _edited(match):
            yield from _out_of_key(first, second, match, place)
    elif (struck := hits(clip, ours)) and (again := hits(clip, theirs)):
        same = match_rhythms(struck, again) >= SAME_RHYTHM
        relation = "the same rhythm: they are identical" if same else "different rhythms"
        yield say(f"{both} patterns have {relation}", span, 0.8)


def _tuneful(line: Sequence[Note]) -> bool:
    return len(line) >= 3 and np.ptp([note.pitch for note in line]) > 0.6


def _edited(match: MelodyMatch) -> bool:
    """In one key, with most notes alike. By chance that is rarer than in some key of twelve."""
    return bool(match.changed) and not match.shift and match.agreement >= 0.5


def _relation(match: MelodyMatch) -> str:
    if _edited(match):
        count = len(match.changed)
        many = "one note is" if count == 1 else f"{counted(count, 'note')} are"
        return f"melodies are different: {many} changed"
    if match.agreement < SAME_MELODY:
        return "sections are different melodies, not the same tune"
    if match.shift:
        step = f"{'up' if match.shift > 0 else 'down'} {counted(abs(match.shift), 'semitone')}"
        return f"sections are the same melody, transposed to another key, {step}"
    return "melodies are the same, identical note for note, with no wrong note"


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
        statement = f"the {ORDINALS[odd * place]} melody has a wrong, out-of-key note"
        yield say(f"{statement}, {note_name(note.pitch)}", note, 0.7)
