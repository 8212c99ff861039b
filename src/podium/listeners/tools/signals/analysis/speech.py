"""Where somebody is speaking, by the Silero detector that faster-whisper carries."""

import numpy as np

from podium.listeners.clips import Clip
from podium.listeners.tools.signals.analysis.frames import HOP, Flags, Span, per_clip, runs
from podium.listeners.tools.signals.analysis.pitch import steadiness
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
        # The detector takes some instruments for voices, but a speaker's pitch seldom stands still.
        sure = (chances[span.frames] > 0.7).sum() >= 9
        flags[span.frames] = sure and steadiness(clip, span) < 0.2
    return flags


def speech(clip: Clip) -> list[Span]:
    return runs(speaking(clip))


def spoken(clip: Clip, span: Span) -> bool:
    """Whether most of the sound in a span is speech."""
    sounding = envelope(clip)[span.frames] > 1
    return bool(speaking(clip)[span.frames][sounding].sum() > 0.5 * sounding.sum())
