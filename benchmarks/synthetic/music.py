"""Cases on instruments, melodies, chords and drum patterns."""

import numpy as np

from podium.listeners.tools.signals.phrases import PITCH_CLASSES

from .cases import Case
from .midi import (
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
    MidiNote,
    chord,
    groove,
    tune,
)
from .sounds import joined

LEADS = ["piano", "guitar"] * 4 + list(INSTRUMENTS)
TRIADS = {"major": (0, 4, 7), "minor": (0, 3, 7)}


def _degrees(low, degrees, scale=MAJOR):
    return low + np.array([scale[degree % 7] + 12 * (degree // 7) for degree in degrees])


def melody(sampler, low):
    """A walk along a major scale: its pitches and their lengths."""
    degrees = [sampler.pick([0, 2, 4])]
    for _ in range(sampler.pick(range(7, 16))):
        degrees.append(np.clip(degrees[-1] + sampler.pick([-3, -2, -1, -1, 1, 1, 2, 3]), 0, 8))
    beats = sampler.rng.choice([0.5, 0.5, 1, 1, 1.5], len(degrees))
    return _degrees(low, degrees), beats * sampler.rng.uniform(0.38, 0.7)


def drum_pattern(sampler):
    steps = sampler.some(np.arange(1, 8, sampler.pick([1, 1, 0.5])), sampler.pick([3, 4, 5]))
    pattern = {KICK: [0, *steps[2:]], SNARE: steps[:2]}
    if sampler.rng.random() < 0.3:
        pattern[sampler.pick([LOW_TOM, HIGH_TOM])] = [pattern[KICK].pop()]
    return pattern


def _pair(sampler, first, second, program):
    return joined([sampler.play(first, program), sampler.play(second, program)], 1.5)


def instrument(sampler):
    band = ["piano", "guitar", "bass", "drums"]
    names = sampler.some(sampler.pick([band, [*INSTRUMENTS, "drums"]]), 4)
    if names[0] == "drums":
        pattern = drum_pattern(sampler) | {sampler.pick([HAT, RIDE]): range(8)}
        samples = sampler.play(groove(pattern, sampler.pick(range(80, 150)), 3), DRUMS)
    else:
        program, low = sampler.instrument(names[:1])
        samples = sampler.play(tune(*melody(sampler, low)), program)
    return Case(samples, "instrument", names, f"sounds like (an? )?{names[0]}")


def contour(sampler):
    program, low = sampler.instrument(LEADS)
    up = list(range(0, sampler.pick([5, 8, 8]), sampler.pick([1, 1, 2])))
    shapes = {
        "rises": up,
        "falls": up[::-1],
        "rises and then falls": up + up[-2::-1],
        "falls and then rises": up[::-1] + up[1:],
    }
    truth = sampler.pick(shapes)
    pitches = _degrees(low, shapes[truth], sampler.pick([MAJOR, MINOR]))
    notes = tune(pitches, sampler.rng.uniform(0.18, 0.6), sampler.rng.uniform(0.8, 1.2))
    return Case(sampler.play(notes, program), "contour", truth, f"pitch {truth}(?! and then)")


def chord_quality(sampler):
    program, root = sampler.instrument(
        ["piano", "piano", "guitar", "guitar", "organ", "violin"], 19
    )
    truth = sampler.pick(TRIADS)
    _, third, fifth = TRIADS[truth]
    voicings = [(0, third, fifth), (0, fifth, 12, third + 12), (third, fifth, 12)]
    pitches = root + np.array(sampler.pick([*voicings, (0, third, fifth, 12)]))
    notes = chord(pitches, seconds=sampler.rng.uniform(1, 2.5))
    if sampler.rng.random() < 0.5:
        notes += [MidiNote(2.6 + 0.5 * place, 0.9, pitch) for place, pitch in enumerate(pitches)]
    return Case(sampler.play(notes, program), "chord", truth, f"chord is {truth}")


def transposition(sampler):
    program, low = sampler.instrument(LEADS, 20)
    pitches, lengths = melody(sampler, low)
    truth = sampler.pick(["same", "different"])
    other = (pitches, lengths) if truth == "same" else melody(sampler, low)
    if truth == "different" and sampler.rng.random() < 0.4:
        other = (other[0], np.resize(lengths, len(other[0])))
    versions = [tune(pitches, lengths), tune(other[0] + sampler.pick(range(1, 8)), other[1])]
    expected = "same tune, transposed" if truth == "same" else "different tunes"
    return Case(_pair(sampler, *sampler.some(versions, 2), program), "transposed", truth, expected)


def oddball(sampler):
    program, low = sampler.instrument(LEADS, 14)
    pitches, lengths = melody(sampler, low)
    truth = sampler.pick(["same", "different"])
    other = pitches.copy()
    if truth == "different":
        place = sampler.pick(range(1, len(other)))
        outside = [step for step in (-1, 1, 3) if (other[place] + step - low) % 12 not in MAJOR]
        other[place] += outside[0]
    versions = sampler.some([tune(pitches, lengths), tune(other, lengths)], 2)
    expected = "identical" if truth == "same" else "changed notes is 1$"
    return Case(_pair(sampler, *versions, program), "oddball", truth, expected)


def rhythm(sampler):
    truth = sampler.pick(["same", "different"])
    first = second = drum_pattern(sampler)
    while truth == "different" and all(set(first[d]) == set(second[d]) for d in (KICK, SNARE)):
        second = drum_pattern(sampler)
    cymbal = sampler.pick([{}, {HAT: range(8)}, {HAT: range(0, 8, 2)}, {RIDE: range(8)}])
    tempo, bars = sampler.pick(range(80, 141)), sampler.pick([2, 4])
    versions = [groove(pattern | cymbal, tempo, bars) for pattern in (first, second)]
    expected = "same rhythm" if truth == "same" else "different rhythms"
    return Case(_pair(sampler, *versions, DRUMS), "rhythm", truth, expected)


def syncopation(sampler):
    def pattern(displaced):
        steps = [0, 2, 4, 6, 8, 10, 12, 14]
        for place in sampler.some(range(1, 8), displaced):
            steps[place] -= shift
        return {KICK: steps[::2], SNARE: steps[1::2], HAT: range(16)}

    shift = sampler.pick([1, 1, 0.5])
    fewer = sampler.pick([0, 0, 1, 2])
    truth = sampler.pick(["first", "second"])
    tempo = sampler.pick(range(85, 136))
    patterns = [pattern(fewer), pattern(fewer + sampler.pick([2, 3, 4]))]
    versions = [groove(each, tempo, 2, 16) for each in patterns[:: -1 if truth == "first" else 1]]
    expected = f"{truth} section is more syncopated"
    return Case(_pair(sampler, *versions, DRUMS), "syncopated", truth, expected)


def key(sampler):
    program, low = sampler.instrument(["piano", "guitar"], 24)
    mode = sampler.pick(TRIADS)
    scale = MAJOR if mode == "major" else (*MINOR[:6], 11)
    roots = [0, *sampler.pick([(3, 4), (5, 3, 4), (3, 0, 4)]), 0]
    notes = [
        note
        for place, root in enumerate(roots)
        for note in chord(_degrees(low, [root, root + 2, root + 4], scale), 1.2 * place, 1.1)
    ]
    others = [f"{PITCH_CLASSES[(low + step) % 12]} {sampler.pick(TRIADS)}" for step in (2, 5, 9)]
    name = f"{PITCH_CLASSES[low % 12]} {mode}"
    return Case(sampler.play(notes, program), "key", [name, *others], f"key of {name}")


def metre(sampler):
    beats, tempo = sampler.pick([3, 4]), sampler.pick(range(80, 161))
    if sampler.rng.random() < 0.5:
        snares = (2, 4) if beats == 3 else (2, 6)
        pattern = {KICK: (0,), SNARE: snares, HAT: range(0, 2 * beats, sampler.pick([1, 2]))}
        samples = sampler.play(groove(pattern, tempo, 6, 2 * beats), DRUMS)
    else:
        program, low = sampler.instrument(["piano", "guitar"], 24)
        notes = [
            MidiNote(beat * 60 / tempo, 45 / tempo, low + step, 70 if beat % beats else 110)
            for beat in range(6 * beats)
            for step in ((12, 16, 19) if beat % beats else (0, 12))
        ]
        samples = sampler.play(notes, program)
    return Case(samples, "metre", f"{beats}/4", f"{beats}/4")
