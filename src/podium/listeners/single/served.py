"""An audio language model behind an OpenAI-compatible endpoint."""

import base64
import io
import wave
from collections.abc import Sequence

import numpy as np

from podium.listeners.clips import RATE, Samples
from podium.listeners.endpoint import Endpoint
from podium.listeners.failures import UnavailableError
from podium.listeners.single.contestant import Completion
from podium.listeners.single.settings import SingleSettings

# The window of Whisper's encoder, on which most open audio models are built.
_PART_SECONDS = 30


class ServedModel:
    def __init__(self, settings: SingleSettings) -> None:
        self._endpoint = Endpoint(
            str(settings.url), settings.model, timeout=settings.timeout, retries=settings.retries
        )
        self._max_tokens = settings.max_tokens
        self.part_seconds = settings.part_seconds or _PART_SECONDS
        self.identity = {"model": settings.model, "revision": settings.revision}

    def complete(self, parts: Sequence[Samples], prompt: str) -> Completion:
        audio = [
            {"type": "input_audio", "input_audio": {"data": _wav(part), "format": "wav"}}
            for part in parts
        ]
        message = {"role": "user", "content": [*audio, {"type": "text", "text": prompt}]}
        choice = self._endpoint.chat([message], temperature=0, max_tokens=self._max_tokens)
        said = choice.message
        text = said.content or said.refusal or ""
        # llama.cpp and vLLM each have a name for it.
        reasoning = getattr(said, "reasoning_content", "") or getattr(said, "reasoning", "") or ""
        if not (isinstance(text, str) and isinstance(reasoning, str)):
            raise UnavailableError("the endpoint's reply is not text")
        return Completion(text, choice.finish_reason == "length", reasoning)


def _wav(samples: Samples) -> str:
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, RATE, len(samples), "NONE", ""))
        writer.writeframes(np.rint(samples.clip(-1, 1) * 32_767).astype(np.int16).tobytes())
    return base64.b64encode(file.getvalue()).decode()
