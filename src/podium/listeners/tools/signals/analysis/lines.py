"""The melodic line of a passage, if it has one."""

from podium.listeners.clips import Clip
from podium.listeners.tools.signals.analysis.frames import Span, coverage
from podium.listeners.tools.signals.analysis.notes import Note, notes_in
from podium.listeners.tools.signals.analysis.timbre import drummed


def melody(clip: Clip, span: Span) -> list[Note]:
    """A span's notes, or none if they are the ring of drums or stray tones in something else."""
    found = notes_in(clip, span)
    return found if coverage(clip, found, span) > 0.5 and not drummed(clip, span) else []
