"""An audio language model behind an OpenAI-compatible endpoint."""

import base64
import io
from collections.abc import Sequence

import numpy as np

from podium.listeners.clips import RATE, Samples
from podium.models import Completion, Endpoint

# The window of Whisper's encoder, on which most open audio models are built.
_PART_SECONDS = 30


class ServedModel:
    def __init__(self, endpoint: Endpoint, max_tokens: int, part_seconds: float | None) -> None:
        self._endpoint, self._max_tokens = endpoint, max_tokens
        self.part_seconds = part_seconds or _PART_SECONDS

    def complete(self, parts: Sequence[Samples], prompt: str) -> Completion:
        audio = [
            {"type": "input_audio", "input_audio": {"data": _wav(part), "format": "wav"}}
            for part in parts
        ]
        message = {"role": "user", "content": [*audio, {"type": "text", "text": prompt}]}
        return self._endpoint.greedy_chat([message], max_tokens=self._max_tokens)


def _wav(samples: Samples) -> str:
    from scipy.io import wavfile

    wavfile.write(file := io.BytesIO(), RATE, np.rint(samples.clip(-1, 1) * 32_767).astype("<i2"))
    return base64.b64encode(file.getvalue()).decode()
