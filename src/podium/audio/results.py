"""What scoring found, from each item up to the leaderboard. Every share is exact."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, Self

from podium.audio.benchmark import Benchmark, Item
from podium.audio.choices import Pick
from podium.audio.judging import JudgeInfo
from podium.audio.rules import Rules
from podium.audio.runs import mean
from podium.audio.submission import Prediction
from podium.files import quote, some
from podium.ranking import Resamples, Standing, resample

_GROUPINGS = ("modality", "category", "sub_category")


@dataclass(frozen=True, slots=True, kw_only=True)
class ItemResult:
    """One submission on one item. It gives the answer away, so it is as secret as the key."""

    item: Item
    prediction: Prediction | None
    """None where the submission left the item out."""
    pick: Pick
    correct: bool
    """By the protocol in force."""
    official_correct: bool
    criteria: tuple[float, ...] | None = None
    """The probability that each is met. None with no judge, or for a wrong answer."""
    declined: bool = False
    """Whether the judge's service declined the chain in any run, in which it met no criterion."""
    scores: tuple[Fraction, ...] | None = None
    """One for each run. None with no judge."""
    kept: tuple[int, ...] = ()
    """Which of the runs count, from 0."""

    @property
    def reasoning(self) -> Fraction | None:
        return None if self.scores is None else mean([self.scores[run] for run in self.kept])

    @property
    def score(self) -> Fraction:
        """What it adds to the primary score: its reasoning score, or 1 or 0 with no judge."""
        return Fraction(self.correct) if (reasoning := self.reasoning) is None else reasoning

    @property
    def rules_differ(self) -> bool:
        """Whether Podium's answer rule and the organisers' disagree."""
        return (self.pick.choice == self.item.answer) != self.official_correct


@dataclass(frozen=True, kw_only=True)
class Totals:
    """Means over some items. `reasoning` and `runs` are None with no judge."""

    items: int
    accuracy: Fraction
    official_accuracy: Fraction
    reasoning: Fraction | None
    runs: tuple[Fraction, ...] | None

    @classmethod
    def of(cls, results: Sequence[ItemResult]) -> Self:
        reasoning = [score for result in results if (score := result.reasoning) is not None]
        runs = zip(*(result.scores for result in results if result.scores), strict=True)
        return cls(
            items=len(results),
            accuracy=Fraction(sum(result.correct for result in results), len(results)),
            official_accuracy=Fraction(sum(r.official_correct for r in results), len(results)),
            reasoning=mean(reasoning) if reasoning else None,
            runs=tuple(map(mean, runs)) or None,
        )

    @property
    def score(self) -> Fraction:
        """What ranks an entry: the reasoning score, or accuracy with no judge."""
        return self.accuracy if self.reasoning is None else self.reasoning

    def to_json(self) -> dict[str, Any]:
        return {
            "items": self.items,
            "accuracy": float(self.accuracy),
            "official_accuracy": float(self.official_accuracy),
            "reasoning": None if self.reasoning is None else float(self.reasoning),
            "runs": _floats(self.runs),
        }


@dataclass(frozen=True)
class Scorecard:
    """One submission's results, with its items in order of id."""

    name: str
    items: tuple[ItemResult, ...]

    @cached_property
    def totals(self) -> Totals:
        return Totals.of(self.items)

    @cached_property
    def resamples(self) -> Resamples:
        """The bootstrap of `totals.score` over the items."""
        return resample([(float(result.score), 1.0) for result in self.items])

    @cached_property
    def breakdowns(self) -> dict[str, dict[str, Totals]]:
        """Totals by `modality`, `category` and `sub_category`. Each adds up to the whole."""
        return {grouping: self._by(grouping) for grouping in _GROUPINGS}

    @property
    def differences(self) -> tuple[ItemResult, ...]:
        """The items on which Podium's answer rule and the organisers' disagree."""
        return tuple(result for result in self.items if result.rules_differ)

    @property
    def declined(self) -> tuple[str, ...]:
        """The ids of the items whose chains the judge's service declined.

        Only correct answers are judged, so even their number is as secret as the key.
        """
        return tuple(result.item.id for result in self.items if result.declined)

    def _by(self, grouping: str) -> dict[str, Totals]:
        groups: defaultdict[str, list[ItemResult]] = defaultdict(list)
        for result in self.items:
            groups[getattr(result.item, grouping)].append(result)
        return {label: Totals.of(groups[label]) for label in sorted(groups)}


@dataclass(frozen=True, kw_only=True)
class Results:
    """A leaderboard and what made it. `submissions` and `standings` run alike, best first."""

    benchmark: Benchmark
    rules: Rules
    judge: JudgeInfo | None
    submissions: tuple[Scorecard, ...]
    standings: tuple[Standing, ...]
    warnings: tuple[str, ...]
    """About the submissions' files."""

    @property
    def judge_warnings(self) -> tuple[str, ...]:
        """What the organiser must be told of each submission's declined chains."""
        return tuple(
            f"{card.name}: the judge's service declined {len(ids):,} of its chains for their "
            f"content, and a declined chain meets no criterion: {some(map(quote, ids))}"
            for card in self.submissions
            if (ids := card.declined)
        )

    def to_json(self) -> dict[str, Any]:
        """What `podium audio score --json` prints."""
        return {
            "submissions": list(map(_entry, self.submissions, self.standings)),
            "benchmark": self.benchmark.name,
            "judge": self.judge and asdict(self.judge),
            "rules": self.rules.model_dump() | {"floor": float(self.rules.floor)},
            "warnings": [*self.warnings, *self.judge_warnings],
        }

    def item_rows(self) -> Iterator[dict[str, Any]]:
        """What `podium audio score --items` writes."""
        for card in self.submissions:
            for result in card.items:
                yield {
                    "submission": card.name,
                    "id": result.item.id,
                    "correct": result.correct,
                    "official_correct": result.official_correct,
                    "choice": result.pick.choice,
                    "reason": result.pick.reason,
                    "scores": _floats(result.scores),
                    "criteria": _floats(result.criteria),
                    "declined": result.declined,
                }


def _entry(card: Scorecard, standing: Standing) -> dict[str, Any]:
    return {
        "name": card.name,
        "rank": standing.rank,
        **card.totals.to_json(),
        "interval": list(standing.interval),
        "close_to_next": standing.close_to_next,
        "differences": [result.item.id for result in card.differences],
        "declined": list(card.declined),
        "breakdowns": {
            grouping: {label: totals.to_json() for label, totals in groups.items()}
            for grouping, groups in card.breakdowns.items()
        },
    }


def _floats(values: Sequence[Fraction | float] | None) -> list[float] | None:
    return None if values is None else [float(value) for value in values]
