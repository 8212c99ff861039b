"""Whether a word of a guess is a word of an answer, and how loosely."""

import re
from enum import IntEnum
from functools import lru_cache
from itertools import product

from podium.quizbowl.answers.english import IRREGULAR_PLURALS, NICKNAMES, table
from podium.quizbowl.answers.places import is_region, namesakes, place_of
from podium.quizbowl.answers.words import Word


class Likeness(IntEnum):
    SAME = 0
    INFLECTED = 1
    SHORTENED = 2
    WORD_FORM = 3
    MISSPELT = 4


# No library does this well and fast: `inflect` takes longer to import than a whole scoring run,
# and `inflection` misses half of a sample of irregular plurals, such as `cacti` and `larvae`.
_PLURALS = (("", "s"), ("", "es"), ("y", "ies"), ("f", "ves"), ("fe", "ves"), ("man", "men"))
_CLASSICAL_PLURALS = (
    *(("on", "a"), ("um", "a"), ("us", "i"), ("a", "ae"), ("is", "es")),
    *(("ix", "ices"), ("ex", "ices"), ("ma", "mata"), ("eau", "eaux")),
)
# Endings within one family name the same idea. Across families they need not (`communism`,
# `community`), so that takes the line's leave.
_FAMILIES = (
    table("ism ist ists istic ic"),
    table("y istic"),
    table("ic ics ical icism icity y"),
    table("e es ed ing ion ions ation"),
    table("ence ent ency"),
    table("ance ant ancy"),
    table("ing er ers"),
)
_ENDINGS = frozenset(("",)).union(
    *_FAMILIES,
    table("s al ial ally ly a ia n an ian ans ians ish ese ity ive ous or ors ment ness ies ism"),
)
_SILENT = re.compile(r"(?<=[bdgkr])h|(?<=[aeiou])h$|c(?=k)|(.)(?=\1)")
_SOUNDS = (
    *(("ph", "f"), ("tsch", "ch"), ("tch", "ch"), ("shch", "sh"), ("sch", "sh")),
    *(("chl", "cl"), ("chr", "cr"), ("w", "v"), ("z", "s"), ("y", "i"), ("ae", "e")),
)
_UMLAUT = re.compile(r"(?<=[ou])e(?=..)")
_VOWEL = re.compile(r"(?<=.)[aeiouy]")
_VOWELS = frozenset("aeiou")


@lru_cache(maxsize=65_536)
def likeness(answer: Word, said: Word, *, word_forms: bool, name: bool) -> Likeness | None:
    """`name` says that the answer is a person's, so that `Johns` is not the plural of `John`."""
    a, b = answer.text, said.text
    if answer.number and said.number:
        return Likeness.SAME if answer.number == said.number else None
    if not (a.isalpha() and b.isalpha()):
        return None
    if b == answer.stem or (a[0] == b[0] and _inflected(answer, said, name)):
        return Likeness.INFLECTED
    if name and not answer.stem and _short_for(a, b):
        return Likeness.SHORTENED
    if a[0] != b[0] and a[-3:] != b[-3:]:
        return None
    if not name and _is_its_adjective(answer, said):
        return Likeness.WORD_FORM
    if is_region([said]) and not word_forms:  # A country is no slip, nor a form of its neighbour.
        return None if is_region([answer]) else _misspelling(a, b, proper=answer.capital)
    if _from_stem(answer, b) or (not name and _word_form(a, b, word_forms)):
        return Likeness.WORD_FORM
    return _misspelling(a, b, proper=answer.capital)


def _is_its_adjective(answer: Word, said: Word) -> bool:
    """`Spartan` is Sparta's and `Hindu` Hinduism's, but `Nigerian` is not Niger's."""
    a, b = answer.text, said.text
    if place := place_of(b):
        return place == a
    if len(a) < 5 or is_region([said]):
        return False
    return b == a + "al" or (answer.capital and (a in namesakes(b) or a == b + "ism"))


def _is_plural(one: str, other: str) -> bool:
    """Whether either word is the everyday plural of the other."""
    same = IRREGULAR_PLURALS.get(one, one) == IRREGULAR_PLURALS.get(other, other)
    return same or _differ_by(_PLURALS, one, other)


def _inflected(answer: Word, said: Word, name: bool) -> bool:
    if name and not (answer.possessive or said.possessive):
        return False
    return _is_plural(answer.text, said.text) or (
        _differ_by(_CLASSICAL_PLURALS, answer.text, said.text)
        and not (is_region([answer]) or is_region([said]))  # India is not two of indium.
    )


def _differ_by(endings: tuple[tuple[str, str], ...], a: str, b: str) -> bool:
    return (
        abs(len(a) - len(b)) <= 3
        and a[:2] == b[:2]
        and any(
            len(one) >= 3 and one.endswith(old) and one.removesuffix(old) + new == many
            for (old, new), (one, many) in product(endings, ((a, b), (b, a)))
        )
    )


def _short_for(a: str, b: str) -> bool:
    """An initial, a nickname or another spelling of a given name."""
    shared = _shared(a, b)
    shortest = min(len(a), len(b))
    return (
        shared >= max(shortest - 1, min(shortest, 3))
        or (shortest >= 5 and (a[1:] == b or a == b[1:]))
        or (len(consonants := _VOWEL.sub("", a)) >= 3 and consonants == _VOWEL.sub("", b))
        or NICKNAMES.get(a, a) == NICKNAMES.get(b, b)
    )


def _from_stem(answer: Word, said: str) -> bool:
    """Only `<u>cannibal</u>ism`'s stem is required, so it may take any usual ending."""
    stem = answer.stem
    if len(stem) < 3 or stem == answer.text or not said.startswith(stem):
        return False
    return said[len(stem) :].removeprefix(stem[-1]) in _ENDINGS or said[len(stem) :] in _ENDINGS


def _word_form(a: str, b: str, allowed: bool) -> bool:
    shared = _shared(a, b)
    if {a[shared:], b[shared:]} == {"", "ism"} and a[:shared].endswith("ic"):
        return True
    for root in range(shared, max(shared - 4, 3), -1):
        endings = {a[root:], b[root:]}
        if endings == {"", "ing"} or any(endings <= family for family in _FAMILIES):
            return True
        if allowed and endings <= _ENDINGS:
            return True
    return False


@lru_cache(maxsize=16_384)
def _misspelling(a: str, b: str, *, proper: bool) -> Likeness | None:
    """A slip of the pen, and not a neighbour: `alkene` and `alkyne` are one letter apart too.

    With no dictionary to ask, only the slips that seldom make another word are forgiven.
    """
    shortest = min(len(a), len(b))
    if shortest < 5 or abs(len(a) - len(b)) > 3:
        return None
    if proper and _UMLAUT.sub("", a) == _UMLAUT.sub("", b):
        return Likeness.MISSPELT
    a, b = _by_ear(a), _by_ear(b)
    if a == b:
        return Likeness.MISSPELT if proper or shortest >= 6 else None
    if shortest < 7 or a[0] != b[0] or abs(len(a) - len(b)) > 1 or len(set(a) ^ set(b)) > 2:
        return None
    from rapidfuzz.distance import OSA  # Slow to import, and few pairs get this far.

    distance, at = OSA.distance(a, b, score_cutoff=2), _shared(a, b)
    if sorted(a) == sorted(b):
        forgiven = distance == 1 or (shortest >= 10 and at >= 3 and a[-2:] == b[-2:])
    elif len(a) != len(b):
        at_the_end = at == min(len(a), len(b)) and max(a, b)[-1] != "e"
        forgiven = distance == 1 and not at_the_end and (proper or shortest >= 8)
    else:
        # The first and last syllables carry the meaning of a term: efferent, nitrite.
        inside = 1 <= at < len(a) - 1 if proper else 2 <= at < len(a) - 4
        forgiven = distance == 1 and inside and {a[at], b[at]} <= _VOWELS and not _chemical(a, at)
    return Likeness.MISSPELT if forgiven else None


def _shared(a: str, b: str) -> int:
    """How many letters two words open with in common."""
    differences = (at for at, (x, y) in enumerate(zip(a, b, strict=False)) if x != y)
    return next(differences, min(len(a), len(b)))


def _chemical(word: str, at: int) -> bool:
    return word[at + 1 :].removesuffix("s") in ("ne", "te", "de", "se")


def _by_ear(word: str) -> str:
    for spelling, sound in _SOUNDS:
        word = word.replace(spelling, sound)
    return re.sub(r"c(?=[aoulr])", "k", _SILENT.sub("", word))
