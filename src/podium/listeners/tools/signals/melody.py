"""The notes of a melody, and which way its pitch goes."""

from collections.abc import Iterator

import numpy as np
from scipy import ndimage

from podium.listeners.analysis.frames import Floats, Span
from podium.listeners.analysis.melody import melody
from podium.listeners.analysis.onsets import onsets_in
from podium.listeners.analysis.pitch import hertz_of, track
from podium.listeners.analysis.segments import sections
from podium.listeners.analysis.speech import is_speech
from podium.listeners.clips import Clip
from podium.listeners.evidence import Evidence
from podium.listeners.tools.signals.phrases import listed, note_name, say, with_labels

INTERVALS = (
    *("a minor second", "a major second", "a minor third", "a major third", "a perfect fourth"),
    *("a tritone", "a perfect fifth", "a minor sixth", "a major sixth", "a minor seventh"),
    *("a major seventh", "an octave"),
)
SHAPES = {
    (): ("stays the same: it is level and constant, going neither up nor down",),
    (1,): ("rises: it only goes up, ascending and getting higher", "is highest at the end"),
    (-1,): ("falls: it only goes down, descending and getting lower", "is lowest at the end"),
    (1, -1): (
        "rises and then falls: first up, then down, like an arch or a hill",
        "is highest in the middle, at a peak",
    ),
    (-1, 1): (
        "falls and then rises: first down, then up, like a valley or an inverted arch",
        "is lowest in the middle, in a U-shaped dip",
    ),
}


class Melody:
    name = "melody"
    description = (
        "Does the pitch rise or fall, go up or down? Does the sound get higher or lower? "
        "What is the shape or contour of the melody? "
        "Which notes or interval are played? What is the frequency of the tone, in hertz?"
    )

    def listen(self, clip: Clip) -> list[Evidence]:
        parts = sections(clip)
        # Single notes with silences between them are one slow melody.
        if parts and all(len(melody(clip, p)) == 1 and _glide(clip, p) is None for p in parts):
            parts = [Span(parts[0].start, parts[-1].end)]
        return [fact for span, where in with_labels(parts) for fact in _describe(clip, span, where)]


def _describe(clip: Clip, span: Span, where: str) -> Iterator[Evidence]:
    if (slide := _glide(clip, span)) is not None:
        yield from (say(f"the pitch{where} {fact}", span, 0.9) for fact in _shape(slide))
        first, last = hertz_of(slide[[0, -1]])
        yield say(f"it glides from {first:.0f} Hz to {last:.0f} Hz", span, 0.8)
        return
    pitches = np.array([note.pitch for note in melody(clip, span)])
    if not len(pitches) or is_speech(clip, span):
        return
    for fact in _shape(_without_octave_errors(pitches)):
        yield say(f"the pitch{where} {fact}", span, 0.85)
    step = round(abs(pitches[-1] - pitches[0]))
    if np.ptp(pitches) < 0.6:
        pitch = float(np.median(pitches))
        yield say(f"the note{where} is {note_name(pitch)}, at {hertz_of(pitch):.0f} Hz", span, 0.85)
    elif not where:
        yield say(f"the notes are {listed(map(note_name, pitches), ' ', 16)}", span, 0.65)
        if len(pitches) == 2 and 1 <= step <= len(INTERVALS):
            yield say(f"the interval between them is {INTERVALS[step - 1]}", span, 0.8)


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


def _shape(pitches: Floats) -> tuple[str, ...]:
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
    return SHAPES.get(tuple(moves), ("wanders up and down several times",))
