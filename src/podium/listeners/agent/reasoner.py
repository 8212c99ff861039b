"""What a reasoner is: it plans the tool calls, and weighs their evidence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from podium.listeners.evidence import Evidence, Tool


@dataclass(frozen=True)
class Question:
    """Its choices are distinct and sorted, so the order that they came in cannot matter."""

    text: str
    choices: tuple[str, ...]


@dataclass(frozen=True)
class ToolCall:
    """One tool's work on one clip."""

    tool: str
    relevance: float
    """From 0 to 1, where 1 is the tool that suits the question best."""

    evidence: tuple[Evidence, ...] = ()
    seconds: float = 0.0
    error: str | None = None


@dataclass(frozen=True)
class Verdict:
    """The chance of each choice. With none, the evidence did not bear on the question."""

    chances: Mapping[str, float] = field(default_factory=dict)
    evidence: tuple[Evidence, ...] = ()
    """The evidence that counted most."""

    steps: tuple[str, ...] = ()
    """How it leads to the answer, in sentences."""

    settled: bool = True
    """False where no choice has much support, so that more tools are worth their time."""


class Reasoner(Protocol):
    def plan(self, question: Question, tools: Sequence[Tool]) -> Sequence[Mapping[str, float]]:
        """Rounds of tools' names, with the relevance of each. A later round is a fallback."""

    def weigh(self, question: Question, calls: Sequence[ToolCall]) -> Verdict: ...
