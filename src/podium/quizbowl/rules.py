"""The numbers in the rule book, and the points that they give."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PositiveInt,
    field_validator,
    model_validator,
)

from podium.files import InputError, Problem, quote, read_settings
from podium.files.byte_counts import byte_count

_Points = Annotated[int, Field(ge=0, le=1_000_000)]


def _bytes(size: object) -> object:
    if isinstance(size, str) and (count := byte_count(size)) is None:
        raise ValueError(f'should be a size such as 500_000_000 or "500MB", not {quote(size)}')
    return count if isinstance(size, str) else size


_Cap = Annotated[int, Field(gt=0, le=10**18), BeforeValidator(_bytes)]
_CAP_SETTINGS = ("lightweight_cap", "middleweight_cap", "heavyweight_cap")


class SizeClass(BaseModel):
    """A leaderboard of the systems that are under `cap` bytes, or of all if it has no cap."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    cap: _Cap | None = None

    @field_validator("name")
    @classmethod
    def _is_a_slug(cls, name: str) -> str:
        if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,49}", name):
            raise ValueError(f"takes up to 50 small letters, digits, - and _, not {quote(name)}")
        return name

    @property
    def title(self) -> str:
        return re.sub("[-_]", " ", self.name).title()


class Rules(BaseModel):
    """A competition's settings. The defaults are those of QANTA 2026."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    base: Annotated[_Points, Field(gt=0)] = 10
    quartile_bonus: tuple[_Points, _Points, _Points, _Points] = (3, 2, 1, 0)
    power: _Points = 2
    penalty: int = Field(0, le=1_000_000, strict=True)
    """The points that a wrong commit loses."""
    bonus_part: Decimal = Field(Decimal("3.33"), gt=0, le=1_000_000, decimal_places=6)
    tossups_only: bool = False
    longest_step: PositiveInt = 7
    longest_guess: PositiveInt = 200
    lightweight_cap: _Cap = 500_000_000
    middleweight_cap: _Cap = 6_000_000_000
    heavyweight_cap: _Cap | None = None
    classes: tuple[SizeClass, ...] | None = Field(None, max_length=20)
    """An organiser's own size classes, in place of those three. `size_classes` gives either."""
    transformers_runtime_bytes: Annotated[int, Field(ge=0, le=10**18)] = 100_000_000

    @field_validator("penalty")
    @classmethod
    def _is_a_loss(cls, penalty: int) -> int:
        if penalty < 0:
            raise ValueError(f"is what a wrong commit loses, so write {-penalty}, not {penalty}")
        return penalty

    @model_validator(mode="after")
    def _has_sound_classes(self) -> Self:
        if self.classes is None:
            return self
        names = Counter(each.name for each in self.classes)
        faults = [f"two classes are named {name}" for name, count in names.items() if count > 1]
        faults += [] if names else ["`classes` is empty"]
        faults += [
            f"`classes` replaces the standard classes, so remove `{name}`"
            for name in _CAP_SETTINGS
            if getattr(self, name) != Rules.model_fields[name].default
        ]
        if faults := [*faults, *_out_of_order(self.classes)]:
            raise ValueError("; ".join(faults))
        return self

    @property
    def size_classes(self) -> tuple[SizeClass, ...]:
        """The classes, smallest first. The last also takes the systems with no measured size."""
        return self.classes or tuple(
            SizeClass(name=name.removesuffix("_cap"), cap=getattr(self, name))
            for name in _CAP_SETTINGS
        )

    def check_caps(self, file: Path | None = None) -> None:
        """Refuse standard caps that are out of order.

        This is apart from validation, since a site may have stored such caps and must still open.
        """
        if faults := list(_out_of_order(self.size_classes)):
            raise InputError(*(Problem(fault, file) for fault in faults))


def _out_of_order(classes: Sequence[SizeClass]) -> Iterator[str]:
    for smaller, larger in pairwise(classes):
        if smaller.cap is None:
            yield f"only the last size class can have no cap, and {smaller.name} has none"
        elif larger.cap is not None and larger.cap <= smaller.cap:
            yield (
                f"size classes go from small to large, but {smaller.name}'s cap "
                f"({smaller.cap:,}) is not under {larger.name}'s ({larger.cap:,})"
            )


DEFAULT_RULES = Rules()


def read_rules(path: Path | None) -> Rules:
    """A `--rules` file, which holds what a competition file has under `[scoring]`."""
    rules = read_settings(path, Rules) if path else DEFAULT_RULES
    rules.check_caps(path)
    return rules


def quartile(position: int, tokens: int) -> int:
    return -(-4 * position // tokens)


def commit_points(position: int, tokens: int, first_point: int, rules: Rules) -> int:
    """What a correct commit at a decision point earns."""
    power = rules.power if position == first_point else 0
    return rules.base + rules.quartile_bonus[quartile(position, tokens) - 1] + power


def most_tossup_points(rules: Rules) -> int:
    return rules.base + max(rules.quartile_bonus) + rules.power


def calibrated_accuracy(correct: int, refrained: int, tossups: int) -> Fraction:
    """c@1 (Peñas and Rodrigo, 2011): refraining earns the system's own rate of success."""
    return (correct + refrained * Fraction(correct, tossups)) / tossups


def deflations(size_bytes: int | None, rules: Rules) -> dict[str, Fraction]:
    """The share of its score that a system keeps, by the name of each class that it fits."""
    *smaller, largest = rules.size_classes
    if size_bytes is None:
        return {largest.name: Fraction(1)}
    return {
        each.name: 1 - Fraction(size_bytes, each.cap) if each.cap else Fraction(1)
        for each in (*smaller, largest)
        if each.cap is None or size_bytes < each.cap
    }


def kept_below_zero(kept: Fraction) -> Fraction:
    """What a negative score is multiplied by: size costs the same share, so it is never a gain."""
    return 2 - kept


def deflated(score: Fraction, kept: Fraction) -> Fraction:
    return score * (kept if score >= 0 else kept_below_zero(kept))


def lowest_score(rules: Rules) -> Fraction:
    """No size-adjusted score is below this: a wrong commit on every tossup, at a class's cap."""
    return deflated(Fraction(-rules.penalty, most_tossup_points(rules)), Fraction(0))
