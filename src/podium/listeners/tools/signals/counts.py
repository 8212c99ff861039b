"""How many sounds there are, of each kind."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from podium.listeners.clips import Clip
from podium.listeners.evidence import Evidence
from podium.listeners.tools.signals.analysis.frames import Span
from podium.listeners.tools.signals.analysis.kinds import Kind, Sound, sounds
from podium.listeners.tools.signals.analysis.lines import melody
from podium.listeners.tools.signals.analysis.pitch import fine_spectrum
from podium.listeners.tools.signals.analysis.segments import bursts, extent
from podium.listeners.tools.signals.phrases import counted, say

NOUNS = {
    Kind.TONE: ("beep", "tone"),
    Kind.NOTE: ("note", "musical sound"),
    Kind.HIT: ("knock", "hit"),
    Kind.NOISE: ("burst", "noise"),
}


class Counts:
    name = "counts"
    description = (
        "How many times does the sound occur? Count the beeps, tones, knocks, claps, barks or "
        "drum hits. How many notes are played?"
    )

    def listen(self, clip: Clip) -> list[Evidence]:
        if not bursts(clip):
            return []
        groups = _groups(clip)
        return [fact for kind, group in groups.items() for fact in _count(clip, kind, group)]


def _groups(clip: Clip) -> dict[Kind, list[Sound]]:
    """Sounds by kind, the largest group first. Those that sound alike are of one kind."""
    groups: dict[Kind, list[Sound]] = {}
    for sound in sounds(clip):
        groups.setdefault(sound.kind, []).append(sound)
    merged: dict[Kind, list[Sound]] = {}
    for kind in sorted(groups, key=lambda kind: -len(groups[kind])):
        twins = (k for k in merged if _alike(clip, (k, merged[k]), (kind, groups[kind])))
        merged.setdefault(next(twins, kind), []).extend(groups[kind])
    return {kind: sorted(group, key=lambda sound: sound.start) for kind, group in merged.items()}


def _alike(clip: Clip, *groups: tuple[Kind, Sequence[Sound]]) -> bool:
    kinds = {kind for kind, _ in groups}
    if Kind.SPEECH in kinds:
        return False
    if kinds == {Kind.TONE, Kind.NOTE}:
        return True
    first, second = (sum(fine_spectrum(clip, sound) for sound in group[:8]) for _, group in groups)
    cosine = np.dot(first, second) / (np.linalg.norm(first) * np.linalg.norm(second) + 1e-20)
    return bool(cosine > 0.6)


def _count(clip: Clip, kind: Kind, group: Sequence[Sound]) -> Iterator[Evidence]:
    span = Span(group[0].start, group[-1].end)
    count = len(group)
    if kind is Kind.SPEECH:
        count = 1 + sum(after.start - before.end > 0.2 for before, after in pairwise(group))
        if count > 1:
            yield say(f"the speech comes in {counted(count, 'separate utterance')}", span, 0.5)
        return
    if kind in (Kind.NOTE, Kind.TONE):
        line = melody(clip, extent(clip))
        played = [note for note in line if any(each.holds(note.start) for each in group)]
        if kind is Kind.NOTE or len({round(note.pitch) for note in played}) > 1:
            count = len(played) or count
    noun, other = NOUNS.get(kind, ("separate sound", ""))
    also = f" or {other}{'' if count == 1 else 's'}" if other else ""
    verb = "is" if count == 1 else "are"
    yield say(f"there {verb} {counted(count, noun)}{also}", span, 0.85 if count <= 15 else 0.5)
