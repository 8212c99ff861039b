"""A rubric as claims that a model can test, and the sentences of a chain that bear on each."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from podium.audio import Item

NEAREST = 3
_LONGEST_SENTENCE = 400

_AWARD = re.compile(
    r"^(?:award|assign|give|score|earn)\b.{0,30}?\b(?:if|when)\s+"
    r"(?:the (?:test[- ]taker|listener|participant|respondent|response|student|user)|they)\b",
    re.IGNORECASE,
)
_PRAISE = re.compile(r"\b(?:correctly|accurately|successfully)\s+", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[^\d\s][.!?])\s+|(?<=[.!?][\"'”’)])\s+|(?<=[。！？])|\n")
_MARKDOWN = re.compile(r"[*`|]+|^\s*(?:#+|[->]|\d+[.)])\s")
_TERM = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")
_STEM = 5


def claims(item: Item, count: int) -> list[str]:
    """What a chain should say: the scoring points, or else the rationale in `count` parts.

    A rationale with fewer sentences than that repeats them, so that each weighs about the same.
    """
    if item.rubric:
        return [_claim(criterion.scoring_point) for criterion in item.rubric]
    told = sentences(item.rationale) or [item.rationale]
    cuts = [part * len(told) // count for part in range(count + 1)]
    return [" ".join(told[cuts[i] : max(cuts[i + 1], cuts[i] + 1)]) for i in range(count)]


def sentences(text: str) -> list[str]:
    """The distinct sentences of a text, without Markdown. An endless one comes in pieces."""
    found = (" ".join(_MARKDOWN.sub(" ", part).split()) for part in _SENTENCE_END.split(text))
    pieces = (
        sentence[start : start + _LONGEST_SENTENCE]
        for sentence in found
        for start in range(0, len(sentence), _LONGEST_SENTENCE)
    )
    return list(dict.fromkeys(piece for piece in pieces if _TERM.search(piece)))


def nearest(claim: str, told: Sequence[str]) -> str:
    """The sentences that share the most with a claim, rare words first, in their own order."""
    terms = [_terms(sentence) for sentence in told]
    wanted = _terms(claim)
    spread = Counter(term for own in terms for term in own & wanted)

    def closeness(index: int) -> float:
        shared = math.fsum(math.log(1 + len(told) / spread[t]) for t in terms[index] & wanted)
        return shared / math.log(8 + len(terms[index]))

    best = sorted(range(len(told)), key=closeness, reverse=True)[:NEAREST]
    return " ".join(told[index] for index in sorted(best))


def _claim(scoring_point: str) -> str:
    """An entailment model tests statements, and "Award 1 point if…" is an order."""
    return _PRAISE.sub("", _AWARD.sub("The text", scoring_point))


def _terms(text: str) -> set[str]:
    return {term[:_STEM] for term in _TERM.findall(text.casefold())}
