"""A question as a query on the index. More of its text adds to the work that is already done."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .index import Index, Term
from .text import Sentence, kinds_asked, read_sentences

MAX_WORDS = 1_000
"""Of a longer text only the end is read, so that no input can make a call slow."""

_POOL = 56
PAIR_WEIGHT = 0.6
_CONTEXT_WEIGHT = 0.25
_RARE = 400
_RARE_IN_CONTEXT = 3_000
_NEAREST = 12
_NAME_STEMS = 4


class Token(NamedTuple):
    """A stem, and the sentence and word in which it stands."""

    stem: str
    sentence: int
    word: int
    capital: bool


class Keyword(NamedTuple):
    """A term of the question that the index knows. `first` is false when it is a repeat."""

    term: Term
    tokens: tuple[Token, ...]
    sentence: int
    pair: bool
    capital: bool
    first: bool


class Query:
    """`context` is what was read before a bonus part, and is about other answers."""

    def __init__(self, index: Index, context: str = "") -> None:
        self.index = index
        self.sentences: list[Sentence] = []
        self.tokens: list[Token] = []
        self.keywords: list[Keyword] = []
        self.kinds: list[int] = []
        self.stems: set[str] = set()
        self.prefixes: set[str] = set()
        self.named: dict[int, None] = {}
        """The answers that the question mentions, in order."""
        self.sentence_mass: dict[int, float] = {}
        self.retrieved = [0.0] * len(index)
        self.pool: list[int] = []
        """The answers with the best retrieval scores, best first."""
        self._risen: set[int] = set()
        self._floor = 0.0
        self._last_sentence: dict[tuple[str, ...], int] = {}
        self._clue_scores: dict[int, float] = {}
        self._nearest: dict[int, float] = {}

        earlier = list(_tokenise(_sentences(context)))
        self.context_stems = {token.stem for token in earlier}
        self.context_named = dict.fromkeys(
            answer for at in range(len(earlier)) for answer in self._names_ending(earlier, at)
        )
        terms = dict.fromkeys(
            tuple(token.stem for token in span)
            for at in range(len(earlier))
            for span in _spans(earlier, at)
        )
        self.context = [
            index.term(*stems)
            for stems in terms
            if min(map(index.frequency, stems)) <= _RARE_IN_CONTEXT
        ]
        for term in self.context:
            self._retrieve(term, _CONTEXT_WEIGHT)

    def extend(self, text: str) -> bool:
        """Read on to the end of `text`. False, with nothing read, if it is another question."""
        sentences = _sentences(text)
        tokens = list(_tokenise(sentences))
        known = len(self.tokens)
        if tokens[:known] != self.tokens:
            return False
        self.sentences, self.tokens = sentences, tokens
        self.kinds = [kind for each in sentences for kind in kinds_asked(each, self.index.kinds)]
        for at in range(known, len(tokens)):
            self._add_token(at)
        self._refill_pool()
        return True

    def nearest_texts(self) -> list[tuple[int, int, float]]:
        """The span of clues and the score of each text that has a clue most like a sentence."""
        starts, found = self.index.text_starts, []
        for clue, score in self._best_clues().items():
            text = bisect_right(starts, clue)
            found.append((starts[text - 1], starts[text], score))
        return found

    def _refill_pool(self) -> None:
        """Scores only rise, so the new pool is among the old one and the answers that rose."""
        contenders = list(self._risen.union(self.pool))
        scores = list(map(self.retrieved.__getitem__, contenders))
        floor = self._floor = sorted(scores)[-_POOL] if len(scores) >= _POOL else 0.0
        best = [(-s, answer) for s, answer in zip(scores, contenders, strict=True) if s >= floor]
        self.pool = [answer for _, answer in sorted(best)[:_POOL]]
        self._risen.clear()

    def _best_clues(self) -> dict[int, float]:
        latest = self._clue_scores
        best = dict(self._nearest)
        for clue in sorted(latest, key=latest.__getitem__, reverse=True)[:_NEAREST]:
            best[clue] = max(latest[clue], best.get(clue, 0))
        return {c: best[c] for c in sorted(best, key=best.__getitem__, reverse=True)[:_NEAREST]}

    def _add_token(self, at: int) -> None:
        token = self.tokens[at]
        if at and token.sentence != self.tokens[at - 1].sentence:
            self._nearest, self._clue_scores = self._best_clues(), {}
        self.stems.add(token.stem)
        self.prefixes.add(token.stem[:5])
        self.named.update(dict.fromkeys(self._names_ending(self.tokens, at)))
        for span in _spans(self.tokens, at):
            stems = tuple(each.stem for each in span)
            last = self._last_sentence.get(stems)
            self._last_sentence[stems] = token.sentence
            if last != token.sentence and (term := self.index.term(*stems)).clues:
                capital = all(each.capital for each in span)
                pair, first = len(span) > 1, last is None
                self._add_keyword(Keyword(term, span, token.sentence, pair, capital, first))

    def _add_keyword(self, keyword: Keyword) -> None:
        self.keywords.append(keyword)
        weight = PAIR_WEIGHT if keyword.pair else 1
        rarity = weight * keyword.term.rarity
        self.sentence_mass[keyword.sentence] = self.sentence_mass.get(keyword.sentence, 0) + rarity
        if keyword.first:
            self._retrieve(keyword.term, weight)
        if len(keyword.term.clues) <= _RARE:
            scores = self._clue_scores
            for clue in keyword.term.clues:
                scores[clue] = scores.get(clue, 0) + rarity

    def _retrieve(self, term: Term, weight: float) -> None:
        scores, floor, risen = self.retrieved, self._floor, self._risen
        for answer, impact in zip(term.champions, term.impacts, strict=True):
            scores[answer] = score = scores[answer] + weight * impact
            if score >= floor:
                risen.add(answer)

    def _names_ending(self, tokens: Sequence[Token], at: int) -> Iterator[int]:
        """The answer with the longest name that ends at this stem, if it is a proper noun."""
        for start in range(max(0, at + 1 - _NAME_STEMS), at + 1) if tokens[at].capital else ():
            key = " ".join([each.stem for each in tokens[start : at + 1]])
            if key in self.index.by_key:
                yield self.index.by_key[key]
                return


def _sentences(text: str) -> list[Sentence]:
    return read_sentences(" ".join(text.rsplit(None, MAX_WORDS)[-MAX_WORDS:]))


def _tokenise(sentences: Sequence[Sentence]) -> Iterator[Token]:
    for number, sentence in enumerate(sentences):
        for place, word in enumerate(sentence):
            for stem in word.stems:
                yield Token(stem, number, place, word.capital)


def _spans(tokens: Sequence[Token], at: int) -> Iterator[tuple[Token, ...]]:
    """The stem, and the pair that it ends."""
    yield (tokens[at],)
    if at and tokens[at - 1].sentence == tokens[at].sentence:
        yield tokens[at - 1], tokens[at]
