"""Two entries side by side: whether a change helped, and on which questions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from podium.ranking.bootstrap import Interval, Resamples


class QuestionScore(NamedTuple):
    """What an entry earned on one question, and what it `said`, in a few words for a person."""

    id: str
    score: Fraction
    said: str


class Compared(NamedTuple):
    """One of the two entries. `totals` are its columns, for JSON."""

    name: str
    score: Fraction
    resamples: Resamples
    questions: Sequence[QuestionScore]
    totals: Mapping[str, Any]


@dataclass(frozen=True)
class Comparison:
    """The second entry against the first, on the same questions. `measure` names their score."""

    first: Compared
    second: Compared
    measure: str

    @property
    def difference(self) -> Fraction:
        return self.second.score - self.first.score

    @property
    def interval(self) -> Interval:
        """The difference's 95% interval, from the same redrawn questions for both."""
        return Resamples(self.second.resamples.scores - self.first.resamples.scores).interval()

    @property
    def told_apart(self) -> bool:
        return self.second.resamples.differs_from(self.first.resamples)

    @property
    def won(self) -> list[tuple[QuestionScore, QuestionScore]]:
        """Both scores for each question on which the second earns more."""
        return [(old, new) for old, new in self._pairs if new.score > old.score]

    @property
    def lost(self) -> list[tuple[QuestionScore, QuestionScore]]:
        return [(old, new) for old, new in self._pairs if new.score < old.score]

    def to_json(self) -> dict[str, Any]:
        return {
            "first": {"name": self.first.name, **self.first.totals},
            "second": {"name": self.second.name, **self.second.totals},
            "measure": self.measure,
            "difference": float(self.difference),
            "interval": list(self.interval),
            "won": [old.id for old, _ in self.won],
            "lost": [old.id for old, _ in self.lost],
        }

    @property
    def _pairs(self) -> list[tuple[QuestionScore, QuestionScore]]:
        return list(zip(self.first.questions, self.second.questions, strict=True))
