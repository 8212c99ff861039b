"""How the sections of a clip compare."""

from collections.abc import Iterator, Sequence

import numpy as np

from podium.listeners.clips import Clip
from podium.listeners.evidence import Evidence
from podium.listeners.tools.signals.analysis.beats import beat, hits, syncopation
from podium.listeners.tools.signals.analysis.chords import slices_in
from podium.listeners.tools.signals.analysis.frames import Span, levels
from podium.listeners.tools.signals.analysis.likeness import (
    MelodyMatch,
    match_melodies,
    match_rhythms,
    tuning_of,
)
from podium.listeners.tools.signals.analysis.lines import melody
from podium.listeners.tools.signals.analysis.notes import Note
from podium.listeners.tools.signals.analysis.pitch import track
from podium.listeners.tools.signals.analysis.segments import MOST_SECTIONS, events, extent, sections
from podium.listeners.tools.signals.analysis.speech import spoken
from podium.listeners.tools.signals.phrases import ORDINALS, counted, note_name, say

LONGEST = 60
"""Seconds of each section that are compared note by note."""
SCALE = np.array([0, 2, 4, 5, 7, 9, 11])


class Similarity:
    name = "similarity"
    description = (
        "Are the two excerpts the same or different? Is the second melody the same tune, "
        "transposed to another key? Does one melody have a wrong, changed or out-of-key note? Do "
        "the two drum patterns have the same rhythm?"
    )

    def listen(self, clip: Clip) -> list[Evidence]:
        if len(sections(clip)) != 2:
            return []
        parts = [Span(part.start, min(part.end, part.start + LONGEST)) for part in sections(clip)]
        first, second = (melody(clip, part) for part in parts)
        tuneful = [len({round(note.pitch) for note in line}) >= 2 for line in (first, second)]
        if all(tuneful) and min(len(first), len(second)) >= 3 and slices_in(clip, parts[0]):
            return list(_melodies(first, second, extent(clip)))
        ours, theirs = (hits(clip, part) for part in parts)
        if ours is None or theirs is None:
            return []
        if match_rhythms(ours, theirs) >= 0.87:
            return [say("the two sections have the same rhythm: they match", extent(clip), 0.8)]
        return [say("the two sections have different rhythms", extent(clip), 0.8)]


def _melodies(first: Sequence[Note], second: Sequence[Note], span: Span) -> Iterator[Evidence]:
    match = match_melodies(first, second)
    if match.agreement < 0.68:
        yield say("the two sections are different melodies", span, 0.85)
    elif match.shift:
        step = f"{'up' if match.shift > 0 else 'down'} {counted(abs(match.shift), 'semitone')}"
        yield say(f"the two sections are the same melody, transposed {step}", span, match.agreement)
    elif match.changed:
        count = len(match.changed)
        many = "one note is" if count == 1 else f"{counted(count, 'note')} are"
        yield say(f"the two melodies are different: {many} changed", span, 0.8)
        yield from _out_of_key(first, second, match)
    else:
        yield say("the two melodies are the same, identical note for note", span, 0.8)


def _out_of_key(
    first: Sequence[Note], second: Sequence[Note], match: MelodyMatch
) -> Iterator[Evidence]:
    """The changed note of the version that fits one major scale less well."""
    tuning = tuning_of([*first, *second])
    fits = []
    for line in (first, second):
        classes = np.bincount([round(note.pitch - tuning) % 12 for note in line], minlength=12)
        fits.append(max(classes[(SCALE + tonic) % 12].sum() for tonic in range(12)) - len(line))
    if fits[0] != fits[1]:
        place = int(np.argmin(fits))
        note = match.changed[0][place]
        statement = f"the {ORDINALS[place]} melody has an out-of-key note, {note_name(note.pitch)}"
        yield say(statement, note, 0.7)


class Comparison:
    name = "comparison"
    description = (
        "Which is higher or lower in pitch, the first or the second? Which of the two is faster "
        "or slower? Which sound is louder, quieter, longer or shorter? Which rhythm is more "
        "syncopated, with more accents off the beat?"
    )

    def listen(self, clip: Clip) -> list[Evidence]:
        parts, noun = sections(clip), "section"
        if len(parts) == 1:
            parts, noun = events(clip), "sound"
        if not 2 <= len(parts) <= MOST_SECTIONS:
            return []
        struck = [hits(clip, part) for part in parts]
        beats = [beat(each) if each else None for each in struck]
        pitches = [_pitch(clip, part) for part in parts]
        paces = [np.log(pulse.tempo) if pulse else np.nan for pulse in beats]
        offbeat = [
            syncopation(each, pulse.period) if each and pulse else np.nan
            for each, pulse in zip(struck, beats, strict=True)
        ]
        volumes = [np.percentile(levels(clip)[part.frames], 90) for part in parts]
        lengths = [np.log(part.seconds) for part in parts]
        scales = [
            (pitches, 0.5, ("higher in pitch", "lower"), ("highest in pitch", "lowest")),
            (paces, 0.08, ("faster", "slower"), ("fastest", "slowest")),
            (offbeat, 0.03, ("more syncopated", "straighter"), ("most syncopated", "straightest")),
            (volumes, 2.5, ("louder", "quieter"), ("loudest", "quietest")),
            (lengths, 0.15, ("longer", "shorter"), ("longest", "shortest")),
        ]
        found = []
        for values, least, comparatives, superlatives in scales:
            if (spread := np.ptp(values)) >= least:
                more, less = comparatives if len(parts) == 2 else (f"the {s}" for s in superlatives)
                top, bottom = ORDINALS[np.argmax(values)], ORDINALS[np.argmin(values)]
                statement = f"the {top} {noun} is {more}, and the {bottom} is {less}"
                found.append(say(statement, extent(clip), min(0.9, 0.45 + 0.15 * spread / least)))
        return found


def _pitch(clip: Clip, span: Span) -> float:
    """NaN for a span without one."""
    if line := melody(clip, span):
        return float(np.average([n.pitch for n in line], weights=[n.seconds for n in line]))
    pitches = track(clip)[span.frames]
    voiced = pitches[~np.isnan(pitches)]
    enough = 0.2 if spoken(clip, span) else 0.6
    return float(np.median(voiced)) if len(voiced) > enough * len(pitches) else np.nan
