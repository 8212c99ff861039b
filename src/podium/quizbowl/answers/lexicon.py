"""What libraries know about English words. Each is loaded only when a guess needs it."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from podium.quizbowl.answers.tables import usage
from podium.quizbowl.answers.words import singular

if TYPE_CHECKING:
    from nicknames import NickNamer


@cache
def _dictionary() -> Mapping[str, str]:
    from simplemma.strategies.dictionaries import StreamDictionaryFactory

    return StreamDictionaryFactory().get_dictionary("en")  # The quickest of its forms to load.


@lru_cache(maxsize=16_384)
def look_up(text: str) -> str:
    """The dictionary form of a word, or nothing if it is not in the dictionary."""
    return (_dictionary().get(text) or _dictionary().get(text.title()) or "").lower()


def is_plain_word(text: str) -> bool:
    """Whether it is an English word that takes no capital, however rare."""
    found = usage(text)
    return found.common if found.known else _dictionary().get(text, "").islower()


def lemma(text: str) -> str:
    """The dictionary takes as long to load as a whole scoring run, so the table speaks first."""
    found = usage(text)
    return (found.lemma or singular(text)) if found.known else look_up(text)


@cache
def _nicknames() -> "NickNamer":
    from nicknames import NickNamer

    return NickNamer()


def has_nicknames(text: str) -> bool:
    return bool(_nicknames_of(text))


def is_nickname(one: str, other: str) -> bool:
    """Whether either is a nickname for the other."""
    return one in _nicknames_of(other) or other in _nicknames_of(one)


def _nicknames_of(text: str) -> set[str]:
    return _nicknames().nicknames_of(text)
