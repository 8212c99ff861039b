"""How many sounds there are, of each kind."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from podium.listeners.analysis.beeps import beeps
from podium.listeners.analysis.frames import Span
from podium.listeners.analysis.melody import melody
from podium.listeners.analysis.notes import Note
from podium.listeners.analysis.pitch import fine_spectrum
from podium.listeners.analysis.segments import extent
from podium.listeners.analysis.sound_kinds import Kind, Sound, sounds
from podium.listeners.clips import Clip
from podium.listeners.evidence import Evidence, Quantity
from podium.listeners.tools.signals.phrases import measured

NOUNS = {
    Kind.TONE: "beeps or tones",
    Kind.NOTE: "notes or tones",
    Kind.HIT: "knocking sounds",
    Kind.NOISE: "bursts of noise",
}
PITCHED = {Kind.TONE, Kind.NOTE}


class Counts:
    name = "counts"
    description = "Counts separate sounds, and repeats of a sound."

    def listen(self, clip: Clip) -> list[Evidence]:
        groups = _groups(clip)
        found = [fact for kind, group in groups.items() for fact in _count(clip, kind, group)]
        if Kind.SPEECH in groups and len(over := beeps(clip)) > len(groups.get(Kind.TONE, ())):
            span = Span(over[0].start, over[-1].end)
            return [_number("beeps over the speech", len(over), span, 0.7)]
        if len(groups) > 1 and Kind.SPEECH not in groups:
            found.append(_number("separate sounds in all", len(sounds(clip)), extent(clip), 0.5))
        return found


def _number(things: str, count: int, span: Span, confidence: float) -> Evidence:
    return measured(Quantity(f"the number of {things}", count), span, confidence)


def _groups(clip: Clip) -> dict[Kind, list[Sound]]:
    """Sounds by kind, the largest group first. Those that sound alike are of one kind."""
    groups: dict[Kind, list[Sound]] = {}
    for sound in sounds(clip):
        groups.setdefault(sound.kind, []).append(sound)
    merged: dict[Kind, list[Sound]] = {}
    for kind in sorted(groups, key=lambda kind: -len(groups[kind])):
        twins = (other for other in merged if _alike(clip, merged[other], groups[kind]))
        merged.setdefault(next(twins, kind), []).extend(groups[kind])
    return {kind: sorted(group, key=lambda sound: sound.start) for kind, group in merged.items()}


def _alike(clip: Clip, *groups: Sequence[Sound]) -> bool:
    kinds = {group[0].kind for group in groups}
    if Kind.SPEECH in kinds or kinds == PITCHED:
        return kinds == PITCHED
    first, second = (sum(fine_spectrum(clip, sound) for sound in group[:8]) for group in groups)
    cosine = np.dot(first, second) / (np.linalg.norm(first) * np.linalg.norm(second) + 1e-20)
    return bool(cosine > 0.6)


def _count(clip: Clip, kind: Kind, group: Sequence[Sound]) -> Iterator[Evidence]:
    span = Span(group[0].start, group[-1].end)
    if kind is Kind.SPEECH:
        if pauses := sum(after.start - before.end > 0.26 for before, after in pairwise(group)):
            yield _number("separate utterances", pauses + 1, span, 0.5)
        return
    line = melody(clip, extent(clip)) if kind in PITCHED else []
    played = [note for note in line if any(sound.holds(note.start) for sound in group)]
    one_pitch = len({round(note.pitch) for note in played}) == 1
    count = len(group) if not played or (kind is Kind.TONE and one_pitch) else len(played)
    # Barks and other calls fall now in one kind and now in another, so they go unnamed.
    akin = PITCHED if kind in PITCHED else {kind}
    named = kind in NOUNS and np.mean([sound.kind in akin for sound in group]) > 0.7
    confidence = 0.85 if named and count <= 15 else 0.55
    yield _number(NOUNS[kind] if named else "separate sounds", count, span, confidence)
    yield from _high_and_low(played, span)


def _high_and_low(played: Sequence[Note], span: Span) -> Iterator[Evidence]:
    pitches = np.sort([note.pitch for note in played])
    steps = np.flatnonzero(np.diff(pitches) > 0.8)
    if len(pitches) > 2 and len(steps) == 1:
        low = int(steps[0]) + 1
        for count, height in ((len(pitches) - low, "high"), (low, "low")):
            yield _number(f"{height}-pitched ones", count, span, 0.7)
