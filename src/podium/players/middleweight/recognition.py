"""From a picture to the things that it may show, and from those to answers of the kind wanted."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from podium.players.lightweight.text import stems_of
from podium.players.middleweight.gallery import Gallery
from podium.players.middleweight.lists import Array
from podium.players.middleweight.mentions import Mentions
from podium.players.middleweight.pictures import Seen
from podium.players.middleweight.store import from_array

_SCALE, _BIAS = 117.3, -12.9
"""SigLIP's own, from a cosine to a log odds."""
_FAME_WEIGHT = 0.7
_NOTHING_KNOWN = -3.5
_THINGS = 40
_WELL_SEEN = 0.03
_POINTER, _RELATED, _UNEXPLAINED = 0.4, 0.08, 0.02
_RELATIVES = 8
_PRINTED, _PRINTED_WORDS = 0.5, 5


class Subject(NamedTuple):
    """`answer` is its number in the index, or -1. `kind` is one of the index's, or empty."""

    name: str
    answer: int
    kind: str


class Thing(NamedTuple):
    subject: Subject
    pointers: Sequence[Subject]


class Suggestion(NamedTuple):
    subject: Subject
    chance: float
    shown: str
    """The thing in the picture that most leads to it."""


class Recognition:
    def __init__(
        self, mentions: Mentions, things: Mapping[str, Array], gallery: Mapping[str, Array]
    ) -> None:
        self._mentions, self._knowledge = mentions, mentions.knowledge
        self._things = [
            Thing(Subject(*own), [Subject(*each) for each in pointers])
            for tables in (things, gallery)
            for own, *pointers in from_array(tables["things"])
        ]
        self._vectors = things["steps"] * things["step"] + things["mean"]
        self._vectors /= np.linalg.norm(self._vectors, axis=1, keepdims=True)
        self._priors = _BIAS + _FAME_WEIGHT * (things["fame"] - things["fame"].max(initial=0))
        self._gallery = Gallery(gallery)

    def suggest(self, seen: Seen, kinds: Sequence[int]) -> list[Suggestion]:
        """The best first. What the chances leave is that the picture is of nothing known."""
        named = _SCALE * (self._vectors @ seen.sight.vector) + self._priors
        odds = np.exp(np.concatenate([named, self._gallery.odds(seen.sight)]), dtype=np.float64)
        chances = odds / (odds.sum() + np.exp(_NOTHING_KNOWN))
        shown = [(self._things[at], chances[at]) for at in np.argsort(-chances)[:_THINGS]]
        printed = list(self._printed(seen.words))
        shown += [(thing, _PRINTED / len(printed) ** 2) for thing in printed]

        found: dict[int | str, Suggestion] = {}
        for thing, chance in shown:
            for subject, weight in self._routes(thing, kinds, chance >= _WELL_SEEN):
                first = Suggestion(subject, 0, thing.subject.name)
                so_far = found.get(key := identity(subject), first)
                found[key] = so_far._replace(chance=so_far.chance + float(chance * weight))
        # Things of the wrong kind give way to the rest, but cannot make a faint likeness sure.
        total = sum(each.chance for each in found.values())
        total += _UNEXPLAINED + 0.3 * float(1 - chances.sum())
        scaled = (each._replace(chance=each.chance / total) for each in found.values())
        return sorted(scaled, key=lambda each: -each.chance)

    def _routes(
        self, thing: Thing, kinds: Sequence[int], far: bool
    ) -> Iterator[tuple[Subject, float]]:
        own = self._fit(thing.subject, kinds)
        yield thing.subject, own
        left = 1 - own
        for pointer in thing.pointers:
            fit = self._fit(pointer, kinds)
            yield pointer, fit * (_POINTER + 0.5 * left) * (1 if kinds else 0.2)
            left *= 1 - fit
        if far and kinds and thing.subject.answer >= 0:
            for answer, share in self._relatives(thing.subject.answer, kinds):
                subject = Subject(self._knowledge.names[answer], answer, "")
                yield subject, share * (_RELATED + 0.4 * left**2)

    def _fit(self, subject: Subject, kinds: Sequence[int]) -> float:
        """How well it answers to the kinds asked for, from 0 to 1."""
        if not kinds:
            return 1.0
        lifts = []
        if (kind := self._knowledge.kinds.get(subject.kind)) is not None:
            lifts.append(np.log(self._knowledge.lifts[list(kinds), kind]).mean())
        if subject.answer >= 0:
            lifts.append(self._mentions.lifts(kinds, np.array([subject.answer])).mean())
        return float(_fitting(np.array(max(lifts, default=1.0))))

    def _relatives(self, answer: int, kinds: Sequence[int]) -> Iterator[tuple[int, float]]:
        """Answers whose clues mention it, or that its clues mention: a painting's painter."""
        mentions, knowledge = self._mentions, self._knowledge
        _, named = mentions.clue_names.take(
            np.arange(*knowledge.answer_starts[answer : answer + 2])
        )
        linked = np.concatenate([knowledge.clue_answer[mentions.name_clues[answer]], named])
        others, counts = np.unique(
            linked[(linked < len(knowledge)) & (linked != answer)], return_counts=True
        )
        links = counts * _fitting(mentions.lifts(kinds, others).mean(axis=1)) ** 2
        links = (links / (mentions.name_clues.sizes(others) + 30) ** 0.2) ** 1.5
        for at in np.argsort(-links)[:_RELATIVES]:
            yield int(others[at]), links[at] / (links.sum() + 1)

    def _printed(self, words: str) -> Iterator[Thing]:
        """The answers whose names are written in the picture, each as long as it can be."""
        stems, at = stems_of(words), 0
        while at < len(stems):
            spans = (stems[at:end] for end in range(at + _PRINTED_WORDS, at, -1))
            span = next((each for each in spans if self._called(each) >= 0), [""])
            if (answer := self._called(span)) >= 0:
                yield Thing(Subject(self._knowledge.names[answer], answer, ""), ())
            at += len(span)

    def _called(self, stems: Sequence[str]) -> int:
        return self._knowledge.by_key.get(" ".join(stems), -1) if any(stems) else -1


def identity(subject: Subject) -> int | str:
    return (
        subject.answer if subject.answer >= 0 else " ".join(stems_of(subject.name)) or subject.name
    )


def _fitting(lift: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-1.6 * (lift - 0.7))))
