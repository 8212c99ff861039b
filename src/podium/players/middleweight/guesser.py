"""What the words alone say: the wide shortlist, reranked by the shipped network."""

from collections.abc import Sequence

import numpy as np

from podium.players.lightweight.candidates import Candidates
from podium.players.lightweight.reranker import Reranker
from podium.players.lightweight.trees import Tree
from podium.players.middleweight.fusion import Belief
from podium.players.middleweight.mentions import Mentions
from podium.players.middleweight.network import SHIPPED, Network
from podium.players.middleweight.recognition import Entity
from podium.players.middleweight.shortlist import Shortlister
from podium.players.middleweight.store import read_arrays


class Guesser:
    def __init__(self, mentions: Mentions, first_trees: Sequence[Tree]) -> None:
        self._mentions = mentions
        self._shortlister = Shortlister(mentions, Reranker(first_trees))
        self._network = Network(**read_arrays(SHIPPED))
        self._earlier: list[dict[int, float]] = []

    def beliefs(self, question: Candidates) -> list[Belief]:
        """The best first. Their chances leave room for "none of these"."""
        del self._earlier[max(question.part - 1, 0) :]
        guessed = {answer: chance for each in self._earlier for answer, chance in each.items()}
        names, rows, light = self._shortlister.shortlist(question, guessed)
        self._earlier.append({each.answer: each.chance for each in light[:1]})
        odds = np.exp(np.minimum(self._network.scores(rows), 30), dtype=np.float64)
        chances = odds / (1 + odds.sum())
        return [Belief(self._entity(names[at]), float(chances[at])) for at in np.argsort(-chances)]

    def _entity(self, name: int) -> Entity:
        answer = name if name < len(self._mentions.index) else -1
        return Entity(self._mentions.names[name], answer, "")
