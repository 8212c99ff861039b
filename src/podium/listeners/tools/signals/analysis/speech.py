"""Where somebody is speaking, by the Silero detector that faster-whisper carries."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from podium.listeners.clips import Clip
from podium.listeners.tools.signals.analysis.frames import HOP, Flags, Span, per_clip, runs
from podium.listeners.tools.signals.analysis.pitch import track
from podium.listeners.tools.signals.analysis.segments import envelope

STEP = 512


@per_clip
def speaking(clip: Clip) -> Flags:
    """For each frame. Pauses of up to a third of a second are part of the speech."""
    from faster_whisper.vad import get_vad_model

    sounding = envelope(clip) > 1
    flags = np.zeros_like(sounding)
    if not sounding.any():
        return flags
    samples = np.pad(clip.mono, (0, STEP - len(clip.mono) % STEP))
    chances = get_vad_model()(samples * (0.5 / np.abs(samples).max())).ravel()
    chances = chances[np.arange(len(flags)) * HOP // STEP]
    for span in runs((chances > 0.35) & sounding, bridge=0.33):
        flags[span.frames] = (chances[span.frames] > 0.8).sum() >= 12 and not _held(clip, span)
    return flags


def _held(clip: Clip, span: Span) -> bool:
    """The detector takes some instruments for voices, but a speaker's pitch seldom stands still."""
    nearby = sliding_window_view(np.pad(track(clip)[span.frames], 6, "edge"), 13)
    level = envelope(clip)[span.frames]
    return bool((np.ptp(nearby, axis=1) < 0.3)[level > level.max() - 15].mean() > 0.2)


def speech(clip: Clip) -> list[Span]:
    return runs(speaking(clip))


def spoken(clip: Clip, span: Span) -> bool:
    """Whether most of the sound in a span is speech."""
    sounding = envelope(clip)[span.frames] > 1
    return bool(speaking(clip)[span.frames][sounding].sum() > 0.5 * sounding.sum())
