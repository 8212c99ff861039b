"""Who stands where on one leaderboard."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import zip_longest
from operator import attrgetter
from typing import Any, TypeVar

from podium.ranking.bootstrap import Interval, Resamples

# Two different fractions with denominators under 10^40 differ within this many decimals.
_DIGITS = 80
_SCALE = 10**_DIGITS

T = TypeVar("T")


@dataclass(frozen=True)
class Contender:
    """An entry to be ranked. Its scores are exact, so that a tie is a tie."""

    name: str
    score: Fraction
    resamples: Resamples
    tie_break: Fraction = Fraction(0)
    lowest: Fraction = Fraction(0)
    """The least score that the rules allow, which must be the same for all on one board."""

    @property
    def sort_key(self) -> str:
        """Digits that sort exactly as (score, tie-break) does, so that a database can rank."""
        score = (self.score - self.lowest) / (1 - self.lowest) if self.lowest else self.score
        ratios = score.as_integer_ratio(), self.tie_break.as_integer_ratio()
        if not all(0 <= above <= below for above, below in ratios):
            limits = f"a score from {self.lowest} to 1, and a tie-break from 0 to 1"
            raise ValueError(f"{self.name} must have {limits}")
        return "".join(f"{above * _SCALE // below:0{_DIGITS + 1}}" for above, below in ratios)


@dataclass(frozen=True)
class Standing:
    """An entry's place. `close_to_next` marks a lead that the paired test cannot confirm."""

    rank: int
    name: str
    score: Fraction
    interval: Interval
    close_to_next: bool


def standings(contenders: Iterable[Contender]) -> tuple[Standing, ...]:
    """Best first. Equals share a rank and keep the order in which they came."""
    key = attrgetter("score", "tie_break")
    ordered = sorted(contenders, key=key, reverse=True)
    closes = close_to_next([entry.resamples for entry in ordered])
    return tuple(
        Standing(rank, entry.name, entry.score, entry.resamples.interval(), close)
        for entry, rank, close in zip(ordered, ranks(map(key, ordered)), closes, strict=True)
    )


def ranks(keys: Iterable[Hashable]) -> list[int]:
    """The ranks of keys that are sorted best first. Equals share one: 1, 2, 2, 4."""
    first_place: dict[Hashable, int] = {}
    return [first_place.setdefault(key, place) for place, key in enumerate(keys, 1)]


def close_to_next(ordered: Sequence[Resamples]) -> list[bool]:
    """For each entry, whether the paired test fails to tell it from the one below."""
    pairs = zip_longest(ordered, ordered[1:])
    return [below is not None and not entry.differs_from(below) for entry, below in pairs]


def leaders(entries: Iterable[T], key: Callable[[T], Any]) -> list[T]:
    """Those that share the first rank, in the order in which they came."""
    listed = list(entries)
    best = max(map(key, listed), default=None)
    return [entry for entry in listed if key(entry) == best]
