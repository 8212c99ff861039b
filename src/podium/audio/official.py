"""The organisers' own answer rule, which compares sets of words."""

import re

from podium.audio.benchmark import Item

_WORD = re.compile(r"\w+")


def officially_correct(prediction: str, item: Item) -> bool:
    """It has every word of the answer, and no word that only the other choices have."""
    said, answer = _words(prediction), _words(item.answer)
    if not said or not answer <= said:
        return False
    return (said - answer).isdisjoint(_words(" ".join(item.choices)))


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.lower()))
