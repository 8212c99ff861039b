"""Linking a label or a gallery's title to the index's answer, so that evidence adds up."""

from collections import defaultdict

from podium.players.building.labels import Label, listed_labels
from podium.players.lightweight.index import Index
from podium.players.lightweight.text import stems_of
from podium.players.middleweight.recognition import Entity

_DEPICTIONS = ("flag", "map")
"""The kinds in a gallery that say how a place is shown, and not what it is."""
_ON_MAPS = ("country", "state", "place")


class EntityLinker:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._by_stem: defaultdict[str, list[int]] = defaultdict(list)
        self._listed: defaultdict[tuple[str, ...], list[Label]] = defaultdict(list)
        for label in listed_labels():
            self._listed[tuple(stems_of(label.name))].append(label)
        for number in range(len(index)):
            for stem in index.answer(number).key[-1:]:
                self._by_stem[stem].append(number)

    def link_label(self, label: Label) -> list[Entity]:
        """The label's own entity, and then what it points to."""
        known = label.answer >= 0
        own = Entity(label.name, label.answer, "") if known else self.find(label.name, label.kind)
        return [own, *(self.find(name, kind) for kind, name in label.pointers)]

    def link_title(self, title: str, kind: str) -> list[Entity]:
        """A flag of Peru points to Lima, as the listed Peru does."""
        own = self.find(title, "" if kind in _DEPICTIONS else kind)
        for label in self._listed.get(tuple(stems_of(title)), ()):
            if kind in ("", label.kind) or (kind in _DEPICTIONS and label.kind in _ON_MAPS):
                return self.link_label(label._replace(name=title))
        return [own]

    def find(self, name: str, kind: str = "") -> Entity:
        """The most asked answer that this name would do for, and that can be of this kind.

        Without a kind to tell Jordan from Michael Jordan, only the same words will do.
        """
        index, stems = self._index, set(stems_of(name))
        known = index.kinds.get(kind)
        fitting = []
        for number in (number for stem in stems for number in self._by_stem.get(stem, ())):
            answer = index.answer(number)
            full = set(stems_of(answer.name))
            if known is None or not answer.kinds:
                fits = stems == full
            else:
                named = set(answer.key) <= stems <= full or stems == full
                fits = named and index.lift(known, answer) > (-1 if stems == full else 0.5)
            if fits:
                fitting.append((answer.end - answer.start, number))
        return Entity(name, max(fitting, default=(0, -1))[1], kind)
