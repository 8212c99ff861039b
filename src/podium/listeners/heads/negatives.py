"""Sounds that belong to no class, from which a head learns to say "none of these"."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from podium.listeners.clips import RATE, Clip

Wave = NDArray[np.float64]

_SECONDS = 2.5
_TIME = np.arange(int(_SECONDS * RATE)) / RATE


def negatives(count: int) -> Iterator[Clip]:
    """Noise, tones, sweeps, beeps and tunes, the same ones at every call."""
    random = np.random.default_rng(0)
    kinds = (_noise, _tone, _tune, _sweep, _beeps, _tune)
    for index in range(count):
        wave = kinds[index % len(kinds)](random)
        peak = 10 ** random.uniform(-1.6, -0.1)
        yield Clip((peak * wave / np.abs(wave).max()).astype(np.float32)[None])


def _noise(random: np.random.Generator) -> Wave:
    spectrum = np.fft.rfft(random.normal(size=len(_TIME)))
    tilt = np.maximum(np.arange(len(spectrum)), 100) ** -random.uniform(0, 1)
    return np.fft.irfft(spectrum * tilt)


def _note(random: np.random.Generator, hertz: Wave | float, brightness: float) -> Wave:
    phase = 2 * np.pi * np.cumsum(np.broadcast_to(hertz, _TIME.shape)) / RATE
    partials = np.arange(1, min(12, int(RATE / 2 / np.max(hertz))) + 1)
    weights = brightness ** (partials - 1) * random.uniform(0.3, 1, len(partials))
    wave: Wave = weights @ np.sin(np.outer(partials, phase))
    return wave


def _tone(random: np.random.Generator) -> Wave:
    return _note(random, 50 * 2 ** random.uniform(0, 6), random.choice([0, 0.7]))


def _sweep(random: np.random.Generator) -> Wave:
    low, high = 150 * 2 ** random.uniform(0, 4, 2)
    return _note(random, np.geomspace(low, high, len(_TIME)), random.choice([0, 0.4]))


def _beeps(random: np.random.Generator) -> Wave:
    return _tone(random) * (_TIME * random.uniform(1.5, 5) % 1 < random.uniform(0.2, 0.6))


def _tune(random: np.random.Generator) -> Wave:
    """Plucked or held notes, alone or in chords."""
    root, beat = 80 * 2 ** random.uniform(0, 3), random.uniform(0.2, 0.7)
    brightness, decay = random.uniform(0.3, 0.9), random.uniform(1, 8)
    chord = (0, 4, 7)[: random.integers(1, 4)]
    wave = np.zeros_like(_TIME)
    for onset in np.arange(0, _SECONDS, beat):
        since, step = _TIME - onset, random.integers(12)
        envelope = np.exp(-decay * np.abs(since)) * (since >= 0) * (since < 2 * beat)
        for interval in chord:
            wave += envelope * _note(random, root * 2 ** ((step + interval) / 12), brightness)
    return wave
