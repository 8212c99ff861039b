"""What the player knows: answers, their clues, and the stems in each clue.

A clue is one sentence of a training text, kept as an unordered set of stems. Clues are numbered
answer by answer, so one posting list gives both an answer's profile and its single clues.
"""

from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, chain, repeat
from math import exp, log, log1p
from operator import mul
from typing import NamedTuple

from .postings import PostingFile, Postings, followed_by, tag_of
from .store import Store

PRIORS = ("tossups", "parts", "recent", "college", "age", "articles")
KINDS_AN_ANSWER = 6
LIFT_STEPS = 4
"""A kind's lift is stored as its logarithm, in this many steps to the unit."""

_CHAMPIONS = 200
_COMMON_IN_A_PAIR = 7_000
"""A pair of two commoner stems says little, and takes the longest to find."""
_SMALL_INDEX = 10_000
_CACHED = 1 << 14
_LIFTS = [exp((step - 128) / LIFT_STEPS) for step in range(256)]


class Term(NamedTuple):
    """A stem or a pair of stems. `champions` are the answers for which it says the most."""

    clues: Sequence[int]
    idf: float
    rarity: float
    """As `idf`, but among clues and not among answers."""
    focus: float
    """How far it keeps to a few answers, as a name does and a verb does not."""
    champions: Sequence[int]
    impacts: Sequence[float]
    """For each champion, idf times the log of how much likelier the term is in its clues."""


class Answer(NamedTuple):
    name: str
    key: tuple[str, ...]
    """The stems that a player must say."""
    start: int
    end: int
    priors: tuple[int, ...]
    kinds: dict[int, float]
    """The shares of the kinds by which questions have asked for it."""


class Index:
    def __init__(self, store: Store) -> None:
        self._stems = {stem: number for number, stem in enumerate(store.strings("stems"))}
        self._counts = store.numbers("stem_clues")
        blocks = store.numbers("block_stems"), store.numbers("block_bytes")
        self._file = PostingFile(store.postings, self._counts, *blocks)

        self._names, self._keys = store.strings("names"), store.strings("keys")
        clue_counts = store.numbers("answer_clues")
        self._starts = array("I", accumulate(clue_counts, initial=0))
        self.owners = array("I", chain.from_iterable(map(repeat, range(len(self)), clue_counts)))
        self.text_starts = array("I", accumulate(store.raw("text_clues"), initial=0))
        self.clue_lengths, self.clue_sources = store.raw("clue_lengths"), store.raw("clue_sources")
        self._priors = store.raw("priors")
        # An answer with many clues holds most words by chance, so each counts for less.
        whole = max(len(self.owners), _SMALL_INDEX) / 1_000
        self._reach = array("f", [whole * (100 / (count + 30)) ** 0.6 for count in clue_counts])
        by_clues = sorted(range(len(self)), key=clue_counts.__getitem__)
        self.by_key = {self._keys[answer]: answer for answer in by_clues}

        self.kinds = {kind: number for number, kind in enumerate(store.strings("kinds"))}
        self._lifts = store.raw("kind_lifts")
        self._answer_kinds = store.numbers("answer_kinds", "H")
        self._kind_counts = store.raw("answer_kind_counts")

        self.postings = lru_cache(_CACHED)(self._postings)
        self.term = lru_cache(2 * _CACHED)(self._term)
        self.answer = lru_cache(_CACHED)(self._answer)

    def __len__(self) -> int:
        return len(self._names)

    def frequency(self, stem: str) -> int:
        return self._counts[self._stems[stem]] if stem in self._stems else 0

    def lift(self, kind: int, answer: Answer) -> float:
        """The log of how much likelier this answer is than others to be asked for as this kind."""
        row, lifts = kind * len(self.kinds), self._lifts
        shares = answer.kinds.items()
        return log(sum([share * _LIFTS[lifts[row + known]] for known, share in shares]) or 1)

    def _postings(self, stem: str) -> Postings:
        return self._file.read(self._stems[stem]) if stem in self._stems else Postings((), b"")

    def _term(self, stem: str, follower: str = "") -> Term:
        clues: Sequence[int] = ()
        if not follower:
            clues = self.postings(stem).clues
        elif 0 < min(self.frequency(stem), self.frequency(follower)) <= _COMMON_IN_A_PAIR:
            clues = followed_by(self.postings(stem), self.postings(follower), tag_of(follower))
        counts, reach = Counter(map(self.owners.__getitem__, clues)), self._reach
        champions = list(counts)
        lifts = list(map(mul, counts.values(), map(reach.__getitem__, champions)))
        if len(champions) > _CHAMPIONS:
            best = sorted(range(len(lifts)), key=lifts.__getitem__)[-_CHAMPIONS:]
            champions, lifts = [champions[at] for at in best], [lifts[at] for at in best]
        idf = log(1 + (len(self) - len(counts) + 0.5) / (len(counts) + 0.5))
        chance = len(clues) + 2
        return Term(
            clues,
            idf,
            rarity=log((len(self.owners) + 1) / (len(clues) + 0.5)),
            focus=(len(clues) - len(counts) + 0.5) / (len(clues) + 1),
            champions=array("I", champions),
            impacts=array("f", [idf * log1p(lift / chance) for lift in lifts]),
        )

    def _answer(self, number: int) -> Answer:
        # These tables are stored column by column, which deflates better.
        column = slice(number, None, len(self))
        counts = self._kind_counts[column]
        total = sum(counts)
        kinds = zip(self._answer_kinds[column], counts, strict=True)
        return Answer(
            name=self._names[number],
            key=tuple(self._keys[number].split()),
            start=self._starts[number],
            end=self._starts[number + 1],
            priors=(*self._priors[column], total),
            kinds={kind: count / total for kind, count in kinds if count},
        )


def count_between(clues: Sequence[int], start: int, end: int) -> int:
    first = bisect_left(clues, start)
    if first == len(clues) or clues[first] >= end:
        return 0
    return bisect_left(clues, end, first) - first
