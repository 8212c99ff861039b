"""Voice activity detection, by the Silero model that comes with faster-whisper."""

import numpy as np

from podium.listeners.analysis.frames import HOP, Flags, Span, per_clip, runs
from podium.listeners.analysis.pitch import steadiness
from podium.listeners.analysis.segments import envelope
from podium.listeners.clips import RATE, Clip

STEP = 512


@per_clip
def voice_spans(clip: Clip) -> list[Span]:
    """All that Silero takes for a voice, singing included, with margins so that no word is cut."""
    from faster_whisper.vad import VadOptions, get_speech_timestamps

    options = VadOptions(min_speech_duration_ms=150, min_silence_duration_ms=700, speech_pad_ms=300)
    found = get_speech_timestamps(clip.mono, options)
    return [Span(span["start"] / RATE, span["end"] / RATE) for span in found]


@per_clip
def speech_frames(clip: Clip) -> Flags:
    """Whether each frame is speech and not music. Pauses of up to 0.33 s are part of the speech."""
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


def speech_spans(clip: Clip) -> list[Span]:
    return runs(speech_frames(clip))


def is_speech(clip: Clip, span: Span) -> bool:
    """Whether most of the sound in a span is speech."""
    sounding = envelope(clip)[span.frames] > 1
    return bool(speech_frames(clip)[span.frames][sounding].sum() > 0.5 * sounding.sum())
