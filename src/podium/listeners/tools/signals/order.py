"""Which kind of sound comes first, next and last."""

from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from podium.listeners.analysis.frames import Span
from podium.listeners.analysis.notes import notes_in
from podium.listeners.analysis.segments import extent
from podium.listeners.analysis.sound_kinds import Kind, sounds
from podium.listeners.clips import Clip
from podium.listeners.evidence import Evidence, Series
from podium.listeners.tools.signals.phrases import measured

NAMES = {
    Kind.SPEECH: "speech (a voice talking)",
    Kind.TONE: "a tone (beep)",
    Kind.NOTE: "music (notes played)",
    Kind.HIT: "knocks (clicks or drum hits)",
    Kind.NOISE: "noise (hiss or static)",
    Kind.OTHER: "another sound",
}
MOST = 6


@dataclass(frozen=True)
class Run(Span):
    kind: Kind


class Order:
    name = "order"
    description = "Sorts stretches of sound into tones, noise, knocks, speech and music, in order."

    def listen(self, clip: Clip) -> list[Evidence]:
        parts = _runs(clip)
        if not 2 <= len(parts) <= MOST or not _distinct(parts):
            return []
        names = tuple(NAMES[part.kind] for part in parts)
        sure = 0.4 if any(part.kind is Kind.OTHER for part in parts) else 0.75
        return [measured(Series("the sounds", names), extent(clip), sure)]


def _distinct(parts: list[Run]) -> bool:
    """One animal or machine flickers between kinds, in short pieces that run together."""
    if any(part.kind in (Kind.SPEECH, Kind.TONE) and part.seconds > 0.2 for part in parts):
        return True
    apart = all(after.start - before.end > 0.1 for before, after in pairwise(parts))
    long = all(part.seconds > 0.45 for part in parts)
    return (apart or long) and all(part.kind is not Kind.OTHER for part in parts)


def _runs(clip: Clip) -> list[Run]:
    """Runs of one kind. A scrap at the edge of a longer run, such as a breath, is dropped."""
    parts = _joined([Run(sound.start, sound.end, sound.kind) for sound in sounds(clip)])
    scraps = {
        short
        for pair in pairwise(parts)
        for short, long in (pair, pair[::-1])
        if pair[1].start - pair[0].end < 0.1 and short.seconds < min(0.27, long.seconds / 2)
    }
    parts = _joined([part for part in parts if part not in scraps])
    musical = (Kind.TONE, Kind.NOTE)
    for place, part in enumerate(parts):
        if part.kind in musical and len({round(n.pitch) for n in notes_in(clip, part)}) >= 3:
            parts[place] = replace(part, kind=Kind.NOTE)
    return _joined(parts)


def _joined(parts: list[Run]) -> list[Run]:
    runs = [list(run) for _, run in groupby(parts, key=lambda part: part.kind)]
    return [replace(run[0], end=run[-1].end) for run in runs]
