"""Where the sounds are: bursts between silences, the events in them, and sections."""

from itertools import pairwise

import numpy as np
from scipy import ndimage

from podium.listeners.analysis.frames import (
    FPS,
    INAUDIBLE,
    Floats,
    Span,
    background,
    decibels,
    foreground,
    per_clip,
    runs,
)
from podium.listeners.clips import Clip

DIP = 9.0
"""Decibels by which the level must fall and rise again between two events."""
MOST_SECTIONS = 5


@per_clip
def envelope(clip: Clip) -> Floats:
    """The level of the foreground, in decibels above the least that can be heard."""
    level = decibels(ndimage.uniform_filter1d(foreground(clip).sum(axis=1), 3))
    bottom = max(level.max() - 55, float(decibels(background(clip).sum())) - 6, INAUDIBLE)
    return np.maximum(level, bottom).astype(np.float64) - bottom


@per_clip
def bursts(clip: Clip) -> list[Span]:
    """Stretches of sound. A tail that has faded by 35 dB counts as silence."""
    level = envelope(clip)
    recent = ndimage.maximum_filter1d(level, 2 * FPS + 1, origin=FPS - 10)
    least = max(level.max() - 36, min(11.0, level.max() / 2))
    return [
        Span(span.start, min(span.end, clip.seconds))
        for span in runs(level > np.maximum(recent - 35, 1), bridge=0.04)
        if level[span.frames].max() > least and span.start < clip.seconds
    ]


@per_clip
def events(clip: Clip) -> list[Span]:
    """What a listener would count: the bursts, cut wherever the level dips and recovers."""
    level = envelope(clip)
    found: list[Span] = []
    for burst in bursts(clip):
        cuts = [burst.start + dip / FPS for dip in dips(level[burst.frames], DIP)]
        for start, end in pairwise([burst.start, *cuts, burst.end]):
            echo = bool(found) and _echoes(level, found[-1], Span(start, end))
            found.append(Span(found.pop().start if echo else start, end))
    return found


def _echoes(level: Floats, first: Span, second: Span) -> bool:
    fainter = level[second.frames].max() < level[first.frames].max() - 12
    return (fainter and second.start - first.end < 0.1) or second.start - first.start < 0.085


def dips(level: Floats, depth: float) -> list[int]:
    """The frames at which the level has fallen by `depth`, to rise by as much again."""
    found: list[int] = []
    peak = trough = 0
    values = level.tolist()
    for frame, value in enumerate(values):
        fell = values[peak] - values[trough] >= depth
        if fell and value - values[trough] >= depth and value > values[peak] - 18:
            found.append(trough)
            peak = trough = frame
        elif value > values[peak]:
            peak = trough = frame
        elif value < values[trough]:
            trough = frame
    return found


def silences(clip: Clip) -> list[Span]:
    return [Span(before.end, after.start) for before, after in pairwise(bursts(clip))]


@per_clip
def sections(clip: Clip) -> list[Span]:
    """The clip, cut at the few silences that are clearly longer than all the others."""
    sounds = bursts(clip)
    if not sounds:
        return []
    gaps = sorted(silences(clip), key=lambda gap: -gap.seconds)
    lengths = np.maximum([*(gap.seconds for gap in gaps), 0.0], 0.3)[:MOST_SECTIONS]
    steps = lengths[:-1] / lengths[1:]
    # Of two ways to cut, the coarser wins: the finer one only finds the rests between phrases.
    clear = steps >= np.clip(steps.max(initial=0), 1.3, 1.7)
    count = int(clear.argmax()) + 1 if clear.any() else 0
    cuts = sorted(gaps[:count], key=lambda gap: gap.start)
    starts = [sounds[0].start, *(gap.end for gap in cuts)]
    ends = [*(gap.start for gap in cuts), sounds[-1].end]
    return [Span(*edges) for edges in zip(starts, ends, strict=True)]


def extent(clip: Clip) -> Span:
    """From the first sound to the last. The clip must have one."""
    return Span(bursts(clip)[0].start, bursts(clip)[-1].end)
