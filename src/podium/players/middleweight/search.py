"""One question's rarest terms, scored against every clue and every text at once."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from math import log
from typing import NamedTuple

import numpy as np

from podium.players.lightweight.query import PAIR_WEIGHT, Query
from podium.players.middleweight.mentions import Mentions
from podium.players.middleweight.ragged import Array, spans

WORD, PAIR, CONTEXT, NAMED, GUESSED = ROLES = range(5)
"""A term is of the question or of what came before, or is an answer named or guessed earlier."""

_BITS = 64
_OF_CONTEXT, _OF_NAMED = 12, 5
_COMMON = 8_000
_CONTEXT_WEIGHT = 0.35
_SOFTNESS = 2.5

VIEW = (
    *("size", "best", "second", "soft", "text", "text_soft"),
    *(f"{measure}_{role}" for measure in ("cover", "likely", "votes") for role in ROLES),
    *("best_vote", "repeated"),
)


class _Term(NamedTuple):
    weight: float
    role: int
    clues: Array


class View(NamedTuple):
    """For each candidate, the values of `VIEW` and how many of its clues hold each term."""

    features: Array
    counts: Array


class Search:
    """Its scratch arrays hold one question's scores, within `of`."""

    def __init__(self, mentions: Mentions) -> None:
        self._mentions, self._index = mentions, mentions.index
        self._scores = np.zeros(len(self._index.owners), np.float32)
        self._bits = np.zeros(len(self._scores), np.uint64)
        self._text_scores = np.zeros(len(self._index.text_answer), np.float32)
        self._touched = self.weights = self.roles = self._sizes = np.zeros(0, np.int64)

    @contextmanager
    def of(self, query: Query, guessed: Mapping[int, float]) -> Iterator[None]:
        terms = self._terms(query, guessed)
        self.weights = np.array([term.weight for term in terms], np.float32)
        self.roles = np.array([term.role for term in terms], np.int64)
        self._sizes = np.array([len(term.clues) for term in terms], np.float32)
        self._touched = np.concatenate([np.zeros(0, np.intp), *(term.clues for term in terms)])
        try:
            for bit, (weight, _, clues) in enumerate(terms):
                self._scores[clues] += weight
                self._bits[clues] |= np.uint64(1 << bit)
                self._text_scores[self._index.clue_text[clues]] += weight
            yield
        finally:
            self._scores[self._touched] = self._bits[self._touched] = 0
            self._text_scores.fill(0)

    def nearest(self, count: int) -> tuple[Array, Array]:
        """The best clues and their scores, to which the rest of a clue's text adds a little."""
        clues, scores = self._touched, self._scores[self._touched]
        # A clue is listed once for each of its terms.
        if len(clues) > (enough := 8 * count):
            clues = clues[np.argpartition(scores, -enough)[-enough:]]
        clues = np.unique(clues)
        scores = 0.7 * self._scores[clues] + 0.3 * self._text_scores[self._index.clue_text[clues]]
        best = np.argsort(-scores, kind="stable")[:count]
        return clues[best], scores[best]

    def own(self, names: Array) -> View:
        """By the clues of which each is the answer."""
        starts = self._index.answer_starts
        first, after = (starts[np.minimum(names + step, len(starts) - 1)] for step in (0, 1))
        return self._view(len(names), *spans(first, after - first))

    def mentioned(self, names: Array) -> View:
        """By the clues of other answers that mention each."""
        which, clues = self._mentions.name_clues.take(names)
        other = self._index.clue_answer[clues] != names[which]
        return self._view(len(names), which[other], clues[other])

    def _view(self, names: int, which: Array, clues: Array) -> View:
        size = np.bincount(which, minlength=names)
        texts = self._text_scores[self._index.clue_text[clues]]
        hit = np.flatnonzero(texts)
        text = np.zeros(names, np.float32)
        np.maximum.at(text, which[hit], texts[hit])
        text_soft = _soft_maximum(which[hit], texts[hit], names)

        hit = hit[self._scores[clues[hit]] > 0]
        which, clues = which[hit], clues[hit]
        scores = self._scores[clues]
        best, second = np.zeros((2, names), np.float32)
        np.maximum.at(best, which, scores)
        np.maximum.at(second, which, scores * (scores < best[which]))
        bits = np.unpackbits(self._bits[clues].astype("<u8").view(np.uint8), bitorder="little")
        places = np.flatnonzero(bits.view(bool))
        cells = which[places // _BITS] * _BITS + places % _BITS
        counts = np.bincount(cells, minlength=names * _BITS).reshape(names, _BITS)
        counts = counts[:, : len(self.weights)]

        votes = counts / (self._sizes + 2)
        likely = np.log1p(0.1 * votes * (len(self._scores) / (size + 30))[:, None])
        by_role = self.roles[:, None] == np.array(ROLES)
        columns: list[Array] = [
            *(size, best, second, _soft_maximum(which, scores, names), text, text_soft),
            *(each @ by_role for each in ((counts > 0) * self.weights, likely, votes)),
            votes[:, self.roles <= PAIR].max(axis=1, initial=0),
            (counts > 1) @ self.weights,
        ]
        return View(np.column_stack(columns), counts)

    def _terms(self, query: Query, guessed: Mapping[int, float]) -> list[_Term]:
        named = dict.fromkeys(query.context_named, _CONTEXT_WEIGHT * 2)
        named |= dict.fromkeys(query.named, 1.0)
        anchors = sorted(
            (self._anchor(answer, weight, NAMED) for answer, weight in named.items()),
            key=lambda term: -term.weight,
        )[:_OF_NAMED]
        anchors += [self._anchor(answer, chance, GUESSED) for answer, chance in guessed.items()]
        context = sorted(query.context, key=lambda term: len(term.clues))
        anchors += [
            _Term(term.rarity * _CONTEXT_WEIGHT, CONTEXT, np.asarray(term.clues, np.intp))
            for term in [term for term in context if len(term.clues) > 2][:_OF_CONTEXT]
        ]
        rare = [each for each in query.keywords if each.first and len(each.term.clues) <= _COMMON]
        weighted = [(each.term.rarity * (PAIR_WEIGHT if each.pair else 1), each) for each in rare]
        weighted.sort(key=lambda pair: -pair[0])
        return anchors + [
            _Term(weight, PAIR if keyword.pair else WORD, np.asarray(keyword.term.clues, np.intp))
            for weight, keyword in weighted[: _BITS - len(anchors)]
        ]

    def _anchor(self, answer: int, weight: float, role: int) -> _Term:
        """An answer's clues never say its name, so its name is taken as a term of them."""
        clues = np.arange(*self._index.answer_starts[answer : answer + 2])
        if role == GUESSED:
            clues = np.union1d(clues, self._mentions.name_clues[answer])
        return _Term(0.8 * weight * log(len(self._scores) / (len(clues) + 50) + 1), role, clues)


def _soft_maximum(which: Array, scores: Array, names: int) -> Array:
    powers = np.exp(scores.astype(np.float64) / _SOFTNESS)
    return np.asarray(_SOFTNESS * np.log1p(np.bincount(which, powers, names)))
