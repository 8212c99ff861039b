"""Finding the index's answer for a name from a list or a gallery, so that evidence adds up."""

from collections import defaultdict

from podium.players.building.things import Thing, listed_things
from podium.players.lightweight.index import Index
from podium.players.lightweight.text import stems_of
from podium.players.middleweight.asking import is_about_the_picture
from podium.players.middleweight.recognition import Subject

_ON_MAPS = ("country", "state", "place")


class Subjects:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._by_stem: defaultdict[str, list[int]] = defaultdict(list)
        self._listed: defaultdict[tuple[str, ...], list[Thing]] = defaultdict(list)
        for thing in listed_things():
            self._listed[tuple(stems_of(thing.name))].append(thing)
        for number in range(len(index)):
            for stem in index.answer(number).key[-1:]:
                self._by_stem[stem].append(number)

    def of_thing(self, thing: Thing) -> list[Subject]:
        """The thing itself, and then what it points to."""
        known = thing.answer >= 0
        own = Subject(thing.name, thing.answer, "") if known else self.find(thing.name, thing.kind)
        return [own, *(self.find(name, kind) for kind, name in thing.pointers)]

    def of_exhibit(self, title: str, kind: str) -> list[Subject]:
        """A flag of Peru points to Lima, as the listed Peru does."""
        own = self.find(title, "" if is_about_the_picture(kind) else kind)
        for thing in self._listed.get(tuple(stems_of(title)), ()):
            if kind in ("", thing.kind) or (kind in ("flag", "map") and thing.kind in _ON_MAPS):
                return self.of_thing(thing._replace(name=title))
        return [own]

    def find(self, name: str, kind: str = "") -> Subject:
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
        return Subject(name, max(fitting, default=(0, -1))[1], kind)
