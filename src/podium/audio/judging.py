"""What the rules ask of a judge."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from podium.audio.benchmark import Item
from podium.files import quote

Probabilities = tuple[float, ...]


class JudgeError(RuntimeError):
    """The judge kept failing, so there is no score. The evaluation can be run again."""


@dataclass(frozen=True, kw_only=True)
class JudgeInfo:
    """Which judge made a score. Scores are comparable only where this is equal."""

    name: str
    revision: str
    prompt_version: str
    runs: Literal["draws", "calls"] = "draws"
    """Whether the runs are drawn from one call's probabilities, or are each a call."""
    estimate: bool = True
    """Whether the judge is too weak for its scores to be called anything more."""


@dataclass(frozen=True, kw_only=True)
class Case:
    """One chain put before a judge, who owes `criteria` probabilities for it."""

    item: Item
    chain: str
    criteria: int = 5
    run: int = 0
    """Which call this is, from 0. It is always 0 for a judge whose runs are draws."""

    def checked(self, reply: Sequence[float]) -> Probabilities:
        """A judge's reply, or a ValueError unless it is one probability for each criterion."""
        probabilities = tuple(map(float, reply))
        if len(probabilities) != self.criteria or not all(0 <= p <= 1 for p in probabilities):
            raise ValueError(f"the reply {quote(reply)} is not {self.criteria} probabilities")
        return probabilities


class Judge(Protocol):
    """Decides how far a chain of reasoning meets an item's rubric."""

    @property
    def info(self) -> JudgeInfo: ...

    def assess(self, case: Case) -> Sequence[float]:
        """The probability that each criterion is met, in the rubric's order; 0 or 1 if sure.

        An item with no rubric is graded against its rationale, in as many equal parts.
        """
        ...


def ask(judge: Judge, case: Case, attempts: int) -> Probabilities:
    """The judge's reply. A failure is never a score: it is retried, and then raised."""
    for _ in range(attempts):
        try:
            return case.checked(judge.assess(case))
        except Exception as error:
            failure = error
    cause = " ".join(str(failure).split()) or type(failure).__name__
    tries = "once" if attempts == 1 else f"{attempts} times"
    raise JudgeError(
        f"the judge {judge.info.name} failed {tries} on item {quote(case.item.id)}: {cause}"
    ) from failure
