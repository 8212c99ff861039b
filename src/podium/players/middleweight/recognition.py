"""Zero-shot classification of a picture, and from its labels to answers of the kind wanted."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from podium.players.lightweight.text import stems_of
from podium.players.middleweight.gallery import Gallery
from podium.players.middleweight.mentions import Mentions
from podium.players.middleweight.pictures import Picture
from podium.players.middleweight.ragged import Array
from podium.players.middleweight.store import from_array

_SCALE, _BIAS = 117.3, -12.9
"""SigLIP's own, from a cosine to a log odds."""
_PRIOR_WEIGHT = 0.7
_NOTHING_KNOWN = -3.5
_MOST_LABELS = 40
_RECOGNISED = 0.1
_LEAST_ODDS, _LEAST_ODDS_OF_AN_ANSWER = -1.5, -0.8
"""Some label is always the nearest. An answer such as "colors" is near to almost anything."""
_CONFIDENT = 0.03
_POINTER, _RELATED, _UNEXPLAINED = 0.4, 0.08, 0.02
_MISREAD = 0.05
_RELATIVES = 8
_WRITTEN, _LONGEST_NAME = 0.5, 5


class Entity(NamedTuple):
    """`answer` is its number in the index, or -1. `kind` is one of the index's, or empty."""

    name: str
    answer: int
    kind: str


class Label(NamedTuple):
    entity: Entity
    pointers: Sequence[Entity]


Labelled = list[tuple[Label, float]]
"""What one picture may show or name, with the chances."""


class Suggestion(NamedTuple):
    entity: Entity
    chance: float
    shown: str
    """The label that most leads to it."""


class ImageClassifier:
    def __init__(
        self, mentions: Mentions, labels: Mapping[str, Array], gallery: Mapping[str, Array]
    ) -> None:
        self._mentions, self._index = mentions, mentions.index
        self._labels = [
            Label(Entity(*own), [Entity(*each) for each in pointers])
            for tables in (labels, gallery)
            for own, *pointers in from_array(tables["things"])
        ]
        self._vectors = labels["steps"] * labels["step"] + labels["mean"]
        self._vectors /= np.linalg.norm(self._vectors, axis=1, keepdims=True)
        self._priors = _PRIOR_WEIGHT * (labels["fame"] - labels["fame"].max(initial=0))
        listed = [bool(label.entity.kind) for label in self._labels[: len(self._vectors)]]
        self._least_odds = np.where(listed, _LEAST_ODDS, _LEAST_ODDS_OF_AN_ANSWER)
        self._gallery = Gallery(gallery)

    def labels_of(self, picture: Picture) -> Labelled:
        """A faint likeness to anything gives none."""
        features = picture.features
        named = _SCALE * (self._vectors @ features.vector) + _BIAS
        shown = self._gallery.odds(features)
        odds = np.exp(np.concatenate([named + self._priors, shown]), dtype=np.float64)
        chances = odds / (odds.sum() + np.exp(_NOTHING_KNOWN))
        alike = np.concatenate([named >= self._least_odds, shown >= _LEAST_ODDS])
        recognised = chances[alike].max(initial=0) >= _RECOGNISED and not features.blank
        best = np.argsort(-chances)[: _MOST_LABELS if recognised else 0]
        written = list(self._named_in_text(picture.text))
        return [(self._labels[at], float(chances[at])) for at in best] + [
            (label, _WRITTEN / len(written) ** 2) for label in written
        ]

    def suggest(self, shown: Labelled, kinds: Sequence[int]) -> list[Suggestion]:
        """The best first. What the chances leave is that the picture is of nothing known."""
        found: dict[int | str, Suggestion] = {}
        for label, chance in shown:
            for entity, weight in self._entities_of(label, kinds, chance >= _CONFIDENT):
                first = Suggestion(entity, 0, label.entity.name)
                so_far = found.get(key := entity_key(entity), first)
                found[key] = so_far._replace(chance=so_far.chance + chance * weight)
        # Labels of the wrong kind give way to the rest, but cannot make a faint likeness sure.
        total = sum(each.chance for each in found.values())
        total += _UNEXPLAINED + 0.3 * max(1 - sum(chance for _, chance in shown), 0)
        scaled = (each._replace(chance=each.chance / total) for each in found.values())
        return sorted(scaled, key=lambda each: -each.chance)

    def _entities_of(
        self, label: Label, kinds: Sequence[int], far: bool
    ) -> Iterator[tuple[Entity, float]]:
        own = self._fit(label.entity, kinds)
        # The noun may name the picture and not the answer, as in "this image".
        yield label.entity, max(own, _MISREAD)
        left = 1 - own
        for pointer in label.pointers:
            fit = self._fit(pointer, kinds)
            yield pointer, fit * (_POINTER + 0.5 * left) * (1 if kinds else 0.2)
            left *= 1 - fit
        if far and kinds and label.entity.answer >= 0:
            for answer, share in self._relatives(label.entity.answer, kinds):
                entity = Entity(self._index.names[answer], answer, "")
                yield entity, share * (_RELATED + 0.4 * left**2)

    def _fit(self, entity: Entity, kinds: Sequence[int]) -> float:
        """How well it answers to the kinds asked for, from 0 to 1."""
        if not kinds:
            return 1.0
        lifts = []
        if (kind := self._index.kinds.get(entity.kind)) is not None:
            lifts.append(np.log(self._index.lifts[list(kinds), kind].mean()))
        if entity.answer >= 0:
            lifts.append(self._lifts(kinds, np.array([entity.answer]))[0])
        return float(_type_fit(np.array(max(lifts, default=1.0))))

    def _lifts(self, kinds: Sequence[int], answers: Array) -> Array:
        """Any one of the kinds will do, since some may be of the picture and not of the answer."""
        return np.asarray(np.log(np.exp(self._mentions.lifts(kinds, answers)).mean(axis=1)))

    def _relatives(self, answer: int, kinds: Sequence[int]) -> Iterator[tuple[int, float]]:
        """Answers whose clues mention it, or that its clues mention: a painting's painter."""
        mentions, index = self._mentions, self._index
        _, named = mentions.clue_names.take(np.arange(*index.answer_starts[answer : answer + 2]))
        linked = np.concatenate([index.clue_answer[mentions.name_clues[answer]], named])
        others, counts = np.unique(
            linked[(linked < len(index)) & (linked != answer)], return_counts=True
        )
        links = counts * _type_fit(self._lifts(kinds, others)) ** 2
        links = (links / (mentions.name_clues.sizes(others) + 30) ** 0.2) ** 1.5
        for at in np.argsort(-links)[:_RELATIVES]:
            yield int(others[at]), float(links[at] / (links.sum() + 1))

    def _named_in_text(self, text: str) -> Iterator[Label]:
        """The answers whose names are written in the picture, each as long as it can be."""
        stems, at = stems_of(text), 0
        while at < len(stems):
            spans = (stems[at:end] for end in range(at + _LONGEST_NAME, at, -1))
            span = next((each for each in spans if self._answer_named(each) >= 0), [""])
            if (answer := self._answer_named(span)) >= 0:
                yield Label(Entity(self._index.names[answer], answer, ""), ())
            at += len(span)

    def _answer_named(self, stems: Sequence[str]) -> int:
        return self._index.by_key.get(" ".join(stems), -1) if any(stems) else -1


def entity_key(entity: Entity) -> int | str:
    return entity.answer if entity.answer >= 0 else " ".join(stems_of(entity.name)) or entity.name


def _type_fit(lift: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-1.6 * (lift - 0.7))))
