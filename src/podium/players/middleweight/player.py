"""The player: read, look, fuse, commit."""

import json
import re
from collections.abc import Sequence
from functools import cached_property, partial
from os import PathLike
from pathlib import Path

from podium.players.lightweight.candidates import Candidates
from podium.players.lightweight.explanation import explain
from podium.players.lightweight.hearing import Hearing
from podium.players.lightweight.player import BonusReply, Guess, Opinion, TossupReply
from podium.players.lightweight.policy import Policy, timing_of
from podium.players.lightweight.store import Store
from podium.players.lightweight.text import stems_of
from podium.players.middleweight import asking, store
from podium.players.middleweight.fusion import Belief, fuse
from podium.players.middleweight.guesser import Guesser
from podium.players.middleweight.knowledge import Knowledge
from podium.players.middleweight.mentions import Mentions
from podium.players.middleweight.pictures import Pictures, Seen
from podium.players.middleweight.recognition import Recognition

_GUESSES = 5
_WORTH_A_MENTION = 0.1
_MOST_PICTURES = 12
"""Of more, only the last are seen, so that no call can run out of time."""
_POINTED_AT, _IN_PASSING = 0.95, 0.35
"""The chance that a picture leads to the answer, by whether the question points at it."""
_SAME_IF_AKIN = 0.4
"""The chance that a moderator takes a name, if the right one shares a word with it."""
_SURE, _WORTH_WAITING = 0.85, 0.6
_TAG = re.compile(r"<img:[^<>]*>")


class Player:
    """The Middleweight player, from a folder that `podium.players.building.build` wrote.

    A picture is a path, a data URI or a file's bytes. A broken one is skipped, with a warning to
    the logger `podium.players`. Use a player from one thread at a time. Raises WeightsError, a
    ValueError, if the folder cannot be played.
    """

    def __init__(self, weights: str | PathLike[str]) -> None:
        store.check_folder(folder := Path(weights))
        index = Store(folder)
        trees = json.loads(index.raw("trees"))
        self._folder, self._knowledge = folder, Knowledge(index)
        self._mentions = Mentions(self._knowledge, store.read_arrays(folder / store.MENTIONS))
        self._hearing = Hearing(self._knowledge)
        self._guesser = Guesser(self._mentions, trees["reranker"])
        self._policy = Policy([], trees["stopping"])
        self._pictures = Pictures(partial(store.read_model, folder))

    def consider(self, question_text: str, images: Sequence[object] = ()) -> Opinion:
        """What it makes of a tossup, as far as that has been read."""
        seen = self._seen(images)
        heard = self._hearing.tossup(_with_print(question_text, seen))
        names = list(self._knowledge.kinds)
        kinds = [k for k in heard.reading.kinds if not asking.is_about_the_picture(names[k])]
        weight = asking.substance(question_text)
        if seen and (weight < 1 or not kinds):
            kinds = self._wanted(question_text) or kinds
        pointed = asking.points_at_a_picture(question_text)
        return self._opinion(heard, question_text, seen, kinds, weight, pointed)

    def tossup(self, question_text: str, images: Sequence[object] = ()) -> TossupReply:
        opinion = self.consider(question_text, images)
        return {
            "answer": opinion.best.answer,
            "commit": "commit" if opinion.commit else "do_not_commit",
            "confidence": opinion.best.confidence,
        }

    def bonus(self, leadin: str, part: str, images: Sequence[object] = ()) -> BonusReply:
        """Ask a bonus's parts in order. The last picture is the part's, or else the lead-in's."""
        seen = self._seen(images[-1:])
        heard = self._hearing.part(leadin, _with_print(part, seen))
        kinds = self._wanted(part) or self._wanted(leadin) if seen else []
        weight = asking.substance(part)
        # A lone picture may be the lead-in's, so a real clue outweighs it.
        pointed = len(images) > 1 or weight < 1 or asking.points_at_a_picture(part)
        opinion = self._opinion(heard, part, seen, kinds, weight, pointed)
        answer, confidence = opinion.best
        return {"answer": answer, "confidence": confidence, "explanation": opinion.explanation}

    @cached_property
    def _recognition(self) -> Recognition:
        tables = (store.read_arrays(self._folder / name) for name in (store.THINGS, store.GALLERY))
        return Recognition(self._mentions, *tables)

    def _seen(self, images: Sequence[object]) -> list[Seen]:
        looked = map(self._pictures.see, images[-_MOST_PICTURES:])
        return list({id(each): each for each in looked if each}.values())

    def _wanted(self, text: str) -> list[int]:
        kind = asking.kind_wanted(text, self._knowledge.kinds)
        return [] if kind is None else [kind]

    def _opinion(
        self,
        heard: Candidates,
        text: str,
        seen: Sequence[Seen],
        kinds: Sequence[int],
        weight: float,
        pointed: bool,
    ) -> Opinion:
        """`weight` is how far the words are a clue, and not only a request to look."""
        beliefs = self._guesser.beliefs(heard)
        if seen:
            weight = max(weight, 0.01, *(asking.substance(each.words) for each in seen))
            beliefs = fuse(
                (each._replace(chance=each.chance * weight) for each in beliefs),
                [self._recognition.suggest(each, kinds) for each in seen],
                (_POINTED_AT if len(seen) == 1 else 0.6) if pointed else _IN_PASSING,
            )
        if not beliefs:
            return Opinion((), False, "None of this is a clue that the player knows.")
        best, *rest = beliefs
        stems = set(stems_of(best.subject.name))
        akin = sum(each.chance for each in rest[:5] if stems & set(stems_of(each.subject.name)))
        confidence = best.chance + _SAME_IF_AKIN * akin
        others = [*(each.chance for each in rest), 0.0, 0.0][:2]
        none = 1 - sum(each.chance for each in beliefs)
        *_, since_giveaway, at_full_stop = timing = timing_of(heard.reading, text)
        commit = confidence >= _SURE or (since_giveaway >= 0 and bool(at_full_stop))
        commit |= self._policy.commits([0.0, *others, none, akin, *timing], confidence)
        # A tossup with several pictures nearly always ends on one more, which is its easiest.
        if len(seen) > 1 and confidence < _WORTH_WAITING and not text.rstrip().endswith(">"):
            commit = False
        guesses = tuple(
            Guess(each.subject.name, round(confidence if each is best else each.chance, 4))
            for each in beliefs[:_GUESSES]
        )
        rival = next((g.answer for g in guesses[1:] if g.confidence >= _WORTH_A_MENTION), None)
        return Opinion(guesses, commit, self._why(best, heard, rival))

    def _why(self, best: Belief, heard: Candidates, rival: str | None) -> str:
        name, answer, _ = best.subject
        if best.shown:
            leads = f", which points to {name}" if best.shown != name else ""
            reason = f"The picture suggests {best.shown}{leads}"
        elif answer >= 0:
            return explain(heard.reading, self._knowledge.answer(answer), rival)
        else:
            reason = f"Clues much like this one mention {name}"
        said = [reason] if rival is None else [reason, f"The next best guess is {rival}"]
        return " ".join(each if each.endswith((".", "!", "?")) else f"{each}." for each in said)


def _with_print(text: str, seen: Sequence[Seen]) -> str:
    """The text with each picture's words, in its tag's place if the tags and pictures pair up."""
    printed = [f"{each.words}." if each.words else "" for each in seen]
    pieces = _TAG.split(text)
    if len(pieces) != len(seen) + 1:
        return " ".join(filter(None, [text, *printed]))
    return " ".join(
        filter(None, (s for pair in zip(pieces, [*printed, ""], strict=True) for s in pair))
    )
