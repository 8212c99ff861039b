"""A served audio language model, as a tool. It alone can be asked a question."""

from podium.listeners.clips import Clip
from podium.listeners.errors import UnavailableError
from podium.listeners.evidence import Evidence
from podium.listeners.single.contestant import parts_of
from podium.listeners.single.served import ServedModel
from podium.models import EndpointError, RefusalError

_PROMPT = "Describe the speech, music and other sounds in this audio, in a few sentences."
_TRUST = 0.7
"""It gives no confidence of its own."""


class AudioModel:
    name = "audio model"
    description = "Describes any sound, scene, voice or music, and answers a question about it."
    costly = True

    def __init__(self, model: ServedModel) -> None:
        self._model = model

    def listen(self, clip: Clip, ask: str = "") -> list[Evidence]:
        prompt = f"{_PROMPT} Then answer this: {ask}" if ask else _PROMPT
        try:
            reply = self._model.complete(parts_of(clip, self._model.part_seconds), prompt)
        except RefusalError:
            raise
        except EndpointError as error:
            raise UnavailableError(f"the audio model: {error}") from None
        text = reply.text.rpartition("</think>")[2].strip()
        return [Evidence(text, 0, clip.seconds, _TRUST)] if text else []
