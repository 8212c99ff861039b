"""What a tool is, what it reports, and what a contestant answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from podium.listeners.clips import Clip


@dataclass(frozen=True)
class Quantity:
    """A number, such as `Quantity("the tempo", 118, "beats per minute")`. A count has no unit."""

    subject: str
    amount: float
    unit: str = ""

    def __str__(self) -> str:
        return _sentence(f"{self.subject} is {round(self.amount, 1):g} {self.unit}")


@dataclass(frozen=True)
class Category:
    """One of several labels, each with its chance. A label ends the sentence that `lead` starts."""

    lead: str
    chances: Mapping[str, float] = field(hash=False)

    @property
    def label(self) -> str:
        return max(self.chances, key=self.chances.__getitem__)

    def sentence(self, label: str) -> str:
        return _sentence(f"{self.lead} {label}")

    def __str__(self) -> str:
        return self.sentence(self.label)


@dataclass(frozen=True)
class Series:
    """Things in the order in which they were heard."""

    subject: str
    items: tuple[str, ...]

    def __str__(self) -> str:
        return _sentence(f"{self.subject} come in this order: {', then '.join(self.items)}")


@dataclass(frozen=True)
class Speech:
    """Words that were said or sung."""

    text: str

    def __str__(self) -> str:
        return f'The speaker says: "{self.text}"'


Value = Quantity | Category | Series | Speech


@dataclass(frozen=True)
class Evidence:
    """One plain sentence about the seconds from `start` to `end`, and the chance that it holds."""

    statement: str
    start: float
    end: float
    confidence: float
    value: Value | None = field(default=None, kw_only=True)
    """What the sentence was written from."""

    rivals: Mapping[str, float] = field(default_factory=dict, hash=False)
    """The other sentences that the tool could have said in its place, and the chance of each."""

    @classmethod
    def of(
        cls, value: Value, start: float, end: float, confidence: float | None = None
    ) -> "Evidence":
        """Evidence whose sentence is written from its value. A category has its own confidence."""
        rivals, own = {}, 1.0
        if isinstance(value, Category):
            rivals = {value.sentence(label): chance for label, chance in value.chances.items()}
            own = rivals.pop(str(value))
        sure = own if confidence is None else confidence
        return cls(str(value), start, end, sure, rivals, value=value)


def likeliest(chances: Mapping[str, float], start: float, end: float) -> Evidence:
    """A classifier's best sentence, with all its others as rivals."""
    best = max(chances, key=chances.__getitem__)
    rivals = {statement: chance for statement, chance in chances.items() if statement != best}
    return Evidence(best, start, end, chances[best], rivals)


def _sentence(words: str) -> str:
    words = words.strip()
    return words[:1].upper() + words[1:] + "." * (not words.endswith((".", "?", "!")))


class Tool(Protocol):
    """Hears one kind of thing, which its description names.

    A tool that has `costly = True` is called only when the others do not settle the question.
    """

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
