"""The Lightweight index, unpacked into arrays so that every clue can be searched at once."""

import numpy as np

from podium.players.lightweight.index import LIFT_STEPS, Index
from podium.players.lightweight.store import Store
from podium.players.middleweight.ragged import RaggedArray, decode_postings


class ArrayIndex(Index):
    """An array `x_y` has the y of each x."""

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
