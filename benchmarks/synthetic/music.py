"""Cases on instruments, melodies, chords and drum patterns."""

import numpy as np

from podium.listeners.tools.signals.phrases import PITCH_CLASSES

from .cases import Case
from .playing import (
    DRUMS,
    HAT,
    HIGH_TOM,
    INSTRUMENTS,
    KICK,
    LOW_TOM,
    MAJOR,
    MINOR,
    RIDE,
    SNARE,
    Played,
    chord,
    groove,
    tune,
)
from .sounds import joined

LEADS = ["piano", "guitar"] * 4 + list(INSTRUMENTS)
TRIADS = {"major": (0, 4, 7), "minor": (0, 3, 7)}


def _degrees(low, degrees, scale=MAJOR):
    return low + np.array([scale[degree % 7] + 12 * (degree // 7) for degree in degrees])


def melody(studio, low):
    """A walk along a major scale: its pitches and their lengths."""
    degrees = [studio.pick([0, 2, 4])]
    for _ in range(studio.pick(range(7, 16))):
        degrees.append(np.clip(degrees[-1] + studio.pick([-3, -2, -1, -1, 1, 1, 2, 3]), 0, 8))
    beats = studio.rng.choice([0.5, 0.5, 1, 1, 1.5], len(degrees))
    return _degrees(low, degrees), beats * studio.rng.uniform(0.38, 0.7)


def drum_pattern(studio):
    steps = studio.some(np.arange(1, 8, studio.pick([1, 1, 0.5])), studio.pick([3, 4, 5]))
    pattern = {KICK: [0, *steps[2:]], SNARE: steps[:2]}
    if studio.rng.random() < 0.3:
        pattern[studio.pick([LOW_TOM, HIGH_TOM])] = [pattern[KICK].pop()]
    return pattern


def _pair(studio, first, second, program):
    return joined([studio.play(first, program), studio.play(second, program)], 1.5)


def instrument(studio):
    band = ["piano", "guitar", "bass", "drums"]
    names = studio.some(studio.pick([band, [*INSTRUMENTS, "drums"]]), 4)
    if names[0] == "drums":
        pattern = drum_pattern(studio) | {studio.pick([HAT, RIDE]): range(8)}
        samples = studio.play(groove(pattern, studio.pick(range(80, 150)), 3), DRUMS)
    else:
        program, low = studio.instrument(names[:1])
        samples = studio.play(tune(*melody(studio, low)), program)
    return Case(samples, "instrument", names, f"sounds like (an? )?{names[0]}")


def contour(studio):
    program, low = studio.instrument(LEADS)
    up = list(range(0, studio.pick([5, 8, 8]), studio.pick([1, 1, 2])))
    shapes = {
        "rises": up,
        "falls": up[::-1],
        "rises and then falls": up + up[-2::-1],
        "falls and then rises": up[::-1] + up[1:],
    }
    truth = studio.pick(shapes)
    pitches = _degrees(low, shapes[truth], studio.pick([MAJOR, MINOR]))
    notes = tune(pitches, studio.rng.uniform(0.18, 0.6), studio.rng.uniform(0.8, 1.2))
    return Case(studio.play(notes, program), "contour", truth, f"pitch {truth}(?! and then)")


def chord_quality(studio):
    program, root = studio.instrument(["piano", "piano", "guitar", "guitar", "organ", "violin"], 19)
    truth = studio.pick(TRIADS)
    _, third, fifth = TRIADS[truth]
    voicings = [(0, third, fifth), (0, fifth, 12, third + 12), (third, fifth, 12)]
    pitches = root + np.array(studio.pick([*voicings, (0, third, fifth, 12)]))
    notes = chord(pitches, seconds=studio.rng.uniform(1, 2.5))
    if studio.rng.random() < 0.5:
        notes += [Played(2.6 + 0.5 * place, 0.9, pitch) for place, pitch in enumerate(pitches)]
    return Case(studio.play(notes, program), "chord", truth, f"is a {truth} chord")


def transposition(studio):
    program, low = studio.instrument(LEADS, 20)
    pitches, lengths = melody(studio, low)
    truth = studio.pick(["same", "different"])
    other = (pitches, lengths) if truth == "same" else melody(studio, low)
    if truth == "different" and studio.rng.random() < 0.4:
        other = (other[0], np.resize(lengths, len(other[0])))
    versions = [tune(pitches, lengths), tune(other[0] + studio.pick(range(1, 8)), other[1])]
    expected = "same melody, transposed" if truth == "same" else "different melodies"
    return Case(_pair(studio, *studio.some(versions, 2), program), "transposed", truth, expected)


def oddball(studio):
    program, low = studio.instrument(LEADS, 14)
    pitches, lengths = melody(studio, low)
    truth = studio.pick(["same", "different"])
    other = pitches.copy()
    if truth == "different":
        place = studio.pick(range(1, len(other)))
        outside = [step for step in (-1, 1, 3) if (other[place] + step - low) % 12 not in MAJOR]
        other[place] += outside[0]
    versions = studio.some([tune(pitches, lengths), tune(other, lengths)], 2)
    expected = "identical" if truth == "same" else "one note is changed"
    return Case(_pair(studio, *versions, program), "oddball", truth, expected)


def rhythm(studio):
    truth = studio.pick(["same", "different"])
    first = second = drum_pattern(studio)
    while truth == "different" and all(set(first[d]) == set(second[d]) for d in (KICK, SNARE)):
        second = drum_pattern(studio)
    cymbal = studio.pick([{}, {HAT: range(8)}, {HAT: range(0, 8, 2)}, {RIDE: range(8)}])
    tempo, bars = studio.pick(range(80, 141)), studio.pick([2, 4])
    versions = [groove(pattern | cymbal, tempo, bars) for pattern in (first, second)]
    expected = "same rhythm" if truth == "same" else "different rhythms"
    return Case(_pair(studio, *versions, DRUMS), "rhythm", truth, expected)


def syncopation(studio):
    def pattern(displaced):
        steps = [0, 2, 4, 6, 8, 10, 12, 14]
        for place in studio.some(range(1, 8), displaced):
            steps[place] -= shift
        return {KICK: steps[::2], SNARE: steps[1::2], HAT: range(16)}

    shift = studio.pick([1, 1, 0.5])
    fewer = studio.pick([0, 0, 1, 2])
    truth = studio.pick(["first", "second"])
    tempo = studio.pick(range(85, 136))
    patterns = [pattern(fewer), pattern(fewer + studio.pick([2, 3, 4]))]
    versions = [groove(each, tempo, 2, 16) for each in patterns[:: -1 if truth == "first" else 1]]
    expected = f"{truth} section is more syncopated"
    return Case(_pair(studio, *versions, DRUMS), "syncopated", truth, expected)


def key(studio):
    program, low = studio.instrument(["piano", "guitar"], 24)
    mode = studio.pick(TRIADS)
    scale = MAJOR if mode == "major" else (*MINOR[:6], 11)
    roots = [0, *studio.pick([(3, 4), (5, 3, 4), (3, 0, 4)]), 0]
    notes = [
        note
        for place, root in enumerate(roots)
        for note in chord(_degrees(low, [root, root + 2, root + 4], scale), 1.2 * place, 1.1)
    ]
    others = [f"{PITCH_CLASSES[(low + step) % 12]} {studio.pick(TRIADS)}" for step in (2, 5, 9)]
    name = f"{PITCH_CLASSES[low % 12]} {mode}"
    return Case(studio.play(notes, program), "key", [name, *others], f"key of {name}")


def metre(studio):
    beats, tempo = studio.pick([3, 4]), studio.pick(range(80, 161))
    if studio.rng.random() < 0.5:
        snares = (2, 4) if beats == 3 else (2, 6)
        pattern = {KICK: (0,), SNARE: snares, HAT: range(0, 2 * beats, studio.pick([1, 2]))}
        samples = studio.play(groove(pattern, tempo, 6, 2 * beats), DRUMS)
    else:
        program, low = studio.instrument(["piano", "guitar"], 24)
        notes = [
            Played(beat * 60 / tempo, 45 / tempo, low + step, 70 if beat % beats else 110)
            for beat in range(6 * beats)
            for step in ((12, 16, 19) if beat % beats else (0, 12))
        ]
        samples = studio.play(notes, program)
    return Case(samples, "metre", f"{beats}/4", f"{beats}/4")
