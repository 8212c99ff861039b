"""Who stands where on one leaderboard."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import zip_longest

from podium.ranking.bootstrap import Interval, Resamples


@dataclass(frozen=True)
class Contender:
    """An entry to be ranked. Its scores are exact, so that a tie is a tie."""

    name: str
    score: Fraction
    resamples: Resamples
    tie_break: Fraction = Fraction(0)


@dataclass(frozen=True)
class Standing:
    """An entry's place. `close_to_next` marks a lead that the paired test cannot confirm."""

    rank: int
    name: str
    score: Fraction
    interval: Interval
    close_to_next: bool


def standings(contenders: Iterable[Contender]) -> tuple[Standing, ...]:
    """Best first. Equals share a rank (1, 2, 2, 4) and keep the order in which they came."""
    ordered = sorted(contenders, key=_merit, reverse=True)
    first_place_of: dict[tuple[Fraction, Fraction], int] = {}
    return tuple(
        Standing(
            rank=first_place_of.setdefault(_merit(entry), place),
            name=entry.name,
            score=entry.score,
            interval=entry.resamples.interval(),
            close_to_next=below is not None and not entry.resamples.differs_from(below.resamples),
        )
        for place, (entry, below) in enumerate(zip_longest(ordered, ordered[1:]), 1)
    )


def _merit(entry: Contender) -> tuple[Fraction, Fraction]:
    return entry.score, entry.tie_break
