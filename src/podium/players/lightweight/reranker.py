"""From a shortlist to each candidate's chance of being right."""

from collections.abc import Sequence
from itertools import pairwise
from math import exp, log1p
from typing import NamedTuple

from .candidates import FEATURES, Shortlist
from .trees import Tree, compile_trees

_STAGES = ((0, 99.0), (25, 5.5), (80, 4.5))
"""From this tree on, only candidates within this distance of the best score are worked on."""
_RETRIEVAL = FEATURES.index("retrieval")


class Ranked(NamedTuple):
    answer: int
    chance: float
    row: Sequence[float]


class Reranker:
    def __init__(self, trees: Sequence[Tree], features: int = len(FEATURES)) -> None:
        self._trained = bool(trees)
        spans = pairwise([*(start for start, _ in _STAGES), len(trees)])
        self._stages = [
            (compile_trees(trees[start:end], features), reach)
            for (start, end), (_, reach) in zip(spans, _STAGES, strict=True)
        ]

    def rank(self, shortlist: Shortlist) -> list[Ranked]:
        """Best first. The chances leave room for "none of these"."""
        answers, rows = shortlist
        if not answers:
            return []
        # With no trees to say how much evidence is enough, more of it is simply better.
        scores = [r[0] if self._trained else r[0] + 2.5 * log1p(r[_RETRIEVAL]) - 5 for r in rows]
        for stage, reach in self._stages:
            bar = max(scores) - reach
            scores = [s + stage(r) if s >= bar else s for s, r in zip(scores, rows, strict=True)]
        odds = [exp(min(score, 30)) for score in scores]
        total = 1 + sum(odds)
        ranked = map(Ranked, answers, [each / total for each in odds], rows)
        return sorted(ranked, key=lambda each: -each.chance)
