"""Every name that the player can say, and the clues that mention each.

The index's answers keep their numbers. After them come names that only ever stood inside a clue.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from podium.players.lightweight.index import PRIORS, Answer
from podium.players.lightweight.text import stems_of
from podium.players.middleweight.array_index import ArrayIndex
from podium.players.middleweight.ragged import Array, RaggedArray, decode_postings


class Mentions:
    def __init__(self, index: ArrayIndex, tables: Mapping[str, Array]) -> None:
        self.index = index
        self.names = [*index.names, *tables["names"].tobytes().decode().split("\n")[1:]]
        stored, _ = decode_postings(
            tables["postings"].tobytes(), tables["counts"].tolist(), tables["blocks"].tolist()
        )
        self.name_clues = _filled_in(stored, index.stem_clues, tables["stem"])
        self.clue_names = self.name_clues.inverted(len(index.owners))
        self.written = tables["written"]
        """How often each was written as a name, with capitals, up to 255."""
        self._kinds = tables["kinds"].T
        shares = tables["shares"].T.astype(np.float32)
        self._shares = shares / np.maximum(shares.sum(axis=1, keepdims=True), 1)
        self.stems = lru_cache(1 << 16)(lambda name: tuple(stems_of(self.names[name])))

    def answer(self, name: int) -> Answer:
        """A name that was never an answer has no clues of its own, and its kinds are guessed."""
        if name < len(self.index):
            return self.index.answer(name)
        guessed = zip(self._kinds[name].tolist(), self._shares[name].tolist(), strict=True)
        kinds = {kind: share for kind, share in guessed if share}
        return Answer(self.names[name], self.stems(name), 0, 0, (0,) * (len(PRIORS) + 1), kinds)

    def guessed_lifts(self, kinds: Sequence[int], names: Array) -> Array:
        """A row for each name: its lift for each kind, judged by its words and its neighbours."""
        return self._lifts(kinds, self._kinds[names], self._shares[names])

    def lifts(self, kinds: Sequence[int], names: Array) -> Array:
        """As `guessed_lifts`, but by how it has been asked for, if it has."""
        index = self.index
        answers = np.minimum(names, len(index) - 1)
        shares = index.answer_shares[answers]
        asked = (names == answers) & (shares[:, 0] > 0)
        known = self._lifts(kinds, index.answer_kinds[answers], shares)
        return np.where(asked[:, None], known, self.guessed_lifts(kinds, names))

    def _lifts(self, asked: Sequence[int], kinds: Array, shares: Array) -> Array:
        if not asked:
            return np.zeros((len(kinds), 1))
        lifts = (self.index.lifts[list(asked)][:, kinds] * shares).sum(axis=2).T
        return np.asarray(np.log(np.where(lifts > 0, lifts, 1)))


def _filled_in(stored: RaggedArray, stem_clues: RaggedArray, stem: Array) -> RaggedArray:
    """A name's list is stored, unless it is that of a stem, whose number plus one is in `stem`."""
    starts = np.concatenate([stored.starts[:-1], stem_clues.starts + len(stored.values)])
    both = RaggedArray(starts, np.concatenate([stored.values, stem_clues.values]))
    rows = np.where(stem > 0, len(stored) + stem.astype(np.int64) - 1, np.arange(len(stored)))
    return RaggedArray.sized(both.sizes(rows), both.take(rows)[1])
