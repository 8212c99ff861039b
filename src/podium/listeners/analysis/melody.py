"""The melodic line of a passage, if it has one."""

from podium.listeners.analysis.frames import Span, coverage
from podium.listeners.analysis.notes import Note, notes_in
from podium.listeners.analysis.timbre import is_drums
from podium.listeners.clips import Clip


def melody(clip: Clip, span: Span) -> list[Note]:
    """A span's notes, or none if they are the ring of drums or stray tones in something else."""
    found = notes_in(clip, span)
    return found if coverage(clip, found, span) > 0.5 and not is_drums(clip, span) else []
