"""A rubric as claims that a model can test, and a chain as the sentences to test them on."""

import re
import textwrap

from podium.audio import Item

_LONGEST_SENTENCE = 400

_AWARD = re.compile(
    r"^(?:the rater (?:should )?)?(?:award|assign|give|score|earn|grant)s?\b"
    r".{0,40}?\b(?:if|when|for)\b,?\s+",
    re.IGNORECASE,
)
_TEST_TAKER = re.compile(
    r"^(?:they|the (?:test[- ]?taker|rater|listener|participant|respondent|response"
    r"|reasoning(?: path)?|student|user|model|answer))"
    r"(?:['’]s (?:reasoning(?: path)?|response|explanation))?\s+",
    re.IGNORECASE,
)
_ADVERBS = re.compile(
    r"\b(?:correctly|accurately|successfully|explicitly|clearly)\s+", re.IGNORECASE
)
_SAYS_THAT = re.compile(r"^(?:(?!(?:the|an?) )[\w-]+,? ){1,4}?that\s+", re.IGNORECASE)
_NOTICES = re.compile(
    r"^(?:identif|recogni|detect|not[ei]|mention|acknowledg|observ|hear|perceiv|isolat|extract"
    r"|describ)\w*(?: (?:and|or) \w+s)? (?:the presence of )?",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(
    r"(?<=[^\d\s][.!?])\s+|(?<=[.!?][\"'”’)])\s+|(?<=\d\d[.!?])\s+(?=[A-Z])|(?<=[。！？])|\n"
)
_MARKDOWN = re.compile(r"[*`|]+|^\s*(?:#+|[->]|\d+[.)])\s")
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")


def points(item: Item, count: int) -> list[str]:
    """What a chain should do, as in "identifies a bark", or else the rationale in `count` parts.

    A rationale with fewer sentences than that repeats them, so that each weighs about the same.
    """
    if item.rubric:
        return [_point(criterion.scoring_point) for criterion in item.rubric]
    parts = sentences(item.rationale) or [item.rationale]
    cuts = [part * len(parts) // count for part in range(count + 1)]
    return [" ".join(parts[cuts[i] : max(cuts[i + 1], cuts[i] + 1)]) for i in range(count)]


def claims(item: Item, count: int) -> list[str]:
    """The points as statements, since that is what an entailment model tests."""
    wanted = points(item, count)
    return list(map(_claim, wanted)) if item.rubric else wanted


def sentences(text: str) -> list[str]:
    """The distinct sentences of a text, without Markdown. An endless one comes in pieces."""
    found = (" ".join(_MARKDOWN.sub(" ", part).split()) for part in _SENTENCE_END.split(text))
    pieces = (piece for sentence in found for piece in textwrap.wrap(sentence, _LONGEST_SENTENCE))
    return list(dict.fromkeys(filter(_LETTER_OR_DIGIT.search, pieces)))


def without_award_phrase(sentence: str) -> str:
    """A sentence without any "Award 1 point if…" before it, so that only its substance counts."""
    order = _AWARD.match(sentence)
    return _point(sentence) if order and "point" in order.group().lower() else sentence


def _point(scoring_point: str) -> str:
    bare = _ADVERBS.sub("", _TEST_TAKER.sub("", _AWARD.sub("", scoring_point.strip())))
    return bare or scoring_point


def _claim(point: str) -> str:
    if said := _SAYS_THAT.match(point):
        point = point[said.end() :]
    elif noticed := _NOTICES.match(point):
        point = f"There is {point[noticed.end() :]}"
    elif point.split(" ")[0].endswith("s"):
        point = f"The text {point}"
    return point[:1].upper() + point[1:]
