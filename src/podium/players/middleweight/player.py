"""The player: guess from the text, classify the pictures, fuse the two, and commit."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from os import PathLike
from pathlib import Path

from podium.players.lightweight.candidates import Candidates
from podium.players.lightweight.explanation import explain, reason_for
from podium.players.lightweight.player import GUESSES, BonusReply, Guess, Opinion, TossupReply
from podium.players.lightweight.policy import worth_of_waiting
from podium.players.lightweight.text import is_request, read_sentences, stems_of
from podium.players.lightweight.tracker import QuestionTracker
from podium.players.middleweight import store
from podium.players.middleweight.answer_type import kinds_wanted
from podium.players.middleweight.array_index import ArrayIndex
from podium.players.middleweight.fusion import Belief, fuse
from podium.players.middleweight.guesser import SHIPPED, Guesser
from podium.players.middleweight.mentions import Mentions
from podium.players.middleweight.pictures import Picture, PictureCache
from podium.players.middleweight.recognition import ImageClassifier, Labelled

_MOST_PICTURES = 12
"""Of more, only the last are seen, so that no call can run out of time."""
_POINTED_AT, _ONE_OF_SEVERAL, _IN_PASSING = 0.95, 0.6, 0.35
"""The chance that a picture leads to the answer, by whether the question points at it."""
_POINTS_AT_IT = re.compile(
    r"\bhere\b|\b(?:shown|pictured|depicted)(?: below| above|[,.?])|\b(?:is|are) pictured\b"
    r"|\bth(?:is|ese) (?:picture|image|photo)",
    re.IGNORECASE,
)
_REQUEST_STEMS, _CLUE_STEMS = 3, 9
"""A text of few stems only asks about the picture, and one of many is a clue in itself."""
_SAME_IF_AKIN = 0.4
"""The chance that a moderator takes a name, if the right one shares a word with it."""
_WORTH_WAITING = 0.6
_MORE_CAREFUL = 0.65
"""It makes the index's confidence of 0.85 into 0.9, at which this player earns more."""
_TAG = re.compile(r"<img:[^<>]*>")


class Player:
    """The Middleweight player, from a folder that `podium.players.building.build` wrote.

    A picture is a path, a data URI or a file's bytes. A broken one is skipped, with a warning to
    the logger `podium.players`. Use a player from one thread at a time. Raises WeightsError, a
    ValueError, if the folder cannot be played.
    """

    def __init__(self, weights: str | PathLike[str]) -> None:
        stored = store.open_index(folder := Path(weights))
        trees = json.loads(stored.raw("trees"))
        self._folder, self._index = folder, ArrayIndex(stored)
        self._mentions = Mentions(self._index, store.read_arrays(folder / store.MENTIONS))
        self._tracker = QuestionTracker(self._index)
        second = store.from_array(store.read_arrays(SHIPPED)["trees"])
        self._guesser = Guesser(self._mentions, trees["reranker"], second)
        self._commit_at = stored.commit_at ** (1 if self._guesser.tiny else _MORE_CAREFUL)
        self._cache = PictureCache(partial(store.read_model, folder))

    def consider(self, question_text: str, images: Sequence[object] = ()) -> Opinion:
        """What it makes of a tossup, as far as that has been read."""
        text, pictures = self._look(question_text, opened := self._open(images))
        relevance = _IN_PASSING
        if _POINTS_AT_IT.search(question_text) or _only_asks(question_text):
            relevance = _POINTED_AT if len(pictures) == 1 else _ONE_OF_SEVERAL
        kinds = kinds_wanted(question_text, self._index.kinds) if pictures else []
        opinion = self._opinion(self._tracker.tossup(text), text, pictures, kinds, relevance)
        needed = self._commit_at * worth_of_waiting(question_text)
        # A tossup with several pictures nearly always ends on one more, which is its easiest.
        if len(opened) > 1 and not question_text.rstrip().endswith(">"):
            needed = max(needed, min(self._commit_at, _WORTH_WAITING))
        return replace(opinion, commit=bool(opinion.guesses) and opinion.best.confidence >= needed)

    def tossup(self, question_text: str, images: Sequence[object] = ()) -> TossupReply:
        return self.consider(question_text, images).tossup_reply()

    def bonus(self, leadin: str, part: str, images: Sequence[object] = ()) -> BonusReply:
        """Ask a bonus's parts in order. The last picture is the part's, or else the lead-in's."""
        text, pictures = self._look(part, self._open(images[-1:]))
        known = self._index.kinds
        kinds = (kinds_wanted(part, known) or kinds_wanted(leadin, known)) if pictures else []
        # A lone picture may be the lead-in's, so a real clue outweighs it.
        pointed = len(images) > 1 or _clue_strength(part) < 1 or _POINTS_AT_IT.search(part)
        relevance = _POINTED_AT if pointed else _IN_PASSING
        question = self._tracker.part(leadin, text)
        return self._opinion(question, text, pictures, kinds, relevance).bonus_reply()

    @cached_property
    def _classifier(self) -> ImageClassifier:
        tables = (store.read_arrays(self._folder / name) for name in (store.LABELS, store.GALLERY))
        return ImageClassifier(self._mentions, *tables)

    def _open(self, images: Sequence[object]) -> list[Picture]:
        opened = map(self._cache.get, images[-_MOST_PICTURES:])
        return list({id(each): each for each in opened if each}.values())

    def _look(self, text: str, pictures: Sequence[Picture]) -> tuple[str, list[Labelled]]:
        """The text with the words in the pictures, and the labels of each that it recognises."""
        recognised = [labels for each in pictures if (labels := self._classifier.labels_of(each))]
        return _with_ocr_text(text, pictures), recognised

    def _opinion(
        self,
        question: Candidates,
        text: str,
        pictures: Sequence[Labelled],
        kinds: Sequence[int],
        relevance: float,
    ) -> Opinion:
        beliefs = self._guesser.beliefs(question)
        if pictures:
            weight = max(_clue_strength(text), 0.01)
            beliefs = fuse(
                (each._replace(chance=each.chance * weight) for each in beliefs),
                [self._classifier.suggest(each, kinds) for each in pictures],
                relevance,
            )
        if not beliefs:
            return Opinion((), False, "None of this is a clue that the player knows.")
        best, *rest = beliefs
        stems = set(stems_of(best.entity.name))
        akin = sum(each.chance for each in rest[:5] if stems & set(stems_of(each.entity.name)))
        confidence = best.chance + _SAME_IF_AKIN * akin
        guesses = tuple(
            Guess(each.entity.name, round(confidence if each is best else each.chance, 4))
            for each in beliefs[:GUESSES]
        )
        return Opinion(guesses, False, explain(self._reason(best, question), guesses))

    def _reason(self, best: Belief, question: Candidates) -> str:
        name, answer, _ = best.entity
        if best.shown:
            leads = f", which points to {name}" if best.shown != name else ""
            return f"The picture suggests {best.shown}{leads}"
        if answer >= 0:
            return reason_for(question.query, self._index.answer(answer))
        return f"Clues much like this one mention {name}"


def _only_asks(text: str) -> bool:
    """It makes a direct request, and gives no other clue."""
    return _clue_strength(text) < 1 and any(map(is_request, read_sentences(text)))


def _clue_strength(text: str) -> float:
    """From 0 for "Name the country shown here" to 1 for words that are a clue in themselves."""
    stems = len(set(stems_of(_TAG.sub("", text))))
    return min(max(stems - _REQUEST_STEMS, 0) / (_CLUE_STEMS - _REQUEST_STEMS), 1) ** 2


def _with_ocr_text(text: str, pictures: Sequence[Picture]) -> str:
    """The text with each picture's words, before its tag if the tags and pictures pair up."""
    printed = [f"{each.text}. " if each.text else "" for each in pictures]
    if len(_TAG.findall(text)) != len(pictures):
        return f"{text} {''.join(printed)}".rstrip()
    return _TAG.sub(lambda tag: printed.pop(0) + tag[0], text)
