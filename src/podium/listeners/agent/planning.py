"""Which tools a question needs, by how near it is in meaning to their descriptions."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from podium.listeners.agent.findings import Question
from podium.listeners.agent.meaning import Meaning
from podium.listeners.agent.wording import names
from podium.listeners.evidence import Tool

GENERALISTS = ("transcript", "sounds")
"""Where no tool is clearly the one, these say the most about a clip."""

_SENTENCE_END = re.compile(r"(?<=[.?])\s+")
_CLEAR = 0.45
_NAMED_BONUS = 0.17
_MARGIN = 0.1
_MOST_AT_ONCE = 3


def suitability(meaning: Meaning, question: Question, tools: Sequence[Tool]) -> dict[str, float]:
    asked = [question.text, ", ".join(question.choices)]
    found = {}
    for tool in tools:
        table = meaning.likeness(asked, _SENTENCE_END.split(tool.description.strip()))
        found[tool.name] = float(np.dot([0.65, 0.35], table.max(axis=1)))
        if tool.name not in GENERALISTS and names(tool.name, question.text):
            found[tool.name] += _NAMED_BONUS
    return found


def rounds(suits: Mapping[str, float]) -> list[dict[str, float]]:
    """The tools that come close to the best one, and then the next few."""
    ranked = sorted(suits, key=lambda name: -suits[name])
    best = suits[ranked[0]]
    generalists = [name for name in GENERALISTS if name in suits]
    first = [name for name in ranked[:_MOST_AT_ONCE] if suits[name] > best - _MARGIN]
    if best < _CLEAR:
        first += generalists
    second = [name for name in (*ranked[: _MOST_AT_ONCE + 1], *generalists) if name not in first]
    return [
        {name: float(np.exp((suits[name] - best) / _MARGIN)) for name in each}
        for each in (first, second)
        if each
    ]
