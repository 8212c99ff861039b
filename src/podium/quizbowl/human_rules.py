"""QANTA's Human Rules: the points of a live match between two teams of people and systems."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Annotated, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, field_validator

TEAMS = 2

_Points = Annotated[Decimal, Field(ge=-1_000_000, le=1_000_000, decimal_places=6)]
_Gain = Annotated[_Points, Field(ge=0)]
_Loss = Annotated[_Points, Field(le=0)]
_SYSTEM_SCALE = {
    "lightweight": Decimal(1),
    "middleweight": Decimal("0.8"),
    "heavyweight": Decimal("0.4"),
}


class HumanRules(BaseModel):
    """A competition's settings for live matches. The defaults are those of QANTA 2026."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    right_buzz: _Gain = Decimal(10)
    wrong_buzz: _Loss = Decimal(-5)
    right_rebound: _Gain = Decimal(10)
    wrong_rebound: _Loss = Decimal(0)
    system_scale: dict[str, _Gain] = _SYSTEM_SCALE
    """What a system's right buzz is multiplied by, by the name of its size class."""
    bonus_alone: _Gain = Decimal(10)
    bonus_after_looking: _Gain = Decimal(5)
    bonus_abstained: _Gain = Decimal(1)
    players_a_team: int = Field(3, ge=1, le=100)
    systems_a_team: int = Field(2, ge=1, le=10)
    mutes_a_game: int = Field(1, ge=0, le=100)
    half_time_after: int | None = Field(None, ge=1)
    """A number of tossups. By default it is half of the packet's, rounded up."""
    show_guesses: bool = False
    """Whether a controlled system shows its guess, which a person could buzz with unscaled."""

    @field_validator("system_scale")
    @classmethod
    def _keeps_the_other_defaults(cls, scale: dict[str, Decimal]) -> dict[str, Decimal]:
        return _SYSTEM_SCALE | scale

    def unknown_classes(self, classes: Iterable[str]) -> list[str]:
        """The names in `system_scale` that are neither standard nor among these."""
        return sorted(set(self.system_scale).difference(_SYSTEM_SCALE, classes))

    def scale(self, size_class: str, classes: Sequence[str]) -> Decimal:
        """A class with no scale of its own has that of the class below. `classes` go upwards."""
        upto = reversed(classes[: classes.index(size_class) + 1])
        return next((self.system_scale[c] for c in upto if c in self.system_scale), Decimal(1))


class Earned(NamedTuple):
    points: Decimal
    why: str


class RuledBuzz(NamedTuple):
    """`scale` is that of the system that buzzed, and None for a person."""

    correct: bool
    scale: Decimal | None = None


def tossup_points(buzzes: Iterable[RuledBuzz], rules: HumanRules) -> Iterator[Earned]:
    """What each buzz earns, in order. One follows a right buzz only after a correction."""
    won = False
    for order, (correct, scale) in enumerate(buzzes):
        name = "rebound" if order else "first buzz"
        right = rules.right_rebound if order else rules.right_buzz
        if won:
            yield Earned(Decimal(0), "void, since the first buzz was right")
        elif not correct:
            yield Earned(rules.wrong_rebound if order else rules.wrong_buzz, f"wrong {name}")
        elif scale is None:
            yield Earned(right, f"right {name}")
        else:
            sum_ = f"{right.normalize():f} × {scale.normalize():f}"
            yield Earned(right * scale, f"right {name} by a system, {sum_}")
        won |= correct


def part_points(
    rules: HumanRules, *, own: bool, suggested: Sequence[bool] = (), final: bool | None = None
) -> Earned:
    """What a bonus part earns, from whether each answer is right.

    `suggested` is empty if the team did not look. `final` is None if it looked and abstained.
    """
    if not suggested:
        if own:
            return Earned(rules.bonus_alone, "right without looking")
        return Earned(Decimal(0), "wrong without looking")
    if final is None:
        if own or any(suggested):
            return Earned(Decimal(0), "abstained, though it or a system had the answer")
        return Earned(rules.bonus_abstained, "abstained when nobody had the answer")
    if final:
        return Earned(rules.bonus_after_looking, "right after looking")
    return Earned(Decimal(0), "wrong after looking")


class TeamRecord(NamedTuple):
    wins: int = 0
    losses: int = 0
    ties: int = 0

    @property
    def share(self) -> Fraction:
        """Of its matches won, where a tie is half a win. A team that has not played is level."""
        return Fraction(2 * self.wins + self.ties, 2 * sum(self)) if any(self) else Fraction(1, 2)


def team_records(matches: Iterable[Mapping[str, Decimal]]) -> dict[str, TeamRecord]:
    """Each team's record, from the two teams' points in each finished match."""
    margins: defaultdict[str, list[Decimal]] = defaultdict(list)
    for points in matches:
        (one, its), (other, theirs) = points.items()
        margins[one].append(its - theirs)
        margins[other].append(theirs - its)
    return {
        team: TeamRecord(sum(m > 0 for m in own), sum(m < 0 for m in own), own.count(Decimal(0)))
        for team, own in margins.items()
    }
