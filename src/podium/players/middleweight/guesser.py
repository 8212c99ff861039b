"""What the words alone say: the Lightweight player's reader, given more names to weigh."""

from collections.abc import Sequence
from itertools import islice
from math import log
from pathlib import Path

import numpy as np

from podium.players.lightweight import candidates
from podium.players.lightweight.candidates import Candidates, Shortlist
from podium.players.lightweight.evidence import CLUES, PROFILE, Evidence
from podium.players.lightweight.reranker import Reranker
from podium.players.lightweight.trees import Tree
from podium.players.middleweight.fusion import Belief
from podium.players.middleweight.mentions import Mentions
from podium.players.middleweight.neighbours import COMMON, neighbours
from podium.players.middleweight.ragged import Array
from podium.players.middleweight.recognition import Entity

SHIPPED = Path(__file__).with_name("reranker.npz")

_RETRIEVED, _LIGHT_KEPT = 14, 12
_UNRANKED, _NO_MERIT = -6.0, -20.0
_OWN = (
    *("light_odds", "light_chance", "new", "written", "mentions", "merit", "guessed", "kin"),
    *(f"mention_{name}" for name in (*PROFILE, *CLUES)),
    *("lift", "guessed_lift"),
)
FEATURES = (*_OWN, *(f"{name}_lead" for name in _OWN), *candidates.FEATURES)
_LIGHT_CHANCE = FEATURES.index("light_chance")


class _Mentioned(Evidence):
    """By the clues of other answers that mention a name, which lie anywhere in the index."""

    def among(self, clues: Sequence[int]) -> Sequence[int]:
        if not (len(self.clues) and 0 < len(clues) <= COMMON):
            return ()
        ours, other = np.asarray(self.clues), np.asarray(clues)
        shared: list[int] = ours[other.take(other.searchsorted(ours), mode="clip") == ours].tolist()
        return shared


class Guesser:
    """`first` are the Lightweight player's trees, and `second` correct the log odds from those."""

    def __init__(self, mentions: Mentions, first: Sequence[Tree], second: Sequence[Tree]) -> None:
        self._mentions, self._answers = mentions, len(mentions.index)
        self._first, self._second = Reranker(first), Reranker(second, len(FEATURES))
        self.tiny = not first
        """The index had too few questions to learn trees from."""
        self._guesses: dict[int, dict[int, float]] = {}
        """The latest guess and its chance, by `Candidates.part`."""
        self._question: Candidates | None = None
        self._mentioned: dict[int, Evidence] = {}

    def beliefs(self, question: Candidates) -> list[Belief]:
        """The best first. Their chances leave room for "none of these"."""
        ranked, scale = self._second.rank(self.shortlist(question)), 1.0
        if ranked and self.tiny:
            # Trees that learnt on a large index can order its names, but not say how sure to be.
            scale = sum(e.row[_LIGHT_CHANCE] for e in ranked) / sum(e.chance for e in ranked)
        names = self._mentions.names
        return [
            Belief(Entity(names[name], name if name < self._answers else -1, ""), chance * scale)
            for name, chance, _ in ranked
        ]

    def shortlist(self, question: Candidates) -> Shortlist:
        """Ask a bonus's parts in order, since the guess at one is a clue to the next."""
        query, mentions = question.query, self._mentions
        if question is not self._question:
            self._question, self._mentioned = question, {}
        earlier = (self._guesses.get(part, {}) for part in range(1, question.part))
        guessed = {answer: chance for each in earlier for answer, chance in each.items()}
        merits = neighbours(mentions, query, guessed)
        unsaid = (name for name in merits if not query.stems.issuperset(mentions.answer(name).key))
        added = {name: mentions.answer(name) for name in islice(unsaid, _RETRIEVED)}
        ranked = self._first.rank(question.shortlist(added))
        light = [each for each in ranked if each.answer < self._answers]
        self._guesses[question.part] = {each.answer: each.chance for each in light[:1]}
        if not ranked:
            return Shortlist([], [])
        kept = {*added, *(each.answer for each in light[:_LIGHT_KEPT])}
        ranked = [each for each in ranked if each.answer in kept]
        names, rows = [each.answer for each in ranked], []
        none = max(1 - sum(each.chance for each in light), 1e-9)
        for name, chance, _ in ranked:
            new, stems = name >= self._answers, set(mentions.stems(name))
            kin = (each for each in light[:2] if stems.intersection(mentions.stems(each.answer)))
            mentioned = self._evidence(question, name)
            rows.append(
                [
                    *(_UNRANKED if new else log(chance / none + 1e-6), chance, new),
                    *(mentions.written[name], len(mentioned.clues), merits.get(name, _NO_MERIT)),
                    *(guessed.get(name, 0), sum(e.chance for e in kin if e.answer != name)),
                    *mentioned.measure(query),
                ]
            )
        lifts = (f(query.kinds, np.array(names)) for f in (mentions.lifts, mentions.guessed_lifts))
        own = np.column_stack([rows, *(each.mean(axis=1) for each in lifts)])
        return Shortlist(names, np.hstack([own, _leads(own), [e.row for e in ranked]]).tolist())

    def _evidence(self, question: Candidates, name: int) -> Evidence:
        if name not in self._mentioned:
            clues = self._mentions.name_clues[name]
            others = clues[self._mentions.index.clue_answer[clues] != name].astype(np.uint32)
            self._mentioned[name] = _Mentioned(question.query, others)
        return self._mentioned[name]


def _leads(columns: Array) -> Array:
    """How far each value is ahead of the best of the others."""
    ordered = np.sort(columns, axis=0)
    best, second = ordered[-1], ordered[max(len(ordered) - 2, 0)]
    return np.asarray(columns - np.where(columns == best, second, best))
