"""Where a system's points went: in all, and for each kind of question."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from podium.quizbowl.items import Cause, Item, Points

PLAIN_GROUPS = _TOSSUPS, _TEXT_ONLY, _NO_CATEGORY = "Tossups", "Text only", "No category"
_GROUPINGS: dict[str, Callable[[Item], str]] = {
    "task": lambda item: "Bonuses" if item.part else _TOSSUPS,
    "pictures": lambda item: "With pictures" if item.pictures else _TEXT_ONLY,
    "category": lambda item: item.category or _NO_CATEGORY,
}


class Losses(NamedTuple):
    """The points possible, less those lost to each cause, are those earned after adjudications."""

    possible: Points
    causes: Mapping[Cause, Points]

    @property
    def lost(self) -> Points:
        return sum(self.causes.values())

    @property
    def earned(self) -> Points:
        return self.possible - self.lost


class Breakdown(NamedTuple):
    """`groups` has, for each way of grouping the questions, each group's losses, largest first."""

    total: Losses
    groups: Mapping[str, Mapping[str, Losses]]


def breakdown(items: Sequence[Item]) -> Breakdown:
    groups = {}
    for grouping, label in _GROUPINGS.items():
        members = defaultdict(list)
        for item in items:
            members[label(item)].append(item)
        found = ((name, _losses(group)) for name, group in members.items())
        groups[grouping] = dict(sorted(found, key=lambda pair: -pair[1].lost))
    return Breakdown(_losses(items), groups)


def _losses(items: Iterable[Item]) -> Losses:
    possible: Points = 0
    causes: dict[Cause, Points] = dict.fromkeys(Cause, 0)
    for item in items:
        possible += item.possible
        if item.cause:
            causes[item.cause] += item.lost
            causes[Cause.PENALTIES] += item.penalty
    return Losses(possible, causes)
