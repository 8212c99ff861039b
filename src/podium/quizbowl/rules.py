"""The numbers in the rule book, and the points that they give."""

from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, PositiveInt

_Points = Annotated[int, Field(ge=0, le=1_000_000)]
_Cap = Annotated[int, Field(gt=0, le=10**18)]


class SizeClass(StrEnum):
    LIGHTWEIGHT = "lightweight"
    MIDDLEWEIGHT = "middleweight"
    HEAVYWEIGHT = "heavyweight"


class Rules(BaseModel):
    """A competition's settings. The defaults are those of QANTA 2026."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    base: Annotated[_Points, Field(gt=0)] = 10
    quartile_bonus: tuple[_Points, _Points, _Points, _Points] = (3, 2, 1, 0)
    power: _Points = 2
    bonus_part: Decimal = Field(Decimal("3.33"), gt=0, le=1_000_000, decimal_places=6)
    longest_step: PositiveInt = 7
    longest_guess: PositiveInt = 200
    lightweight_cap: _Cap = 500_000_000
    middleweight_cap: _Cap = 6_000_000_000
    heavyweight_cap: _Cap | None = None
    transformers_runtime_bytes: Annotated[int, Field(ge=0, le=10**18)] = 100_000_000

    def cap(self, size_class: SizeClass) -> int | None:
        """The size in bytes that a system in this class must stay under."""
        return {
            SizeClass.LIGHTWEIGHT: self.lightweight_cap,
            SizeClass.MIDDLEWEIGHT: self.middleweight_cap,
            SizeClass.HEAVYWEIGHT: self.heavyweight_cap,
        }[size_class]


DEFAULT_RULES = Rules()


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


def deflation(size_bytes: int | None, size_class: SizeClass, rules: Rules) -> Fraction | None:
    """The share of its score that a system keeps in a class, or None if it is not in the class."""
    cap = rules.cap(size_class)
    if size_bytes is None or cap is None:
        return Fraction(1) if size_class is SizeClass.HEAVYWEIGHT else None
    return 1 - Fraction(size_bytes, cap) if size_bytes < cap else None


def deflations(size_bytes: int | None, rules: Rules) -> dict[str, Fraction]:
    """The same share in each class that a system fits."""
    shares = {each.value: deflation(size_bytes, each, rules) for each in SizeClass}
    return {name: share for name, share in shares.items() if share is not None}
