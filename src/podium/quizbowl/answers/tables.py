"""What training answer lines say about words and names. `podium.quizbowl.answer_tables` writes it.

Each table is a sorted file of tab-separated rows. It is read on first use and searched in place,
which is quicker than building a dictionary for a few look-ups.
"""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from podium.quizbowl.answers.english import HONORIFICS, VAGUE_NOUNS
from podium.quizbowl.answers.words import Word, singular

FOLDER = Path(__file__).parent

Kinds = frozenset[str]
"""Nouns that say what something is, as in `this river`."""


class Usage(NamedTuple):
    """How questions use a word."""

    known: bool = False
    proper: bool = False
    given: bool = False
    """It is a given name."""
    kind: bool = False
    """Questions ask by it: `this bird`."""
    generic: bool = False
    """It is a kind, and hardly ever an answer: `novel`, `River`, `effect`."""
    person: bool = False
    work: bool = False
    related: Kinds = frozenset()
    """The kinds that the same answers are asked by: `nation` for `country`."""
    lemma: str = ""
    """Its dictionary form, where that is neither itself nor its regular singular."""

    @property
    def common(self) -> bool:
        return self.known and not self.proper


TAGS = Usage._fields[1:-2]
"""The flags that the table of words spells out."""


class Name(NamedTuple):
    """Something that has been the answer to several questions."""

    kinds: Kinds
    enough: tuple[frozenset[str], ...]
    """The sets of its words that editors take for it. There are none if no line marks any."""


class Alias(NamedTuple):
    text: str
    """With its required part in braces."""
    kinds: Kinds
    """What it is another name for: `Hg` is for the element Mercury, and not the planet."""


@cache
def _rows(table: str) -> list[str]:
    return (FOLDER / f"{table}.tsv").read_text(encoding="utf-8").splitlines()


def _find(table: str, key: str) -> list[list[str]]:
    rows = _rows(table)
    start = bisect_left(rows, f"{key}\t")
    return [row.split("\t")[1:] for row in rows[start : bisect_left(rows, f"{key}\n", start)]]


def spelling(word: Word) -> str:
    return word.number or word.text


def key_of(words: Iterable[Word]) -> str:
    """The form in which the tables hold a name."""
    return " ".join([spelling(word) for word in words if not word.glue])


@lru_cache(maxsize=65_536)
def usage(text: str) -> Usage:
    for tags, related, lemma in _find("words", text):
        flags = (tag in tags.split() for tag in TAGS)
        return Usage._make((True, *flags, frozenset(related.split()), lemma))
    return Usage()


def kind_of(word: Word) -> str:
    """The word in the singular if it says what something is, or else nothing."""
    forms = (word.text, singular(word.text))
    return next((form for form in forms if usage(form).kind or form in VAGUE_NOUNS), "")


def is_generic(word: Word) -> bool:
    kind = kind_of(word)
    return usage(kind).generic or kind in VAGUE_NOUNS or word.text in HONORIFICS


def is_common(word: Word) -> bool:
    """An everyday word, whether or not it has a capital here."""
    return usage(word.text).common


def is_given_name(text: str) -> bool:
    return usage(text).given


def related(kinds: Kinds, others: Kinds) -> bool:
    """Whether one thing could be of both."""
    near = any(kind in others or not usage(kind).related.isdisjoint(others) for kind in kinds)
    return near or (has_person(kinds) and has_person(others))


def has_person(kinds: Kinds) -> bool:
    return any(usage(kind).person for kind in kinds)


def _by_name(table: str, key: str) -> list[list[str]]:
    return _find(table, key) or _find(table, singular(key)) or _find(table, f"{key}s")


@lru_cache(maxsize=65_536)
def known_name(key: str) -> Name | None:
    for kinds, enough in _by_name("names", key):
        words = key.split()
        parts = [part.split() for part in enough.split("|") if part]
        sets = [frozenset(words[int(at)] for at in part) for part in parts]
        return Name(frozenset(kinds.split()), tuple(sets))
    return None


def kinds_of(words: Iterable[Word]) -> Kinds:
    name = known_name(key_of(words))
    return name.kinds if name else frozenset()


def aliases(key: str) -> list[Alias]:
    return [Alias(text, frozenset(kinds.split())) for text, kinds in _by_name("aliases", key)]
