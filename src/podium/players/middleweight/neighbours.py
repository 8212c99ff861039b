"""The names that stand in the clues most like a question.

What is asked for in one question is often a clue in another, so each of these is a candidate.
"""

from collections.abc import Iterator, Mapping
from math import log

import numpy as np

from podium.players.lightweight.query import PAIR_WEIGHT, Query
from podium.players.middleweight.mentions import Mentions
from podium.players.middleweight.ragged import Array

COMMON = 8_000
"""A term in more clues than this says too little about any one of them."""

_NEAR_CLUES, _OF_CONTEXT, _OF_NAMED = 200, 12, 5
_CONTEXT_WEIGHT = 0.35


def neighbours(mentions: Mentions, query: Query, guessed: Mapping[int, float]) -> dict[int, float]:
    """Each name with its merit, the best first."""
    clues, scores = _nearest_clues(mentions, query, guessed)
    which, found = mentions.clue_names.take(clues)
    which = np.concatenate([which, np.arange(len(clues))])
    found = np.concatenate([found, mentions.index.clue_answer[clues]])
    names, place = np.unique(found, return_inverse=True)
    merit = np.log(np.bincount(place, np.exp((scores[which] - scores[:1]) / 3.0)) + 1e-12)
    mentioned = mentions.name_clues.sizes(names)
    purity = (mentions.written[names] + 1.0) / (np.minimum(mentioned, 255) + 1)
    merit += 0.8 * mentions.lifts(query.kinds, names).mean(axis=1)
    merit += 0.4 * np.log(np.clip(purity, 0.1, 1)) - 0.25 * np.log(mentioned + 10)
    merit += 0.6 * (names < len(mentions.index))
    order = np.argsort(-merit, kind="stable")
    return dict(zip(names[order].tolist(), merit[order].tolist(), strict=True))


def _nearest_clues(
    mentions: Mentions, query: Query, guessed: Mapping[int, float]
) -> tuple[Array, Array]:
    """The best clues and their scores, to which the rest of a clue's text adds a little."""
    clue_text, listed = mentions.index.clue_text, [np.zeros(0, np.intp)]
    by_clue, by_text = (np.zeros(size, np.float32) for size in (len(clue_text), clue_text[-1] + 1))
    for weight, clues in _terms(mentions, query, guessed):
        listed.append(clues := clues.astype(np.intp))
        by_clue[clues] += weight
        by_text[clue_text[clues]] += weight
    # A clue is listed once for each of its terms.
    if len(clues := np.concatenate(listed)) > (enough := 8 * _NEAR_CLUES):
        clues = clues[np.argpartition(by_clue[clues], -enough)[-enough:]]
    clues = np.unique(clues)
    scores = 0.7 * by_clue[clues] + 0.3 * by_text[clue_text[clues]]
    best = np.argsort(-scores, kind="stable")[:_NEAR_CLUES]
    return clues[best], scores[best]


def _terms(
    mentions: Mentions, query: Query, guessed: Mapping[int, float]
) -> Iterator[tuple[float, Array]]:
    """An answer's clues never say its name, so a name said or guessed is a term of them."""
    for each in query.keywords:
        if each.first and len(each.term.clues) <= COMMON:
            yield each.term.rarity * (PAIR_WEIGHT if each.pair else 1), np.asarray(each.term.clues)
    context = (term for term in query.context if len(term.clues) > 2)
    for term in sorted(context, key=lambda term: len(term.clues))[:_OF_CONTEXT]:
        yield term.rarity * _CONTEXT_WEIGHT, np.asarray(term.clues)

    def anchor(answer: int, weight: float, also: Array) -> tuple[float, Array]:
        clues = np.union1d(np.arange(*mentions.index.answer_starts[answer : answer + 2]), also)
        return 0.8 * weight * log(len(mentions.index.owners) / (len(clues) + 50) + 1), clues

    named = dict.fromkeys(query.context_named, 2 * _CONTEXT_WEIGHT) | dict.fromkeys(query.named, 1)
    anchors = (anchor(answer, weight, np.zeros(0, int)) for answer, weight in named.items())
    yield from sorted(anchors, key=lambda term: -term[0])[:_OF_NAMED]
    yield from (anchor(each, chance, mentions.name_clues[each]) for each, chance in guessed.items())
