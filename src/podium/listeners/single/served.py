"""An audio language model behind an OpenAI-compatible endpoint."""

import base64
import io
import wave
from collections.abc import Sequence

import numpy as np

from podium.listeners.clips import RATE, Samples
from podium.listeners.single.settings import SingleSettings
from podium.models import Completion

# The window of Whisper's encoder, on which most open audio models are built.
_PART_SECONDS = 30


class ServedModel:
    def __init__(self, settings: SingleSettings) -> None:
        self._endpoint = settings.open_endpoint()
        self._max_tokens = settings.max_tokens
        self.part_seconds = settings.part_seconds or _PART_SECONDS
        self.identity = {"model": settings.model, "revision": settings.revision}

    def complete(self, parts: Sequence[Samples], prompt: str) -> Completion:
        audio = [
            {"type": "input_audio", "input_audio": {"data": _wav(part), "format": "wav"}}
            for part in parts
        ]
        message = {"role": "user", "content": [*audio, {"type": "text", "text": prompt}]}
        return self._endpoint.chat([message], temperature=0, max_tokens=self._max_tokens)


def _wav(samples: Samples) -> str:
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, RATE, len(samples), "NONE", ""))
        writer.writeframes(np.rint(samples.clip(-1, 1) * 32_767).astype(np.int16).tobytes())
    return base64.b64encode(file.getvalue()).decode()
