"""Whether two passages have the same melody, or the same rhythm."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import librosa
import numpy as np
from rapidfuzz.distance import Levenshtein

from podium.listeners.analysis.beats import MAIN, Hits
from podium.listeners.analysis.frames import Floats
from podium.listeners.analysis.notes import Note

TOGETHER = 0.06
"""Seconds within which two hits are heard as one."""


@dataclass(frozen=True)
class MelodyMatch:
    """The second melody is `shift` semitones above the first, but for the `changed` notes."""

    shift: int
    agreement: float
    changed: list[tuple[Note, Note]]


def match_melodies(first: Sequence[Note], second: Sequence[Note]) -> MelodyMatch:
    """Octaves and repeated notes are set aside, since those are what a transcription gets wrong."""
    tuning = tuning_of([*first, *second])
    ours, theirs = _steps(first, tuning), _steps(second, tuning)
    scores = [
        Levenshtein.normalized_similarity([(step + shift) % 12 for step in ours], theirs)
        for shift in range(12)
    ]
    shift = int(np.argmax(scores))
    pairs = _simultaneous(first, second, shift)
    apart = [round(b.pitch - a.pitch) for a, b in pairs]
    agreeing = [gap for gap in apart if (gap - shift) % 12 == 0]
    if not agreeing:
        return MelodyMatch(shift, scores[shift], [])
    shift = Counter(agreeing).most_common(1)[0][0]
    changed = [(a, b) for a, b in pairs if _differ(a, b, shift)]
    in_step = (len(pairs) - len(changed)) / max(len(first), len(second))
    return MelodyMatch(shift, max(scores[shift % 12], in_step), changed)


def tuning_of(notes: Sequence[Note]) -> float:
    """The fraction of a semitone by which the notes are sharp."""
    return float(librosa.pitch_tuning(librosa.midi_to_hz([note.pitch for note in notes])))


def _steps(notes: Sequence[Note], tuning: float) -> list[int]:
    classes = [round(note.pitch - tuning) % 12 for note in notes]
    return [step for place, step in enumerate(classes) if not place or step != classes[place - 1]]


def _simultaneous(
    first: Sequence[Note], second: Sequence[Note], shift: int
) -> list[tuple[Note, Note]]:
    """Notes that sound together once the melodies are laid over each other as well as can be."""
    ours, theirs = (np.array([note.start for note in notes]) for notes in (first, second))
    gaps = np.subtract.outer([b.pitch for b in second], [a.pitch for a in first]).T
    alike = np.abs((gaps - shift + 6) % 12 - 6) < 0.6
    laid = max(
        _overlays(ours, theirs),
        key=lambda moved: (alike * np.exp(-(((ours[:, None] - moved) / 0.1) ** 2))).sum(),
    )
    distances = np.abs(ours[:, None] - laid)
    return [
        (first[place], second[other])
        for place, other in enumerate(distances.argmin(axis=1).tolist())
        if distances[place, other] < 0.13 and distances[:, other].argmin() == place
    ]


def _differ(first: Note, second: Note, shift: int) -> bool:
    """Only if neither note's spectrum could be the other's, misheard."""
    if abs((second.pitch - first.pitch - shift + 6) % 12 - 6) < 0.6:
        return False
    for note, other in ((first, second.pitch - shift), (second, first.pitch + shift)):
        own, rival = note.partials.salience(np.array([note.pitch, other]))
        if rival > 0.6 * own:
            return False
    return min(first.seconds, second.seconds) > 0.11


def _overlays(ours: Floats, theirs: Floats) -> list[Floats]:
    """`theirs`, moved and stretched in each way that might lay it over `ours`."""
    overlays = []
    for start, other in product(range(2), repeat=2):
        stretches = [1.0] + [
            (ours[-end] - ours[start]) / max(theirs[-last] - theirs[other], 0.01)
            for end, last in product((1, 2), repeat=2)
        ]
        overlays += [
            (theirs - theirs[other]) * each + ours[start] for each in stretches if each > 0
        ]
    return overlays


def match_rhythms(first: Hits, second: Hits) -> float:
    """The share of the main hits that the other passage has too, on a drum of the same depth."""
    shares = []
    for times in _overlays(first.times, second.times):
        errors = first.times[:, None] - times
        if (close := np.abs(errors) < 1.5 * TOGETHER).any():
            moved = replace(second, times=times + np.median(errors[close]))
            shares.append(np.mean([*_matched(first, moved), *_matched(moved, first)]))
    return float(max(shares, default=0))


def _matched(ours: Hits, theirs: Hits) -> list[bool]:
    distances = np.abs(ours.times[:, None] - theirs.times)
    nearest = distances.argmin(axis=1)
    matched = (distances.min(axis=1) < TOGETHER) & (theirs.weights[nearest] > 0.4 * ours.weights)
    matched &= np.abs(_depths(ours) - _depths(theirs)[nearest]) < 0.5
    found: list[bool] = matched[ours.weights >= MAIN].tolist()
    return found


def _depths(struck: Hits) -> Floats:
    """From 0 for a kick drum to π/2 for a snare."""
    angles: Floats = np.arctan2(struck.gains[:, 1], struck.gains[:, 0])
    return angles
