"""What a reasoner is: it calls tools, and weighs their evidence."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

from podium.listeners.agent.calls import Hearing
from podium.listeners.evidence import Evidence


@dataclass(frozen=True)
class Question:
    """Its choices are distinct and sorted, so the order that they came in cannot matter."""

    text: str
    choices: tuple[str, ...]


@dataclass(frozen=True)
class Verdict:
    """The chance of each choice."""

    chances: Mapping[str, float] = field(default_factory=dict)
    evidence: tuple[Evidence, ...] = ()
    """The evidence that decided. With none, the answer is a guess."""

    steps: tuple[str, ...] = ()
    """How it leads to the answer, in sentences."""

    settled: bool = True
    """False where the evidence may be about something else, so that more is worth its time."""


class Reasoner(Protocol):
    def reason(self, question: Question, hearing: Hearing) -> Verdict: ...
