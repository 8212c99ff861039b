"""Which instrument a passage sounds like, by a small network over each note's shape and spectrum.

benchmarks/synthetic/training.py trains it on SoundFonts.
"""

from functools import cache
from importlib.resources import files

import librosa
import numpy as np
from scipy import special

from podium.listeners.analysis.frames import HERTZ, Floats, Span, decibels, levels, per_clip, power
from podium.listeners.analysis.notes import SHORTEST, notes_in
from podium.listeners.analysis.onsets import onsets_in
from podium.listeners.analysis.pitch import fine_spectrum, partials, track
from podium.listeners.analysis.segments import bursts
from podium.listeners.analysis.speech import is_speech
from podium.listeners.clips import Clip

WEIGHTS = files("podium.listeners.tools.signals") / "timbre.npz"
_EDGES = np.searchsorted(HERTZ, np.geomspace(170, 7000, 18) - 140)
_MOMENTS = np.array([0, 1, 2, 3, 5, 7, 10, 14, 19])
_HARMONICS = np.arange(1, 15)


@per_clip
def note_features(clip: Clip) -> list[tuple[Span, Floats]]:
    """Each note or hit that is not much fainter than its neighbours, with its features."""
    found = []
    level = levels(clip)
    for burst in bursts(clip):
        begun = [note.start for note in notes_in(clip, burst)]
        for span in burst.split([*begun, *(o.time for o in onsets_in(clip, burst))], SHORTEST):
            around = Span(max(span.start - 1, 0), span.end + 1)
            if level[span.frames].max() > level[around.frames].max() - 15:
                found.append(span)
    return [(span, _features(clip, span)) for span in found if not is_speech(clip, span)]


def _features(clip: Clip, span: Span) -> Floats:
    frames = power(clip)[span.frames][:40]
    level = levels(clip)[span.frames][:40]
    shape = level[np.minimum(_MOMENTS, max(len(level) - 3, 0))] - level.max()
    bands = np.add.reduceat(frames, _EDGES, axis=1)
    attack, body = bands[:5].mean(axis=0), bands[min(8, len(bands) // 2) : 18].mean(axis=0)
    colour = decibels(np.concatenate([attack, body])) - level.max()
    decay = np.clip(decibels(body) - decibels(attack), -20, 15)
    heard = fine_spectrum(clip, Span(span.start + 0.01, min(span.end, span.start + 0.4)))
    pitches = track(clip)[span.frames][4:38]
    voiced = pitches[~np.isnan(pitches)]
    waver = np.minimum(np.abs(voiced - np.median(voiced)), 0.6).mean() if len(voiced) else 0.6
    steadiness = [len(voiced) / max(len(pitches), 1), waver, min(span.seconds, 0.25)]
    parts = [np.maximum(shape, -30), np.maximum(colour, -45), decay, steadiness, _harmonics(heard)]
    return np.concatenate(parts)


def _harmonics(heard: Floats) -> Floats:
    """The pitch, each harmonic's level, and how sharp they run, as those of stiff strings do."""
    peaks = partials(heard)
    if not len(peaks.hertz):
        return np.array([26, 0, 0, 0, 0, *np.full(len(_HARMONICS), -45.0)])
    pitch = peaks.pitch()
    ratio = peaks.hertz / librosa.midi_to_hz(pitch)
    near = np.abs(ratio - _HARMONICS[:, None]) < np.minimum(0.025 * _HARMONICS[:, None], 0.35)
    heights = near * peaks.amplitudes
    level = np.maximum(decibels((heights.max(axis=1) / heard.max()) ** 2), -45)
    there = near.any(axis=1)
    stretch = 0.0
    if there.sum() >= 3:
        cents = 1200 * np.log2(ratio[heights.argmax(axis=1)] / _HARMONICS)
        stretch = float(np.polyfit(_HARMONICS[there] ** 2, cents[there], 1)[0])
    tonal = [peaks.share, peaks.harmonicity(pitch), peaks.amplitudes.sum() / heard.sum()]
    return np.array([pitch, *tonal, np.tanh(2 * stretch), *level])


@cache
def _network() -> dict[str, Floats]:
    with WEIGHTS.open("rb") as file:
        return dict(np.load(file))


def instruments(clip: Clip, span: Span) -> dict[str, float]:
    """The chance of each instrument, the likeliest first. Empty if nothing is played."""
    rows = [features for note, features in note_features(clip) if span.holds(note.start)]
    return classify(np.array(rows), _network()) if rows else {}


def classify(rows: Floats, network: dict[str, Floats]) -> dict[str, float]:
    hidden = np.maximum(rows @ network["hidden"] + network["hidden_bias"], 0)
    each = special.softmax(hidden @ network["output"] + network["output_bias"], axis=1)
    chances = special.softmax(np.log(each + 0.02).mean(axis=0))
    return {str(network["names"][i]): float(chances[i]) for i in np.argsort(-chances)}


def is_drums(clip: Clip, span: Span) -> bool:
    return next(iter(instruments(clip, span)), None) == "drums"
