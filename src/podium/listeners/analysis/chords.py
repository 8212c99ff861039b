"""Chords and keys, from the pitch classes that sound."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import librosa
import numpy as np

from podium.listeners.analysis.frames import HOP, Floats, Span, coverage, levels, per_clip
from podium.listeners.analysis.onsets import onsets_in
from podium.listeners.analysis.pitch import fine_spectrum, partials
from podium.listeners.analysis.segments import bursts
from podium.listeners.analysis.speech import is_speech
from podium.listeners.clips import RATE, Clip

# The steps of each quality, and how much better than a plain triad it must fit.
QUALITIES = {
    "major": ((0, 4, 7), 0.0),
    "minor": ((0, 3, 7), 0.0),
    "diminished": ((0, 3, 6), 0.02),
    "augmented": ((0, 4, 8), 0.02),
    "suspended": ((0, 5, 7), 0.04),
    "dominant seventh": ((0, 4, 7, 10), 0.02),
    "major seventh": ((0, 4, 7, 11), 0.03),
    "minor seventh": ((0, 3, 7, 10), 0.03),
}
# Temperley's key profiles, from "Music and Probability".
PROFILES = {
    "major": (0.748, 0.060, 0.488, 0.082, 0.670, 0.460, 0.096, 0.715, 0.104, 0.366, 0.057, 0.400),
    "minor": (0.712, 0.084, 0.474, 0.618, 0.049, 0.460, 0.105, 0.747, 0.404, 0.067, 0.133, 0.330),
}


@dataclass(frozen=True)
class Slice(Span):
    """What sounds between two onsets: each pitch class's strength, and the lowest one."""

    chroma: Floats
    bass: int


@dataclass(frozen=True)
class Chord(Span):
    root: int
    quality: str
    fit: float


@dataclass(frozen=True)
class Key:
    tonic: int
    mode: str
    fit: float


@per_clip
def slices(clip: Clip) -> list[Slice]:
    pitched = []
    for burst in bursts(clip):
        for span in burst.split((onset.time for onset in onsets_in(clip, burst)), 0.1):
            level = levels(clip)[span.frames]
            rings = span.seconds >= 0.15 and (level > level.max() - 12).sum() >= 12
            body = Span(span.start + 0.02, min(span.end, span.start + 1.2))
            if rings and not is_speech(clip, span):
                peaks = partials(fine_spectrum(clip, body))
                pitched += (
                    [(span, body, peaks.hertz)] if peaks.share > 0.6 and peaks.hertz.size else []
                )
    if not pitched:
        return []
    tuning = librosa.pitch_tuning(np.hstack([hertz for *_, hertz in pitched]), resolution=0.05)
    # Five octaves from C2, which take a window of two seconds.
    samples = np.pad(clip.mono, (0, 2 * RATE))
    lowest = librosa.note_to_hz("C2") * 2 ** (tuning / 12)
    notes = librosa.cqt(
        samples, sr=RATE, hop_length=4 * HOP, fmin=lowest, n_bins=60, filter_scale=3, tuning=0
    )
    notes = np.abs(notes).repeat(4, axis=1)
    return [_slice(span, notes[:, body.frames].mean(axis=1)) for span, body, _ in pitched]


def _slice(span: Span, notes: Floats) -> Slice:
    """A note's third and fifth harmonics are taken away, or any note would be a major chord."""
    overtones = 0.5 * np.pad(notes, (19, 0))[:60] + 0.3 * np.pad(notes, (28, 0))[:60]
    chroma = (notes - overtones).clip(0).reshape(-1, 12).sum(axis=0)
    chroma = librosa.util.normalize(chroma - chroma.min()) ** 0.6
    return Slice(span.start, span.end, chroma, int((notes > 0.2 * notes.max()).argmax()) % 12)


def slices_in(clip: Clip, span: Span) -> list[Slice]:
    """None, unless a good part of the span is pitched."""
    found = [each for each in slices(clip) if span.holds(each.start)]
    return found if coverage(clip, found, span) > 0.4 else []


def name_chord(heard: Sequence[Slice]) -> Chord | None:
    """The chord that these make together, whether struck at once or one note at a time."""
    chroma = np.max([each.chroma**2 for each in heard], axis=0) + _chroma(heard) ** 2
    chroma = np.sqrt(chroma / chroma.max())
    fits = {}
    for quality, (steps, handicap) in QUALITIES.items():
        for root in range(12):
            tones = chroma[(root + np.array(steps)) % 12]
            if tones.min() > 0.27:
                fit = tones.sum() / np.sqrt(len(steps)) / np.linalg.norm(chroma)
                fits[root, quality] = float(fit) - handicap + 0.015 * (root == heard[0].bass)
    if not fits or max(fits.values()) < 0.85:
        return None
    root, quality = max(fits, key=fits.__getitem__)
    return Chord(heard[0].start, heard[-1].end, root, quality, fits[root, quality])


def progression(heard: Sequence[Slice]) -> list[Chord]:
    """The chords that are struck, without repeats. Stray chords in a melody make none."""
    named = [chord for each in heard if (chord := name_chord([each]))]
    if sum(chord.seconds for chord in named) < 0.5 * sum(each.seconds for each in heard):
        return []
    chords: list[Chord] = []
    for chord in named:
        if chords and (chords[-1].root, chords[-1].quality) == (chord.root, chord.quality):
            chords[-1] = replace(chords[-1], end=chord.end)
        elif chord.seconds >= 0.25:
            chords.append(chord)
    return chords


def _chroma(heard: Sequence[Slice]) -> Floats:
    total: Floats = np.sum([each.chroma * min(each.seconds, 2) for each in heard], axis=0)
    total /= total.max() + 1e-9
    return total


def name_key(heard: Sequence[Slice]) -> Key | None:
    """None for fewer than five pitch classes, which fit too many keys."""
    if len(heard) < 3 or (np.max([each.chroma for each in heard], axis=0) > 0.5).sum() < 5:
        return None
    chroma = _chroma(heard) + np.arange(12) * 1e-6
    ends = [heard[0].bass, heard[-1].bass]
    keys = [
        Key(tonic, mode, float(np.corrcoef(chroma, np.roll(profile, tonic))[0, 1]))
        for mode, profile in PROFILES.items()
        for tonic in range(12)
    ]
    best = max(keys, key=lambda key: key.fit + 0.07 * ends.count(key.tonic))
    return best if best.fit > 0.6 else None
