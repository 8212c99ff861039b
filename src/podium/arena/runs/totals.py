"""A run's totals, in constant memory."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from podium.arena.failures import Cause, ends_the_process
from podium.arena.limits import Limits
from podium.models import Usage

# A start that fails has seen no clue, so the next question would fare no better.
MOST_FAILED_STARTS = 3
_BUCKET_RATIO = 1.01


class Outcome(NamedTuple):
    """How one point went. `output` is its entry in the recorded run."""

    output: dict[str, Any]
    seconds: float = 0.0
    start_seconds: float = 0.0
    detail: str = ""

    @property
    def failure(self) -> str | None:
        return self.output.get("failure")


@dataclass(frozen=True)
class RunSummary:
    """Where a run stands, over all the times that it was resumed.

    `failures` counts the system's failed calls by cause, and `first_failures` describes the first
    of each, partly in the system's own words. `asked_again` counts calls that the host lost, and
    `interrupted` those that version 0.1 lost for good. `gave_up` says which limit, if any, left
    the remaining points unasked. `tokens` has the calls and tokens of each served model.
    """

    questions: int
    played: int
    answers: int
    failures: Mapping[str, int]
    first_failures: Mapping[str, str]
    interrupted: int
    restarts: int
    seconds: float
    latency: Mapping[str, float]
    gave_up: str | None
    warnings: tuple[str, ...]
    asked_again: int
    tokens: Mapping[str, Mapping[str, int]]

    @property
    def complete(self) -> bool:
        return self.played == self.questions

    @property
    def answered(self) -> bool:
        """Whether the system started and gave at least one valid reply."""
        return self.answers > 0


class Totals:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self.asked_again = 0
        self.interrupted: set[object] = set()
        self._tokens: dict[str, Usage] = {}
        self._failures: Counter[str] = Counter()
        self._first_failures: dict[str, str] = {}
        self._latencies: Counter[int] = Counter()
        self._endings = self._failed_starts = 0
        self._seconds = self._answering = self._slowest = 0.0

    @property
    def seconds_left(self) -> float:
        return self._limits.run_seconds - self._seconds

    @property
    def answered(self) -> bool:
        return bool(self._latencies)

    @property
    def never_started(self) -> bool:
        """Whether the system has been started in vain, and has never taken a clue."""
        return not self.answered and self._failed_starts == self._endings > 0

    def add_tokens(self, model: str, used: Usage) -> None:
        self._tokens[model] = self._tokens.get(model, Usage()) + used

    def add(self, outcome: Outcome) -> None:
        self._seconds += outcome.seconds + outcome.start_seconds
        cause = outcome.failure
        if cause is None:
            self._failed_starts = 0
            self._answering += outcome.seconds
            self._slowest = max(self._slowest, outcome.seconds)
            self._latencies[round(math.log(max(outcome.seconds, 1e-6), _BUCKET_RATIO))] += 1
        else:
            self._failures[cause] += 1
            self._first_failures.setdefault(cause, outcome.detail)
            self._endings += ends_the_process(cause)
            if cause != Cause.NOT_ASKED:
                self._failed_starts = self._failed_starts + 1 if cause == Cause.START else 0

    def has_seen(self, cause: str) -> bool:
        return cause in self._failures

    def exhausted(self) -> str | None:
        """Why the system may be asked nothing more, if that is so."""
        if self._failed_starts >= MOST_FAILED_STARTS:
            return f"it failed to start {MOST_FAILED_STARTS} times in a row"
        if self._endings > self._limits.restarts:
            return f"it used up its {self._limits.restarts:,} restarts"
        if self.seconds_left <= 0:
            return f"it used up the run's {self._limits.run_seconds:g} s"
        return None

    def summary(self, questions: int, played: int, warnings: tuple[str, ...]) -> RunSummary:
        gave_up = self.exhausted()
        return RunSummary(
            questions=questions,
            played=played,
            answers=self._latencies.total(),
            failures=dict(self._failures),
            first_failures=dict(self._first_failures),
            interrupted=len(self.interrupted),
            restarts=min(
                self._endings - (self._failed_starts >= MOST_FAILED_STARTS), self._limits.restarts
            ),
            seconds=round(self._seconds, 6),
            latency=self._latency(),
            gave_up=gave_up if self.has_seen(Cause.NOT_ASKED) else None,
            warnings=warnings,
            asked_again=self.asked_again,
            tokens={model: asdict(used) for model, used in self._tokens.items()},
        )

    def _latency(self) -> dict[str, float]:
        """Seconds per answered call. The percentiles are within 1%."""
        if not (count := self._latencies.total()):
            return {}
        figures = {"mean": self._answering / count}
        below = 0
        for bucket, calls in sorted(self._latencies.items()):
            below += calls
            for name, share in (("median", 0.5), ("p95", 0.95)):
                if below >= share * count:
                    figures.setdefault(name, min(_BUCKET_RATIO**bucket, self._slowest))
        return {name: round(value, 6) for name, value in (figures | {"max": self._slowest}).items()}
