"""Weighing what the pictures suggest against what the words do, by Bayes' rule."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from podium.players.middleweight.recognition import Entity, Suggestion, entity_key

_USUAL_CHANCE = 1 / 80
"""The chance of a well-known answer, when all that is known is the kind asked for."""
_SUGGESTIONS = 12


class Belief(NamedTuple):
    """`shown` is the thing in a picture that supports it, if one does."""

    entity: Entity
    chance: float
    shown: str = ""


def fuse(
    from_text: Iterable[Belief], pictures: Iterable[Sequence[Suggestion]], relevance: float
) -> list[Belief]:
    """The best first. `relevance` is the chance that a picture leads to the answer at all.

    An answer that a picture does not suggest keeps the share of its chance for which the picture
    is beside the point, so an irrelevant picture cannot overturn a clear text.
    """
    beliefs: Mapping[int | str, Belief] = {entity_key(each.entity): each for each in from_text}
    for suggestions in pictures:
        pictured = {entity_key(each.entity): each for each in suggestions[:_SUGGESTIONS]}
        rest = max(1 - sum(each.chance for each in beliefs.values()), 1e-6)
        aside = 1 - relevance * sum(each.chance for each in pictured.values())
        weighed = {key: each._replace(chance=each.chance * aside) for key, each in beliefs.items()}
        for key, (entity, chance, shown) in pictured.items():
            before = beliefs.get(key, Belief(entity, 0.0))
            after = (before.chance + rest * _USUAL_CHANCE) * relevance * chance / _USUAL_CHANCE
            shown = shown if chance > 0.05 else before.shown
            weighed[key] = Belief(before.entity, before.chance * aside + after, shown)
        total = rest * aside + sum(each.chance for each in weighed.values())
        beliefs = {key: each._replace(chance=each.chance / total) for key, each in weighed.items()}
    return sorted(beliefs.values(), key=lambda each: -each.chance)
