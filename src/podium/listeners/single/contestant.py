"""One prompt, one reply, and the reply's two halves."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np

from podium.listeners.clips import RATE, Clip, Samples
from podium.listeners.evidence import Reply
from podium.listeners.single.local import LocalModel
from podium.listeners.single.replies import split_reply
from podium.listeners.single.served import ServedModel
from podium.listeners.single.settings import SingleSettings

# An encoder makes no token at all from a few milliseconds.
_FEWEST_SAMPLES = RATE // 5


@dataclass(frozen=True)
class SingleModel:
    model: LocalModel | ServedModel
    prompt: str
    identity: Mapping[str, object]

    def answer(self, clip: Clip, question: str, choices: Sequence[str]) -> Reply:
        parts = parts_of(clip, self.model.part_seconds)
        prompt = _filled(self.prompt, question, choices)
        if len(parts) > 1:
            prompt = f"These {len(parts)} parts are one recording, in order.\n\n{prompt}"
        written = self.model.complete(parts, prompt)
        apart = f"<think>{written.reasoning}</think>" if written.reasoning else ""
        whole = apart + written.text
        halves = split_reply(whole)
        thinking, answer = halves or (written.reasoning or written.text, written.text)
        log = {
            **self.identity,
            "parts": len(parts),
            "reply": whole,
            "split": halves is not None,
            "cut_off": written.cut_off,
        }
        return Reply(thinking, answer, log)


def open_single(settings: SingleSettings) -> SingleModel:
    identity = {"model": settings.model, "revision": settings.revision}
    if settings.url:
        served = ServedModel(settings.open_endpoint(), settings.max_tokens, settings.part_seconds)
        return SingleModel(served, settings.prompt, identity)
    local = LocalModel(settings)
    return SingleModel(local, settings.prompt, identity | local.identity)


def parts_of(clip: Clip, seconds: float) -> list[Samples]:
    """Models silently drop what lies past their window, so a long clip goes in equal parts."""
    samples = np.pad(clip.mono, (0, max(0, _FEWEST_SAMPLES - len(clip.mono))))
    return np.array_split(samples, math.ceil(len(samples) / int(seconds * RATE)))


def _filled(prompt: str, question: str, choices: Sequence[str]) -> str:
    """The letters are those that the scorer reads, so an empty choice keeps its own."""
    lettered = len(choices) <= len(ascii_uppercase)
    lines = (
        f"({ascii_uppercase[place]}) {choice}" if lettered else f"- {choice}"
        for place, choice in enumerate(choices)
        if choice
    )
    fields = {"{question}": question, "{choices}": "\n".join(lines)}
    return re.sub(r"\{question\}|\{choices\}", lambda field: fields[field[0]], prompt)
