"""Two submissions side by side: whether a change helped, and on which items."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from podium.audio.results import ItemResult, Scorecard
from podium.ranking import Interval, Resamples


@dataclass(frozen=True)
class Comparison:
    """The second of two scorecards against the first. Both come from one call to `score`."""

    first: Scorecard
    second: Scorecard

    @property
    def measure(self) -> str:
        """The name of the primary score."""
        return "accuracy" if self.first.totals.reasoning is None else "reasoning"

    @property
    def difference(self) -> Fraction:
        return self.second.totals.score - self.first.totals.score

    @property
    def interval(self) -> Interval:
        """The difference's 95% interval, from the same redrawn items for both."""
        return Resamples(self.second.resamples.scores - self.first.resamples.scores).interval()

    @property
    def told_apart(self) -> bool:
        return self.second.resamples.differs_from(self.first.resamples)

    @property
    def changes(self) -> list[tuple[ItemResult, ItemResult]]:
        """Both results for each item on which their scores differ."""
        pairs = zip(self.first.items, self.second.items, strict=True)
        return [(first, second) for first, second in pairs if first.score != second.score]

    @property
    def won(self) -> list[str]:
        return [first.item.id for first, second in self.changes if second.score > first.score]

    @property
    def lost(self) -> list[str]:
        return [first.item.id for first, second in self.changes if second.score < first.score]

    def to_json(self) -> dict[str, Any]:
        return {
            "first": {"name": self.first.name, **self.first.totals.to_json()},
            "second": {"name": self.second.name, **self.second.totals.to_json()},
            "measure": self.measure,
            "difference": float(self.difference),
            "interval": list(self.interval),
            "won": self.won,
            "lost": self.lost,
        }
