"""The notes of a melody: one at a time, though the last may still be ringing."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from podium.listeners.analysis.frames import FPS, Span, levels, per_clip
from podium.listeners.analysis.onsets import onsets_in
from podium.listeners.analysis.pitch import Partials, fine_spectrum, partials, track
from podium.listeners.analysis.segments import bursts, events
from podium.listeners.analysis.speech import is_speech
from podium.listeners.clips import Clip

SHORTEST = 0.085


@dataclass(frozen=True)
class Note(Span):
    pitch: float
    partials: Partials


@per_clip
def notes(clip: Clip) -> list[Note]:
    return [note for burst in bursts(clip) for note in _transcribe(clip, burst)]


def notes_in(clip: Clip, span: Span) -> list[Note]:
    return [note for note in notes(clip) if span.holds(note.start)]


def _transcribe(clip: Clip, burst: Span) -> list[Note]:
    found: list[Note] = []
    starts = _starts(clip, burst)
    for start, end in pairwise([*sorted(starts), burst.end]):
        span = Span(start, end)
        if is_speech(clip, span):
            continue
        last = found[-1] if found and found[-1].end == start else None
        note, fresh = _new_note(clip, span)
        repeats = last and note and _same_but_for_octaves(last.pitch, note.pitch, fresh)
        struck = starts[start] and note and not (repeats and _swelling(clip, last))
        if last and (fresh < 0.12 or repeats or not note) and not struck:
            found[-1] = replace(last, end=end)
        elif note:
            found.append(note)
    return found


def _swelling(clip: Clip, note: Note | None) -> bool:
    """Whether a note is still in its attack, which can set off a second onset."""
    if note is None or note.seconds > 0.2:
        return False
    level = levels(clip)[note.frames]
    return bool(level[-4:].min() > level[:-3].max() - 2)


def _same_but_for_octaves(first: float, second: float, fresh: float) -> bool:
    """A note's upper partials may outlast its fundamental, or swell after it."""
    apart = abs(first - second)
    return apart < 0.6 or (fresh < 0.6 and min(abs(apart - 12), abs(apart - 19)) < 0.6)


def _starts(clip: Clip, burst: Span) -> dict[float, bool]:
    """When a note may begin, and whether it is struck so clearly that it counts if repeated."""
    level = levels(clip)
    candidates = [(event.start, True) for event in events(clip) if event.start == burst.start]
    for onset in onsets_in(clip, burst):
        frame = round(onset.time * FPS)
        rise = level[frame : frame + 10].max() - level[max(frame - 4, 0) : frame + 2].min()
        candidates.append((onset.time, rise > 3 or (onset.sharpness > 2 and rise > 0.5)))
    candidates += [(event.start, True) for event in events(clip) if burst.holds(event.start)]
    candidates += [(time, False) for time in _changes(clip, burst)]
    starts: dict[float, bool] = {}
    for time, struck in candidates:
        near = [start for start in starts if abs(start - time) < SHORTEST]
        if near:
            starts[near[0]] |= struck
        elif time == burst.start or burst.start < time < burst.end - SHORTEST:
            starts[time] = struck
    return starts


def _changes(clip: Clip, burst: Span) -> list[float]:
    """Where the pitch settles on a new value, as it does with no attack in a legato line."""
    pitches = track(clip)[burst.frames].tolist()
    changes, first = [], 0
    for frame, pitch in enumerate(pitches):
        if not abs(pitch - pitches[first]) < 0.7:
            first = frame
        elif frame - first == 5:
            changes.append(burst.start + first / FPS - 0.02)
    return changes


def _new_note(clip: Clip, span: Span) -> tuple[Note | None, float]:
    """The note that a span adds to what was sounding, and the share of its power that is new."""
    heard = fine_spectrum(clip, Span(span.start + 0.01, min(span.end, span.start + 0.4)))
    length = min(span.seconds, 0.15)
    before = fine_spectrum(clip, Span(span.start - 0.01 - length, span.start - 0.01))
    fresh = float((np.maximum(heard - before, 0) ** 2).sum() / ((heard**2).sum() + 1e-20))
    peaks = partials(heard, less=before)
    level = levels(clip)
    recent = level[Span(max(span.start - 1, 0), span.end).frames].max()
    peak = level[span.frames].max()
    rings = (level[span.frames] > peak - 12).sum() >= 6
    if peaks.share < 0.5 or peak < recent - 20 or not rings:
        return None, fresh
    pitch = peaks.pitch()
    if peaks.harmonicity(pitch) < 0.4:
        return None, fresh
    return Note(span.start, span.end, pitch, peaks), fresh
