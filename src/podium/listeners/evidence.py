"""What a tool is, what it reports, and what a contestant answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from podium.listeners.clips import Clip


@dataclass(frozen=True)
class Evidence:
    """One plain sentence about the seconds from `start` to `end`, and the chance that it holds."""

    statement: str
    start: float
    end: float
    confidence: float
    rivals: Mapping[str, float] = field(default_factory=dict, hash=False)
    """The other sentences that the tool could have said in its place, and the chance of each."""


def likeliest(chances: Mapping[str, float], start: float, end: float) -> Evidence:
    """A classifier's best sentence, with all its others as rivals."""
    best = max(chances, key=chances.__getitem__)
    rivals = {statement: chance for statement, chance in chances.items() if statement != best}
    return Evidence(best, start, end, chances[best], rivals)


class Tool(Protocol):
    """Hears one kind of thing. The reasoner picks a tool by its description."""

    @property
    def name(self) -> str: ...

    @property
    def description(self) -> str: ...

    def listen(self, clip: Clip) -> Sequence[Evidence]: ...


@dataclass(frozen=True)
class Reply:
    """A chain of thought and an answer, with a record in JSON's types of what ran to get them."""

    thinking: str
    answer: str
    log: Mapping[str, object] = field(default_factory=dict)


class Contestant(Protocol):
    """It is given an item's audio, question and choices, and nothing else."""

    def answer(self, clip: Clip, question: str, choices: Sequence[str]) -> Reply: ...
