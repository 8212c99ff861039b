"""The notes of a melody, and which way its pitch goes."""

from collections.abc import Iterator

import numpy as np
from librosa import midi_to_hz
from scipy import ndimage

from podium.listeners.analysis.frames import Floats, Span
from podium.listeners.analysis.melody import melody
from podium.listeners.analysis.onsets import onsets_in
from podium.listeners.analysis.pitch import track
from podium.listeners.analysis.segments import sections
from podium.listeners.analysis.speech import is_speech
from podium.listeners.clips import Clip
from podium.listeners.evidence import Evidence, Quantity, Series
from podium.listeners.tools.signals.phrases import measured, note_name, one_of, say, with_labels

INTERVALS = (
    *("a minor second", "a major second", "a minor third", "a major third", "a perfect fourth"),
    *("a tritone", "a perfect fifth", "a minor sixth", "a major sixth", "a minor seventh"),
    *("a major seventh", "an octave"),
)
SHAPES = {
    (): "stays the same: it is level, going neither up nor down",
    (1,): "rises: it only goes up, from low to high",
    (-1,): "falls: it only goes down, from high to low",
    (1, -1): "rises and then falls: first up, then down, like an arch, highest in the middle",
    (-1, 1): "falls and then rises: first down, then up, like a valley, lowest in the middle",
}


class Melody:
    name = "melody"
    description = (
        "Follows the pitch of a tune or tone: its contour, notes, intervals and frequency."
    )

    def listen(self, clip: Clip) -> list[Evidence]:
        parts = sections(clip)
        # Single notes with silences between them are one slow melody.
        if parts and all(len(melody(clip, p)) == 1 and _glide(clip, p) is None for p in parts):
            parts = [Span(parts[0].start, parts[-1].end)]
        return [fact for span, where in with_labels(parts) for fact in _describe(clip, span, where)]


def _describe(clip: Clip, span: Span, where: str) -> Iterator[Evidence]:
    if (slide := _glide(clip, span)) is not None:
        yield _contour(slide, span, where, 0.9)
        for when, pitch in (("start", slide[0]), ("end", slide[-1])):
            yield measured(_frequency(f" at the {when} of the glide", pitch), span, 0.8)
        return
    pitches = np.array([note.pitch for note in melody(clip, span)])
    if not len(pitches) or is_speech(clip, span):
        return
    yield _contour(_without_octave_errors(pitches), span, where, 0.85)
    step = round(abs(pitches[-1] - pitches[0]))
    if np.ptp(pitches) < 0.6:
        pitch = float(np.median(pitches))
        yield say(f"the note{where} is {note_name(pitch)}", span, 0.85)
        yield measured(_frequency(where, pitch), span, 0.85)
    elif not where:
        yield measured(Series("the notes", tuple(map(note_name, pitches[:16]))), span, 0.65)
        if len(pitches) == 2 and 1 <= step <= len(INTERVALS):
            yield say(f"the interval between them is {INTERVALS[step - 1]}", span, 0.8)


def _frequency(where: str, pitch: float) -> Quantity:
    return Quantity(f"the frequency{where}", round(midi_to_hz(pitch)), "Hz")


def _glide(clip: Clip, span: Span) -> Floats | None:
    """The course of a pitch that slides, as a siren's does, and never settles on a note."""
    pitches = track(clip)[span.frames]
    pitches = ndimage.median_filter(pitches[~np.isnan(pitches)], 9, mode="nearest")
    if len(pitches) < 25 or len(onsets_in(clip, span)) > 2 + span.seconds or is_speech(clip, span):
        return None
    moves = np.abs(np.diff(pitches[:: max(2, len(pitches) // 40)]))
    slides = np.ptp(pitches) > 1.5 and np.median(moves) > 0.4 * np.minimum(moves, 3).mean()
    return pitches if slides else None


def _without_octave_errors(pitches: Floats) -> Floats:
    """Leave out a lone note an octave or so from its neighbours, which is probably misheard."""
    if len(pitches) < 4:
        return pitches
    around = ndimage.median_filter(pitches, 5, mode="mirror")
    usual = np.median(np.abs(np.diff(pitches)))
    return pitches[np.abs(pitches - around) < max(7, 2.5 * usual)]


def _contour(pitches: Floats, span: Span, where: str, confidence: float) -> Evidence:
    """By the moves that cover a good part of the range. Smaller ones are ornament."""
    least = max(0.8, 0.45 * float(np.ptp(pitches)))
    moves: list[int] = []
    low = high = float(pitches[0])
    for pitch in pitches.tolist():
        low, high = min(low, pitch), max(high, pitch)
        for way, distance in ((1, pitch - low), (-1, high - pitch)):
            if distance >= least and moves[-1:] != [way]:
                moves.append(way)
                low = high = pitch
                break
    if tuple(moves) not in SHAPES:
        return say(f"the pitch{where} wanders up and down several times", span, confidence)
    # A level pitch is told from the simple shapes, and any other from the rest that move.
    rivals = [shape for way, shape in SHAPES.items() if (way if moves else len(way) < 2)]
    return one_of(f"the pitch{where}", rivals, rivals.index(SHAPES[tuple(moves)]), span, confidence)
