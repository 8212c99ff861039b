"""What kind of sound each stretch is, as far as its shape and spectrum tell."""

from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np
from scipy import ndimage

from podium.listeners.analysis.frames import FPS, Span, levels, per_clip, power, runs
from podium.listeners.analysis.onsets import onsets_in
from podium.listeners.analysis.pitch import Partials, fine_spectrum, partials, steadiness, track
from podium.listeners.analysis.segments import events
from podium.listeners.analysis.speech import is_speech, speech_frames, speech_spans
from podium.listeners.clips import RATE, Clip


class Kind(Enum):
    SPEECH = auto()
    TONE = auto()
    NOTE = auto()
    HIT = auto()
    NOISE = auto()
    OTHER = auto()


@dataclass(frozen=True)
class Sound(Span):
    kind: Kind


@per_clip
def sounds(clip: Clip) -> list[Sound]:
    """The events, each cut further where one kind of sound runs into another."""
    edges = [t for span in [*speech_spans(clip), *_noises(clip)] for t in (span.start, span.end)]
    found: list[Sound] = []
    level = levels(clip)
    for event in events(clip):
        for span in event.split([*edges, *(onset.time for onset in onsets_in(clip, event))], 0.2):
            # The window smears the end of the last sound into this one.
            follows = span.start > 0 and level[span.frames][0] > level[span.frames].max() - 10
            kind = _kind(clip, Span(span.start + 0.03 * follows, span.end))
            faint = level[span.frames].max() < level[event.frames].max() - 15
            if span.start > event.start and (faint or kind is found[-1].kind):
                found[-1] = replace(found[-1], end=span.end)
            else:
                found.append(Sound(span.start, span.end, kind))
    return [sound for sound in found if not _negligible(clip, sound)]


def _negligible(clip: Clip, sound: Sound) -> bool:
    """Far fainter than the sounds around it, or a breath or a consonant at the edge of speech."""
    if sound.kind is Kind.SPEECH:
        return False
    around = Span(max(sound.start - 3, 0), sound.end + 3)
    below = levels(clip)[around.frames].max() - levels(clip)[sound.frames].max()
    near = Span(max(sound.start - 0.1, 0), sound.end + 0.1)
    scrap = sound.seconds < 0.3 and sound.kind is not Kind.TONE and below > 8
    return bool(below > 22 or (scrap and speech_frames(clip)[near.frames].any()))


def _noises(clip: Clip) -> list[Span]:
    """Loud stretches with neither a pitch nor peaks in the spectrum."""
    smooth = ndimage.uniform_filter1d(power(clip)[:, 4:196], 9, axis=0) + 1e-14
    bands = smooth.reshape(len(smooth), 8, 24)
    flatness = np.exp(np.log(bands).mean(axis=2)) / bands.mean(axis=2)
    share = np.sqrt(bands.sum(axis=2))
    flat = (flatness * share).sum(axis=1) > 0.7 * share.sum(axis=1)
    loud = levels(clip) > ndimage.maximum_filter1d(levels(clip), FPS) - 14
    return [span for span in runs(flat & loud, bridge=0.05) if span.seconds >= 0.3]


def _kind(clip: Clip, span: Span) -> Kind:
    if is_speech(clip, span):
        return Kind.SPEECH
    samples = np.pad(clip.cut(span.start, span.end).mono, 1)
    level = ndimage.uniform_filter1d(samples**2, RATE // 80, mode="constant")
    top, body = (np.count_nonzero(level >= level.max() * share) / RATE for share in (0.35, 0.06))
    held = top > 0.6 * body and top > 0.025
    peaks = partials(fine_spectrum(clip, span))
    if not held and body < 0.13:
        plucked = len(peaks.hertz) >= 4 and peaks.harmonicity(peaks.pitch()) > 0.97
        return Kind.NOTE if plucked and peaks.share > 0.9 and body > 0.06 else Kind.HIT
    if peaks.share < 0.5 and np.isnan(track(clip)[span.frames]).mean() > 0.5:
        if body < 0.25 and not held:
            return Kind.HIT
        return Kind.NOISE if top > 0.3 * body else Kind.OTHER
    if _electronic(peaks) and (held or top > 0.3) and top > 0.45 * body:
        return Kind.TONE
    steady = steadiness(clip, span, 0.7) > 0.5
    return Kind.NOTE if peaks.share > (0.7 if steady else 0.93) else Kind.OTHER


def _electronic(peaks: Partials) -> bool:
    """Sine, square and triangle waves have no even harmonics, and their odd ones fall away."""
    if not len(peaks.hertz):
        return False
    ratio = peaks.hertz / peaks.hertz[peaks.amplitudes.argmax()]
    odd = np.abs(ratio % 2 - 1) < 0.15
    return bool((peaks.amplitudes[~odd] ** 2).sum() < 0.002 * peaks.amplitudes.max() ** 2)
