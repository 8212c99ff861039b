"""The player: guess from the text, classify the pictures, fuse the two, and commit."""

import json
import re
from collections.abc import Sequence
from functools import cached_property, partial
from os import PathLike
from pathlib import Path

from podium.players.lightweight.candidates import Candidates
from podium.players.lightweight.explanation import explain, reason_for
from podium.players.lightweight.player import GUESSES, BonusReply, Guess, Opinion, TossupReply
from podium.players.lightweight.policy import worth_of_waiting
from podium.players.lightweight.text import stems_of
from podium.players.lightweight.tracker import QuestionTracker
from podium.players.middleweight import answer_type, store
from podium.players.middleweight.array_index import ArrayIndex
from podium.players.middleweight.fusion import Belief, fuse
from podium.players.middleweight.guesser import Guesser
from podium.players.middleweight.mentions import Mentions
from podium.players.middleweight.pictures import Picture, PictureCache
from podium.players.middleweight.recognition import ImageClassifier

_MOST_PICTURES = 12
"""Of more, only the last are seen, so that no call can run out of time."""
_POINTED_AT, _IN_PASSING = 0.95, 0.35
"""The chance that a picture leads to the answer, by whether the question points at it."""
_SAME_IF_AKIN = 0.4
"""The chance that a moderator takes a name, if the right one shares a word with it."""
_WORTH_WAITING = 0.6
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
        self._guesser = Guesser(self._mentions, trees["reranker"])
        self._commit_at = stored.commit_at
        self._cache = PictureCache(partial(store.read_model, folder))

    def consider(self, question_text: str, images: Sequence[object] = ()) -> Opinion:
        """What it makes of a tossup, as far as that has been read."""
        pictures = self._open(images)
        question = self._tracker.tossup(_with_ocr_text(question_text, pictures))
        names = list(self._index.kinds)
        kinds = [k for k in question.query.kinds if not answer_type.is_about_the_picture(names[k])]
        weight = answer_type.clue_strength(question_text)
        if pictures and (weight < 1 or not kinds):
            kinds = self._wanted(question_text) or kinds
        pointed = answer_type.points_at_a_picture(question_text)
        return self._opinion(question, question_text, pictures, kinds, weight, pointed)

    def tossup(self, question_text: str, images: Sequence[object] = ()) -> TossupReply:
        return self.consider(question_text, images).tossup_reply()

    def bonus(self, leadin: str, part: str, images: Sequence[object] = ()) -> BonusReply:
        """Ask a bonus's parts in order. The last picture is the part's, or else the lead-in's."""
        pictures = self._open(images[-1:])
        question = self._tracker.part(leadin, _with_ocr_text(part, pictures))
        kinds = self._wanted(part) or self._wanted(leadin) if pictures else []
        weight = answer_type.clue_strength(part)
        # A lone picture may be the lead-in's, so a real clue outweighs it.
        pointed = len(images) > 1 or weight < 1 or answer_type.points_at_a_picture(part)
        return self._opinion(question, part, pictures, kinds, weight, pointed).bonus_reply()

    @cached_property
    def _classifier(self) -> ImageClassifier:
        tables = (store.read_arrays(self._folder / name) for name in (store.LABELS, store.GALLERY))
        return ImageClassifier(self._mentions, *tables)

    def _open(self, images: Sequence[object]) -> list[Picture]:
        opened = map(self._cache.get, images[-_MOST_PICTURES:])
        return list({id(each): each for each in opened if each}.values())

    def _wanted(self, text: str) -> list[int]:
        kind = answer_type.kind_wanted(text, self._index.kinds)
        return [] if kind is None else [kind]

    def _opinion(
        self,
        question: Candidates,
        text: str,
        pictures: Sequence[Picture],
        kinds: Sequence[int],
        weight: float,
        pointed: bool,
    ) -> Opinion:
        """`weight` is how far the words are a clue, and not only a request to look."""
        beliefs = self._guesser.beliefs(question)
        if pictures:
            weight = max(weight, 0.01, *(answer_type.clue_strength(each.text) for each in pictures))
            beliefs = fuse(
                (each._replace(chance=each.chance * weight) for each in beliefs),
                [self._classifier.suggest(each, kinds) for each in pictures],
                (_POINTED_AT if len(pictures) == 1 else 0.6) if pointed else _IN_PASSING,
            )
        if not beliefs:
            return Opinion((), False, "None of this is a clue that the player knows.")
        best, *rest = beliefs
        stems = set(stems_of(best.entity.name))
        akin = sum(each.chance for each in rest[:5] if stems & set(stems_of(each.entity.name)))
        confidence = best.chance + _SAME_IF_AKIN * akin
        commit = confidence >= self._commit_at * worth_of_waiting(text)
        # A tossup with several pictures nearly always ends on one more, which is its easiest.
        if len(pictures) > 1 and confidence < _WORTH_WAITING and not text.rstrip().endswith(">"):
            commit = False
        guesses = tuple(
            Guess(each.entity.name, round(confidence if each is best else each.chance, 4))
            for each in beliefs[:GUESSES]
        )
        return Opinion(guesses, commit, explain(self._reason(best, question), guesses))

    def _reason(self, best: Belief, question: Candidates) -> str:
        name, answer, _ = best.entity
        if best.shown:
            leads = f", which points to {name}" if best.shown != name else ""
            return f"The picture suggests {best.shown}{leads}"
        if answer >= 0:
            return reason_for(question.query, self._index.answer(answer))
        return f"Clues much like this one mention {name}"


def _with_ocr_text(text: str, pictures: Sequence[Picture]) -> str:
    """The text with each picture's words, in its tag's place if the tags and pictures pair up."""
    printed = [f"{each.text}." if each.text else "" for each in pictures]
    pieces = _TAG.split(text)
    if len(pieces) != len(pictures) + 1:
        return " ".join(filter(None, [text, *printed]))
    return " ".join(
        filter(None, (s for pair in zip(pieces, [*printed, ""], strict=True) for s in pair))
    )
