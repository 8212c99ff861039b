"""A wider shortlist than the Lightweight player's, with the features for a second reranking.

What is asked for in one question is often a clue in another. So the names in the clues that are
most like the question are candidates too, even those that have never been an answer.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from podium.players.lightweight import candidates
from podium.players.lightweight.candidates import Candidates
from podium.players.lightweight.query import Query
from podium.players.lightweight.reranker import Ranked, Reranker
from podium.players.middleweight.mentions import Mentions
from podium.players.middleweight.ragged import Array
from podium.players.middleweight.search import VIEW, Search

_NEAR_CLUES = 200
_RETRIEVED = 14
_LIGHT_KEPT = 12
_UNRANKED = -6.0

_NAME = ("said", "key_said", "half_said", "said_earlier", "last_said", "length", "kin", "guessed")
_OWN = (
    *("light_odds", "light_chance", "new", "written", "purity", "retrieved"),
    *(f"{kind}_{which}" for kind in ("lift", "guessed_lift") for which in ("mean", "min", "last")),
    *_NAME,
    "cover",
    *(f"{view}_{name}" for view in ("own", "mention") for name in VIEW),
)
_TRAILED = (
    *("light_odds", "retrieved", "lift_mean", "cover"),
    *(f"{v}_{n}" for v in ("own", "mention") for n in ("best", "soft", "text", "likely_0")),
)
_TRAILED_AT = [_OWN.index(name) for name in _TRAILED]
FEATURES = (
    *_OWN,
    *(f"{name}_lead" for name in _TRAILED),
    *("light_best", "nearest", "terms_weight", "is_part", "stems", "kinds_asked"),
    *(f"first_{name}" for name in candidates.FEATURES),
)


class WideShortlist(NamedTuple):
    """A row's first feature is the Lightweight player's log odds, which the network corrects."""

    names: list[int]
    rows: Array
    light: Sequence[Ranked]


class Shortlister:
    def __init__(self, mentions: Mentions, reranker: Reranker) -> None:
        self._mentions, self._reranker = mentions, reranker
        self._search = Search(mentions)

    def shortlist(self, question: Candidates, guessed: Mapping[int, float]) -> WideShortlist:
        """`guessed` has the chance of each answer given to an earlier part of the bonus."""
        mentions, search, query = self._mentions, self._search, question.query
        answers = len(mentions.index)
        if not query.pool:
            return WideShortlist([], np.zeros((0, len(FEATURES)), np.float32), [])
        with search.of(query, guessed):
            clues, scores = search.nearest(_NEAR_CLUES)
            retrieved = self._retrieve(query, clues, scores)
            light = self._reranker.rank(question.shortlist([n for n in retrieved if n < answers]))
            kept = [each.answer for each in light[:_LIGHT_KEPT]]
            names = list(dict.fromkeys([*kept, *retrieved]))
            numbers = np.array(names)
            own, mention = search.own(numbers), search.mentioned(numbers)

        ranked = {each.answer: each for each in light}
        chances = np.array([ranked[name].chance if name in ranked else 0 for name in names])
        none = max(1 - sum(each.chance for each in light), 1e-9)
        lifts = (each(query.kinds, numbers) for each in (mentions.lifts, mentions.guessed_lifts))
        written = mentions.written[numbers]
        columns = [
            np.where(numbers < answers, np.log(chances / none + 1e-6), _UNRANKED),
            chances,
            numbers >= answers,
            written,
            written / (np.minimum(mentions.name_clues.sizes(numbers), 255) + 1),
            [retrieved.get(name, -20) for name in names],
            *(f for each in lifts for f in (each.mean(axis=1), each.min(axis=1), each[:, -1])),
            [self._name_features(name, query, light[:2], guessed) for name in names],
            (own.counts + mention.counts > 0) @ search.weights,
            own.features,
            mention.features,
        ]
        rows = np.column_stack(columns)
        shared = [light[0].chance, scores.max(initial=0), search.weights.sum()]
        shared += [question.part, len(query.tokens), len(query.kinds)]
        unranked = [-9.0] * len(candidates.FEATURES)
        first = [ranked[name].row if name in ranked else unranked for name in names]
        rows = np.hstack([rows, _leads(rows[:, _TRAILED_AT]), [shared] * len(names), first])
        return WideShortlist(names, rows.astype(np.float32), light)

    def _retrieve(self, query: Query, clues: Array, scores: Array) -> dict[int, float]:
        """The likeliest of these clues' answers and names, less any that the question has said."""
        mentions = self._mentions
        if not len(clues):
            return {}
        which, found = mentions.clue_names.take(clues)
        which = np.concatenate([which, np.arange(len(clues))])
        found = np.concatenate([found, mentions.index.clue_answer[clues]])
        names, place = np.unique(found, return_inverse=True)
        merit = np.log(np.bincount(place, np.exp((scores[which] - scores[0]) / 3.0)) + 1e-12)
        mentioned = mentions.name_clues.sizes(names)
        purity = (mentions.written[names] + 1.0) / (np.minimum(mentioned, 255) + 1)
        merit += 0.8 * mentions.lifts(query.kinds, names).mean(axis=1)
        merit += 0.4 * np.log(np.clip(purity, 0.1, 1)) - 0.25 * np.log(mentioned + 10)
        merit += 0.6 * (names < len(mentions.index))
        best: dict[int, float] = {}
        for at in np.argsort(-merit, kind="stable").tolist():
            if not query.stems.issuperset(mentions.key(name := int(names[at]))):
                best[name] = merit[at]
                if len(best) == _RETRIEVED:
                    break
        return best

    def _name_features(
        self, name: int, query: Query, leaders: Sequence[Ranked], guessed: Mapping[int, float]
    ) -> tuple[float, ...]:
        """The values of `_NAME`. `kin` is the chance of a leader whose name shares a word."""
        mentions = self._mentions
        stems, key = mentions.stems(name) or ("",), mentions.key(name) or ("",)
        kin = (each for each in leaders if each.answer != name)
        return (
            sum(stem in query.stems for stem in stems) / len(stems),
            sum(stem in query.stems for stem in key) / len(key),
            sum(stem[:5] in query.prefixes for stem in key) / len(key),
            sum(stem in query.context_stems for stem in key) / len(key),
            stems[-1] in query.stems,
            len(stems),
            sum(each.chance for each in kin if set(stems) & set(mentions.stems(each.answer))),
            guessed.get(name, 0.0),
        )


def _leads(columns: Array) -> Array:
    """How far each value is ahead of the best of the others."""
    ordered = np.sort(columns, axis=0)
    best, second = ordered[-1], ordered[max(len(ordered) - 2, 0)]
    return np.asarray(columns - np.where(columns == best, second, best))
