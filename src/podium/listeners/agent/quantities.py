"""Choices that are numbers. A small model can find a measurement, but not the choice nearest it."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from podium.listeners.agent.embeddings import Scores

# Not the 4 of `C4`, of `4/4` or of `4th`.
_NUMBER = r"(?<![\w#/.:])(\d+(?:\.\d+)?)(?![\d/:]|\.\d|st\b|nd\b|rd\b|th\b)"
_MEASUREMENT = re.compile(rf"{_NUMBER}((?: [^\W\d]+\b){{0,3}})")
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
_COUNTING = re.compile(r"\b(how many|number of|count)\b", re.I)
_MEASURES = tuple(
    re.compile(rf"\b({units})\b", re.I)
    for units in (r"seconds?|minutes?|(?<=\d )s", "hz|hertz", "db|decibels?", "bpm|(per|a) minute")
)
_LONGEST_CHOICE = 8
_EPSILON = 1e-3


class Range(NamedTuple):
    low: float
    high: float


class Measurement(NamedTuple):
    value: float
    phrase: str
    """The number and the words after it."""


def ranges(choices: Sequence[str]) -> list[Range] | None:
    """What each choice covers, if they are all quantities and differ as such."""
    found = [each for each in map(_range, choices) if each]
    # By its first letter, which `s`, `second` and `seconds` share, and `dogs` and `cats` do not.
    units = {unit for choice in choices for unit in _UNIT.findall(_in_digits(choice))}
    return found if len(set(found)) == len(choices) > 1 and len(units) <= 1 else None


def measurements(statement: str) -> list[Measurement]:
    found = _MEASUREMENT.findall(_in_digits(statement))
    return [Measurement(float(number), f"{number}{unit}") for number, unit in found]


def could_answer(phrase: str, asked: str) -> bool:
    """A count of things is never a time, a pitch, a level or a tempo, unless that is named."""
    own = [measure for measure in _MEASURES if measure.search(phrase)]
    return not (own and _COUNTING.search(asked)) or any(each.search(asked) for each in own)


def nearness(value: float, covered: Sequence[Range]) -> Scores:
    """Shares that add up to one, nearly all of it for the nearest range."""
    gaps = _gaps(value, covered)
    weights = np.where(gaps == gaps.min(), 1, 0.05 * (gaps.min() + _EPSILON) / (gaps + _EPSILON))
    shares: Scores = weights / weights.sum()
    return shares


def relative_distance(value: float, covered: Sequence[Range]) -> float:
    """How far it is from the nearest range: 0 inside it, and 1 when off by its own size or more."""
    return float(min(1, _gaps(value, covered).min() / max(value, 1)))


def _gaps(value: float, covered: Sequence[Range]) -> Scores:
    return np.array([max(low - value, value - high, 0) for low, high in covered])


def _range(choice: str) -> Range | None:
    text = _in_digits(choice)
    numbers = [float(number) for number in re.findall(_NUMBER, text)]
    if len(text.split()) > _LONGEST_CHOICE:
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


def _in_digits(text: str) -> str:
    from text_to_num import alpha2digit  # type: ignore[import-untyped]

    text = _PRONOUN.sub(r"\1", _THOUSANDS.sub("", text.casefold()))
    text = alpha2digit(_ADVERB.sub(lambda word: _ADVERBS[word[0]], text), "en", 0)
    return _SCALED.sub(_in_base_units, _REPEATED.sub(r"\1", text))


def _in_base_units(found: re.Match[str]) -> str:
    factor, unit = _SCALES[found[2]]
    return f"{float(found[1]) * factor:g} {unit}"
