"""Which tools a question needs, by the similarity of its embedding to their descriptions'."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from podium.listeners.agent.embeddings import similarity
from podium.listeners.agent.keywords import mentions
from podium.listeners.agent.reasoner import Question
from podium.listeners.evidence import Tool

GENERAL_TOOLS = ("transcript", "sounds")
"""Where no tool is clearly the one, these say the most about a clip."""

_SENTENCE_END = re.compile(r"(?<=[.?])\s+")
_CLEAR = 0.45
_NAMED_BONUS = 0.17
_MARGIN = 0.1
_MOST_AT_ONCE = 3


def tool_scores(question: Question, tools: Sequence[Tool]) -> dict[str, float]:
    asked = [question.text, ", ".join(question.choices)]
    found = {}
    for tool in tools:
        table = similarity(asked, _SENTENCE_END.split(tool.description.strip()))
        found[tool.name] = float(np.dot([0.65, 0.35], table.max(axis=1)))
        if tool.name not in GENERAL_TOOLS and mentions(tool.name, question.text):
            found[tool.name] += _NAMED_BONUS
    return found


def rounds(scores: Mapping[str, float]) -> list[dict[str, float]]:
    """The tools that come close to the best one, and then the next few."""
    ranked = sorted(scores, key=lambda name: -scores[name])
    best = scores[ranked[0]]
    general = [name for name in GENERAL_TOOLS if name in scores]
    first = [name for name in ranked[:_MOST_AT_ONCE] if scores[name] > best - _MARGIN]
    if best < _CLEAR:
        first += general
    second = [name for name in (*ranked[: _MOST_AT_ONCE + 1], *general) if name not in first]
    return [
        {name: float(np.exp((scores[name] - best) / _MARGIN)) for name in each}
        for each in (first, second)
        if each
    ]
