"""The shortlist for a question, with the row of features by which each candidate is reranked."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from .evidence import CLUES, PROFILE, Evidence
from .index import PRIORS, Answer, Index, count_between
from .query import Query

SHORTLIST = 20

_OWN = (
    *("first_pass", "retrieval"),
    *("kind_lift", "worst_kind_lift", "last_kind_lift", "kind_share"),
    *("mentioned", "half_mentioned", "mentioned_earlier", "key_length", "key_frequency"),
    *("in_near_texts", "in_nearest_text", "in_named", "in_named_earlier", "in_leaders"),
    *("clues", *PRIORS, "kind_count"),
    *PROFILE,
    *CLUES,
)
_COMPARED = (
    *("retrieval", "words", "pairs", "focused", "capitals", "late", "likelihood"),
    *("votes", "pair_votes", "coverage", "latest_words", "context"),
    *("clue_sum", "clue_norm", "best_clue", "latest_clue", "support", "in_near_texts"),
)
_TRAILED = ("first_pass", "kind_lift", "clue_norm", "likelihood")
FEATURES = (
    *_OWN,
    *(f"{name}_of_best" for name in _COMPARED),
    *(f"{name}_lead" for name in _TRAILED),
    *("part", "stems", "mass", "kinds"),
)
_COMPARED_AT, _TRAILED_AT = ([_OWN.index(name) for name in each] for each in (_COMPARED, _TRAILED))
_ANCHORS = 4


class Shortlist(NamedTuple):
    """A row's first feature is the first pass's score, which the trees go on to correct."""

    answers: list[int]
    rows: list[list[float]]


class Candidates:
    """The candidates for one question. `part` is 0 for a tossup, or else the part's place."""

    def __init__(self, index: Index, part: int = 0, context: str = "") -> None:
        self.query = Query(index, context)
        self._index, self.part = index, part
        self._evidence: dict[int, Evidence] = {}
        self._lifts: dict[tuple[int, int], float] = {}

    def shortlist(self, also: Mapping[int, Answer] | None = None) -> Shortlist:
        """`also` are answers to add to it, by number. They need not be the index's."""
        query, index = self.query, self._index
        if not query.pool:
            return Shortlist([], [])
        known = {number: index.answer(number) for number in query.pool} | dict(also or {})
        first_pass = {number: self._first_pass(number, each) for number, each in known.items()}
        answers = sorted(query.pool, key=first_pass.__getitem__, reverse=True)[:SHORTLIST]
        answers += [number for number in also or () if number not in answers]
        near = query.nearest_texts()
        anchors = [
            [index.answer(number) for number in group[-_ANCHORS:]]
            for group in (list(query.named), list(query.context_named), query.pool[:3])
        ]
        rows = []
        for number in answers:
            answer = known[number]
            if number not in self._evidence:
                self._evidence[number] = Evidence(query, range(answer.start, answer.end))
            rows.append(
                [
                    *first_pass[number],
                    *self._name_features(answer),
                    *self._links(answer, near, anchors),
                    answer.end - answer.start,
                    *answer.priors,
                    *self._evidence[number].measure(query),
                ]
            )
        _compare(rows)
        mass = sum(query.sentence_mass.values())
        shared = [self.part, len(query.tokens), mass, len(query.kinds)]
        return Shortlist(answers, [row + shared for row in rows])

    def _first_pass(self, number: int, answer: Answer) -> tuple[float, ...]:
        """A cheap score that picks the shortlist, and the features that go into it."""
        query = self.query
        lifts = [self._lift(kind, number, answer) for kind in query.kinds] or [0.0]
        kind_lift = sum(lifts) / len(lifts)
        shares = [answer.kinds.get(kind, 0.0) for kind in query.kinds] or [0.0]
        mentioned = _share(answer.key, query.stems)
        retrieval = query.retrieved[number] if number < len(query.retrieved) else 0.0
        score = (
            7 * (retrieval / query.retrieved[query.pool[0]] - 1.25)
            + 0.9 * kind_lift
            - 3 * (mentioned == 1 or _share(answer.key, query.context_stems) == 1)
        )
        return score, retrieval, kind_lift, min(lifts), lifts[-1], max(shares), mentioned

    def _lift(self, kind: int, number: int, answer: Answer) -> float:
        if (lift := self._lifts.get((kind, number))) is None:
            lift = self._lifts[kind, number] = self._index.lift(kind, answer)
        return lift

    def _name_features(self, answer: Answer) -> tuple[float, ...]:
        """A question avoids its answer's words, and words that begin as they do."""
        return (
            _share([stem[:5] for stem in answer.key], self.query.prefixes),
            _share(answer.key, self.query.context_stems),
            len(answer.key),
        )

    def _links(
        self,
        answer: Answer,
        near: Sequence[tuple[int, int, float]],
        anchors: Sequence[Sequence[Answer]],
    ) -> list[float]:
        """How often texts about other answers that this question touches mention this one.

        A question on a novel names its author, which is evidence when the author is asked for.
        """
        rarest = min(answer.key, key=self._index.frequency, default="")
        mentions = self._index.postings(rarest).clues
        scores = [
            score
            for start, end, score in near
            if not answer.start <= start < answer.end and count_between(mentions, start, end)
        ]
        links = [len(mentions), sum(scores), max(scores, default=0.0)]
        for group in anchors:
            shares = [
                count_between(mentions, other.start, other.end) / (other.end - other.start + 3)
                for other in group
                if other.start != answer.start
            ]
            links.append(max(shares, default=0.0))
        return links


def _share(stems: Sequence[str], among: set[str]) -> float:
    return sum(map(among.__contains__, stems)) / (len(stems) or 1)


def _compare(rows: list[list[float]]) -> None:
    """Add how each candidate stands against the others, which a tree cannot see for itself."""
    columns = list(zip(*rows, strict=True))
    added = []
    for at in _COMPARED_AT:
        best = max(columns[at]) or 1
        added.append([value / best for value in columns[at]])
    for at in _TRAILED_AT:
        *_, second, best = sorted((min(columns[at]), *columns[at]))
        added.append([value - (second if value == best else best) for value in columns[at]])
    for row, more in zip(rows, zip(*added, strict=True), strict=True):
        row += more
