"""Choices that are numbers. A small model can find a measurement, but not the choice nearest it."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from podium.listeners.agent.embeddings import Scores, similarity
from podium.listeners.agent.keywords import words
from podium.listeners.agent.reasoner import Question
from podium.listeners.agent.relevance import CLEAR, RELATED, Finding
from podium.listeners.evidence import Evidence, Quantity, Speech

# Not the 4 of `C4`, of `4/4` or of `4th`.
_NUMBER = r"(?<![\w#/.:])(\d+(?:\.\d+)?)(?![\d/:]|\.\d|st\b|nd\b|rd\b|th\b)"
_MEASUREMENT = re.compile(rf"{_NUMBER} ?([^\W\d]*)")
_QUOTED = re.compile(r"(?<!\w)[\"'“‘](.+?)[\"'”’](?!\w)")
_REPEATED = re.compile(r"\b(\d+) \(\1\)")
_SCALED = re.compile(rf"{_NUMBER} ?(khz|minute)s?\b")
_SCALES = {"khz": (1_000, "hz"), "minute": (60, "seconds")}
_UNIT = re.compile(r"\d ?(?!(?:or|to|and)\b)([^\W\d])[^\W\d]*(?=\D*$)")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_ADVERBS = {"once": "1 time", "twice": "2 times", "thrice": "3 times", "none": "0", "never": "0"}
_ADVERB = re.compile(rf"\b({'|'.join(_ADVERBS)})\b")
_PRONOUN = re.compile(r"\b(the \w+|this|that|which|no) one\b")
_RANGE = re.compile(r"\d\s*\w{0,7}\s*(-|–|~|to|and|or)\s*\d")
_ABOVE = re.compile(r"\b((more|greater|faster|higher|longer) than|over|above)\b|>")
_BELOW = re.compile(r"\b((less|fewer|slower|lower|shorter) than|under|below)\b|<")
_AT_LEAST = re.compile(r"\b(at least|or more|(or|and) (above|over))\b|\+")
_AT_MOST = re.compile(r"\b(at most|up to|or (less|fewer)|(or|and) (below|under))\b")
# In "Part 2" or "Number one", the number is a name.
_NAME = re.compile(r"(?!about|around|over|under|above|below|just|\w+ly )[a-z]{3,} \d\.?")
_COUNTED = re.compile(r"\b(?:how many|number of) (\w+)")
_UNITS = {"bpm": "beats", "hertz": "hz", "decibels": "db", "minutes": "seconds"}
_NAMES_A_MEASURE = 0.33
_LONGEST_CHOICE = 8
_EPSILON = 1e-3


class Range(NamedTuple):
    low: float
    high: float


def ranges(choices: Sequence[str]) -> list[Range] | None:
    """What each choice covers, if they are all quantities and differ as such."""
    found = [each for each in map(_range, choices) if each]
    # By its first letter, which `s`, `second` and `seconds` share, and `dogs` and `cats` do not.
    units = {unit for choice in choices for unit in _UNIT.findall(in_digits(choice))}
    return found if len(set(found)) == len(choices) > 1 and len(units) <= 1 else None


def offered(
    question: Question, covered: Sequence[Range], findings: Sequence[Finding]
) -> list[tuple[Quantity, Evidence]]:
    """The measurements that could be asked for, the nearest in meaning first."""
    asked = [question.text, f"{question.text} {question.choices[0]}"]
    counted = {_UNITS.get(word, word) for word in _COUNTED.findall(question.text.casefold())}
    scored = []
    for quantity, found in (each for finding in findings for each in _quantities(finding)):
        # A number of beeps is no number of seconds, whatever the reader thinks.
        if counted and found.value and quantity.unit and not counted & words(quantity.unit):
            continue
        score = similarity(asked, [f"{quantity.subject} {quantity.unit}"]).max()
        # A number far from every choice is the answer to some other question.
        near = _gaps(quantity.amount, covered).min() <= max(2, 0.75 * quantity.amount)
        if near and score >= (_NAMES_A_MEASURE if quantity.unit else RELATED):
            scored.append((score, quantity, found))
    scored.sort(key=lambda each: -each[0])
    repeats = _repeats(question.text, [finding.evidence for finding in findings])
    return repeats + [(quantity, found) for _, quantity, found in scored]


def _quantities(finding: Finding) -> Iterator[tuple[Quantity, Evidence]]:
    if isinstance((found := finding.evidence).value, Quantity):
        yield found.value, found
    elif found.value is None and finding.relevance >= CLEAR and not finding.costly:
        # A tool may give only a sentence, with its numbers in it.
        for number, unit in _MEASUREMENT.findall(in_digits(found.statement)):
            yield Quantity(f"{found.statement} So it", float(number), unit), found


def _repeats(question: str, heard: Sequence[Evidence]) -> list[tuple[Quantity, Evidence]]:
    """How often each phrase that the question quotes was said, if it was."""
    lines = {found: found.value.text for found in heard if isinstance(found.value, Speech)}
    counted = []
    for phrase in _QUOTED.findall(question):
        said = re.compile(rf"(?<!\w){re.escape(phrase.strip('.,!? '))}(?!\w)", re.I)
        if places := [found for found, text in lines.items() for _ in said.findall(text)]:
            subject = f'the number of times that "{phrase}" is said'
            counted.append((Quantity(subject, len(places)), places[0]))
    return counted


def nearness(value: float, covered: Sequence[Range]) -> Scores:
    """Shares that add up to one, nearly all of it for the nearest range."""
    gaps = _gaps(value, covered)
    weights = np.where(gaps == gaps.min(), 1, 0.05 * (gaps.min() + _EPSILON) / (gaps + _EPSILON))
    shares: Scores = weights / weights.sum()
    return shares


def _gaps(value: float, covered: Sequence[Range]) -> Scores:
    return np.array([max(low - value, value - high, 0) for low, high in covered])


def _range(choice: str) -> Range | None:
    text = in_digits(choice)
    numbers = [float(number) for number in re.findall(_NUMBER, text)]
    if len(text.split()) > _LONGEST_CHOICE or _NAME.fullmatch(text):
        return None
    if len(numbers) == 2 and _RANGE.search(text):
        return Range(*sorted(numbers))
    if len(numbers) != 1:
        return None
    (number,) = numbers
    for pattern, covered in (
        (_AT_LEAST, Range(number, math.inf)),
        (_AT_MOST, Range(-math.inf, number)),
        (_ABOVE, Range(number + _EPSILON, math.inf)),
        (_BELOW, Range(-math.inf, number - _EPSILON)),
    ):
        if pattern.search(text):
            return covered
    return Range(number, number)


def in_digits(text: str) -> str:
    from text_to_num import alpha2digit  # type: ignore[import-untyped]

    text = _PRONOUN.sub(r"\1", _THOUSANDS.sub("", text.casefold()))
    text = alpha2digit(_ADVERB.sub(lambda word: _ADVERBS[word[0]], text), "en", 0)
    return _SCALED.sub(_in_base_units, _REPEATED.sub(r"\1", text))


def _in_base_units(found: re.Match[str]) -> str:
    factor, unit = _SCALES[found[2]]
    return f"{float(found[1]) * factor:g} {unit}"
