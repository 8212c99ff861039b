"""Where a clip holds speech, by the Silero detector that comes with faster-whisper."""

from functools import lru_cache
from typing import NamedTuple

from podium.listeners.clips import RATE, Clip


class Span(NamedTuple):
    start: float
    end: float


@lru_cache(maxsize=1)
def speech(clip: Clip) -> tuple[Span, ...]:
    from faster_whisper.vad import VadOptions, get_speech_timestamps

    options = VadOptions(min_speech_duration_ms=150, min_silence_duration_ms=700, speech_pad_ms=300)
    found = get_speech_timestamps(clip.mono, options)
    return tuple(Span(span["start"] / RATE, span["end"] / RATE) for span in found)
