"""The Lightweight index, unpacked into arrays so that every clue can be searched at once."""

from math import log

import numpy as np

from podium.players.lightweight.index import CHAMPIONS, COMMON_IN_A_PAIR, LIFT_STEPS, Index, Term
from podium.players.lightweight.postings import Postings, tag_of
from podium.players.lightweight.store import Store
from podium.players.middleweight.ragged import Array, RaggedArray, decode_postings


class ArrayIndex(Index):
    """It gives the terms that `Index` gives, faster. An array `x_y` has the y of each x."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.stems, self.names, self.keys = self._stems, self._names, self._keys
        blocks = store.numbers("block_bytes")
        self.stem_clues, self.tags = decode_postings(store.postings, self._counts, blocks)
        self.clue_answer = np.asarray(self.owners)
        self.answer_starts = np.asarray(self._starts, np.int64)
        texts = RaggedArray(np.asarray(self.text_starts, np.int64), self.clue_answer)
        self.clue_text, self.text_answer = texts.rows(), self.clue_answer[texts.starts[:-1]]
        steps = np.frombuffer(self._lifts, np.uint8).reshape(len(self.kinds), -1)
        self.lifts = np.exp((steps - 128.0) / LIFT_STEPS)
        """How much likelier it is that the row's kind is asked for, given the column's."""
        self.answer_kinds = np.asarray(self._answer_kinds).reshape(-1, len(self)).T
        counts = np.frombuffer(self._kind_counts, np.uint8).reshape(-1, len(self)).T
        self.answer_shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)

    def _listed(self, stem: str) -> tuple[Array, Array]:
        number = self.stems.get(stem)
        span = slice(0) if number is None else slice(*self.stem_clues.starts[number : number + 2])
        return self.stem_clues.values[span], self.tags[span]

    def _postings(self, stem: str) -> Postings:
        # Searching a memoryview gives Python's own integers, several times as fast as NumPy's.
        return Postings(self._listed(stem)[0].data, b"")

    def _term(self, stem: str, follower: str = "") -> Term:
        clues, tags = self._listed(stem)
        if follower:
            others = self._listed(follower)[0]
            if not 0 < min(len(clues), len(others)) <= COMMON_IN_A_PAIR:
                clues = clues[:0]
            elif len(others) < len(clues) // 8:
                at = np.minimum(np.searchsorted(clues, others), len(clues) - 1)
                clues = others[(clues[at] == others) & (tags[at] == tag_of(follower))]
            else:
                clues = clues[tags == tag_of(follower)]
                clues = clues[others.take(np.searchsorted(others, clues), mode="clip") == clues]
        rarity = log((len(self.owners) + 1) / (len(clues) + 0.5))
        if not len(clues):
            return Term((), log(2 * len(self) + 2), rarity, 0.5, (), ())
        owners = self.clue_answer[clues]
        edges = np.flatnonzero(np.concatenate(([True], owners[1:] != owners[:-1], [True])))
        champions = owners[edges[:-1]]
        answers = len(champions)
        lifts = (edges[1:] - edges[:-1]) * np.asarray(self._reach)[champions]
        if answers > CHAMPIONS:
            best = np.argsort(lifts, kind="stable")[-CHAMPIONS:]
            champions, lifts = champions[best], lifts[best]
        idf = log(1 + (len(self) - answers + 0.5) / (answers + 0.5))
        focus = (len(clues) - answers + 0.5) / (len(clues) + 1)
        impacts = (idf * np.log1p(lifts / (len(clues) + 2))).astype(np.float32)
        return Term(clues.data, idf, rarity, focus, champions.data, impacts.data)
