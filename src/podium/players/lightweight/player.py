"""The player: guess, rerank, commit."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Literal, NamedTuple, TypedDict

from .candidates import Candidates
from .explanation import explain, reason_for
from .index import Index
from .policy import Calibration, state_of, worth_of_waiting
from .reranker import Reranker
from .store import Store
from .tracker import QuestionTracker

SHIPPED = Path(__file__).with_name("weights")

GUESSES = 5
Commit = Literal["commit", "do_not_commit"]


class Guess(NamedTuple):
    answer: str
    confidence: float


class TossupReply(TypedDict):
    answer: str
    commit: Commit
    confidence: float


class BonusReply(TypedDict):
    answer: str
    confidence: float
    explanation: str


@dataclass(frozen=True)
class Opinion:
    """The best guesses, best first. There is none if no word of the question is known."""

    guesses: tuple[Guess, ...]
    commit: bool
    explanation: str

    @property
    def best(self) -> Guess:
        return self.guesses[0] if self.guesses else Guess("", 0.0)

    def tossup_reply(self) -> TossupReply:
        answer, confidence = self.best
        commit: Commit = "commit" if self.commit else "do_not_commit"
        return {"answer": answer, "commit": commit, "confidence": confidence}

    def bonus_reply(self) -> BonusReply:
        answer, confidence = self.best
        return {"answer": answer, "confidence": confidence, "explanation": self.explanation}


class Player:
    """The Lightweight player, with the shipped weights or with a folder that `train` wrote.

    It cannot see pictures. It keeps its work on the last question, so use one from one thread at
    a time. Raises WeightsError, a ValueError, if the folder cannot be played.
    """

    def __init__(self, weights: str | PathLike[str] = SHIPPED) -> None:
        store = Store(Path(weights))
        trees = json.loads(store.raw("trees"))
        self._index = Index(store)
        self._tracker = QuestionTracker(self._index)
        self._reranker = Reranker(trees["reranker"])
        self._calibration = Calibration(trees["calibration"])
        self._commit_at = store.commit_at

    def consider(self, question_text: str, images: Sequence[object] = ()) -> Opinion:
        """What it makes of a tossup, as far as that has been read."""
        return self._opinion(self._tracker.tossup(question_text), question_text, explained=True)

    def tossup(self, question_text: str, images: Sequence[object] = ()) -> TossupReply:
        candidates = self._tracker.tossup(question_text)
        return self._opinion(candidates, question_text, explained=False).tossup_reply()

    def bonus(self, leadin: str, part: str, images: Sequence[object] = ()) -> BonusReply:
        """Ask a bonus's parts in order: it remembers those that it heard after this lead-in."""
        return self._opinion(self._tracker.part(leadin, part), part, explained=True).bonus_reply()

    def _opinion(self, candidates: Candidates, text: str, *, explained: bool) -> Opinion:
        ranked = self._reranker.rank(candidates.shortlist())
        if not ranked:
            return Opinion((), False, "None of these words is a clue that the player knows.")
        state = state_of(ranked, candidates.query, text)
        confidence = self._calibration.confidence(state)
        # The others share what calibration leaves, and none overtakes the best.
        scale = (1 - confidence) / max(1 - ranked[0].chance, 1e-9)
        chances = [confidence, *(min(each.chance * scale, confidence) for each in ranked[1:])]
        answers = [self._index.answer(each.answer) for each in ranked[:GUESSES]]
        guesses = tuple(Guess(a.name, round(c, 4)) for a, c in zip(answers, chances, strict=False))
        why = explain(reason_for(candidates.query, answers[0]), guesses) if explained else ""
        return Opinion(guesses, confidence >= self._commit_at * worth_of_waiting(text), why)
