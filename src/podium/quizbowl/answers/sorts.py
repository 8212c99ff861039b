"""What sort of thing some words name. Two of a sort are two candidates."""

from collections.abc import Sequence
from enum import Enum, auto

from podium.quizbowl.answers.english import (
    ADJECTIVES,
    BROAD_NOUNS,
    COLOURS,
    GIVEN_NAMES,
    KINDS,
    TITLES,
    VERBS,
)
from podium.quizbowl.answers.places import (
    CITIES,
    CONTINENTS,
    COUNTRIES,
    STATES,
    is_nationality,
    spelling,
)
from podium.quizbowl.answers.question import is_person_noun
from podium.quizbowl.answers.words import Word, content

_ADJECTIVE_ENDINGS = (
    *("al", "ar", "ic", "ed", "an", "ive", "ous", "ish", "ese", "ary", "ory", "ble"),
    *("ful", "less", "ly"),
)


class Sort(Enum):
    CITY = auto()
    STATE = auto()
    COUNTRY = auto()
    CONTINENT = auto()
    NATIONALITY = auto()
    COLOUR = auto()
    YEAR = auto()
    NUMBER = auto()
    PERSON = auto()


PLACES = (Sort.CITY, Sort.STATE, Sort.COUNTRY, Sort.CONTINENT)
"""From the smallest to the largest."""

_TABLES = {
    Sort.CITY: CITIES,
    Sort.STATE: STATES,
    Sort.COUNTRY: COUNTRIES,
    Sort.CONTINENT: CONTINENTS,
    Sort.COLOUR: COLOURS,
}


def sort_of(words: Sequence[Word]) -> Sort | None:
    words = content(words)
    if not words:
        return None
    if all(word.number for word in words):
        return Sort.YEAR if is_year(words[0]) else Sort.NUMBER
    text = spelling(words)
    for sort, names in _TABLES.items():
        if text in names:
            return sort
    if len(words) == 1:
        return Sort.NATIONALITY if is_nationality(text) else None
    return Sort.PERSON if words[0].text in GIVEN_NAMES and len(words) <= 3 else None


def is_class_noun(word: Word) -> bool:
    """A noun that says what something is, and names nothing: `poet`, `river`, `concept`."""
    return any(
        text in KINDS or text in BROAD_NOUNS or text in TITLES or is_person_noun(text)
        for text in (word.text, word.text.removesuffix("s"))
    )


def is_adjective(word: Word) -> bool:
    text = word.text
    by_ending = len(text) > 4 and text.endswith(_ADJECTIVE_ENDINGS) and text not in GIVEN_NAMES
    return (by_ending and not sort_of([word])) or text in ADJECTIVES or is_nationality(text)


def is_verb(word: Word) -> bool:
    return word.text in VERBS or (word.text.endswith(("ed", "ing")) and not word.capital)


def is_year(word: Word) -> bool:
    return len(word.number) == 4 and word.number.isdigit()
