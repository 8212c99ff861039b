"""Whether a word of a guess is a word of an answer, and how loosely."""

import re
from enum import IntEnum
from functools import lru_cache

from podium.quizbowl.answers.english import IRREGULAR_PLURALS, table
from podium.quizbowl.answers.lexicon import is_nickname, is_plain_word, lemma
from podium.quizbowl.answers.places import country_names, namesakes
from podium.quizbowl.answers.tables import known_name, related, usage
from podium.quizbowl.answers.words import Word, singular


class Likeness(IntEnum):
    SAME = 0
    INFLECTED = 1
    SHORTENED = 2
    WORD_FORM = 3
    MISSPELT = 4


# A dictionary has inflections, but not derived words. Endings within one family name the same
# idea. Across families they need not (`communism`, `community`), so that takes the line's leave.
_FAMILIES = (
    table("ism ist ists istic ic"),
    table("ic ics ical icism icity y"),
    table("e es ed ing ion ions ation"),
    table("ence ent ency"),
    table("ance ant ancy"),
    table("ing er ers"),
)
_ENDINGS = frozenset(("",)).union(
    *_FAMILIES,
    table("s al ial ally ly a ia n an ian ans ians ish ese ity ive ous or ors ment ness ies"),
)
_VERBAL = ("ing", "ed")
_INFLECTED = re.compile(r"(?:[aix]|es|ed|ing)$")
_SILENT = re.compile(r"(?<=[bdgkr])h|(?<=[aeiou])h$|c(?=k)|(.)(?=\1)")
_SOUNDS = (
    *(("ph", "f"), ("tsch", "ch"), ("tch", "ch"), ("shch", "sh"), ("sch", "sh"), ("off", "ov")),
    *(("chl", "cl"), ("chr", "cr"), ("w", "v"), ("z", "s"), ("y", "i"), ("j", "i"), ("ou", "u")),
)
_GLIDE = re.compile(r"(?<=[aeo])i(?=e)|(?<=l)i(?=u)")  # `Dostoyevsky`, `Lyudmila`.
_LIGATURE = re.compile(r"[ao](?=e..)")
_UMLAUT = re.compile(r"(?<=[aou])e(?=..)")
_VOWEL = re.compile(r"(?<=.)[aeiouy]")


class Leeway(IntEnum):
    """How far a word may stray."""

    INFLECTIONS = 0
    SLIPS = 1
    WORD_FORMS = 2


@lru_cache(maxsize=65_536)
def likeness(answer: Word, said: Word, leeway: Leeway, *, name: bool) -> Likeness | None:
    """`name` says that the answer is a person's, so that `Johns` is not the plural of `John`."""
    a, b = answer.text, said.text
    if answer.number and said.number:
        return Likeness.SAME if answer.number == said.number else None
    if not (a.isalpha() and b.isalpha()):
        return None
    inflects = not name or answer.possessive or said.possessive
    if b == answer.stem:
        return Likeness.INFLECTED
    if inflects and _is_inflected(a, b):
        return _as_an_inflection(answer, said)
    if name and not answer.stem and _is_short_for(a, b):
        return Likeness.SHORTENED
    if leeway is Leeway.INFLECTIONS or (a[0] != b[0] and a[-3:] != b[-3:] and not answer.capital):
        return None
    word_forms = leeway is Leeway.WORD_FORMS
    if _is_from_stem(answer, b) or (not name and _is_derived(answer, said, word_forms)):
        return Likeness.WORD_FORM
    proper = answer.capital and (name or not (usage(a).common or usage(b).common))
    return Likeness.MISSPELT if _is_misspelt(a, b, proper=proper) else None


def _is_inflected(a: str, b: str) -> bool:
    if IRREGULAR_PLURALS.get(a, a) == IRREGULAR_PLURALS.get(b, b):
        return True
    shared = _shared(a, b)
    if shared < 3 or max(len(a), len(b)) - shared > 4:
        return False
    one, many = sorted((a, b), key=len)
    hissing = one.endswith(("s", "x", "z", "ch", "sh", "o"))
    if many in (f"{one}s", f"{one}es" * hissing, f"{one[:-1]}ies" * one.endswith("y")):
        return not (usage(many).proper and usage(one).common)  # Mars is not more than one mar.
    if usage(a).proper or usage(b).proper or not (_INFLECTED.search(a) or _INFLECTED.search(b)):
        return False
    return not _is_another_thing(a, b) and lemma(a) == lemma(b) != ""


def _as_an_inflection(answer: Word, said: Word) -> Likeness | None:
    """An ending may make a word of its own, which spelling cannot show: `wale`, `ironing`."""
    a, b = answer.text, said.text
    if answer.capital and not answer.possessive and usage(a).proper and not usage(b).proper:
        if len(b) < len(a) and is_plain_word(b):
            return Likeness.WORD_FORM if said.capital else None
        return Likeness.INFLECTED if b == f"{a}s" or len(b) < len(a) else Likeness.WORD_FORM
    verbal = a.endswith(_VERBAL) != b.endswith(_VERBAL)
    return Likeness.WORD_FORM if verbal and known_name(a) else Likeness.INFLECTED


def _is_another_thing(a: str, b: str) -> bool:
    """Both are answers, to questions of different kinds."""
    kinds = [name.kinds for text in (a, b) if (name := known_name(text)) and name.kinds]
    return len(kinds) == 2 and not related(*kinds)


def _is_short_for(a: str, b: str) -> bool:
    """An initial, a nickname or another spelling of a given name."""
    shortest = min(len(a), len(b))
    return (
        _shared(a, b) >= max(shortest - 1, min(shortest, 3))
        or (shortest >= 5 and (a[1:] == b or a == b[1:]))
        or (len(consonants := _VOWEL.sub("", a)) >= 3 and consonants == _VOWEL.sub("", b))
        or is_nickname(a, b)
    )


def _is_from_stem(answer: Word, said: str) -> bool:
    """Only `<u>cannibal</u>ism`'s stem is required, so it may take any usual ending."""
    stem = answer.stem
    if len(stem) < 3 or stem == answer.text or not said.startswith(stem):
        return False
    return said[len(stem) :].removeprefix(stem[-1]) in _ENDINGS or said[len(stem) :] in _ENDINGS


def _is_derived(answer: Word, said: Word, word_forms: bool) -> bool:
    """`Spartan` is Sparta's and `Stoic` is Stoicism's, but Nigeria is no form of Niger."""
    a, b = answer.text, said.text
    shared = _shared(a, b)
    if shared > 3 and country_names((said,)):
        return word_forms and b in namesakes(a)
    if answer.capital and (a in namesakes(b) or a == f"{b}ism"):
        return True
    if answer.capital and usage(a).proper and (a.endswith(_VERBAL) or b.endswith(_VERBAL)):
        return False  # A name is no verb: `Mann` and `manning`, `Browning` and `brown`.
    for root in range(shared, max(shared - 4, 3), -1):
        endings = {a[root:], b[root:]}
        if endings == {"", "ing"} or any(endings <= family for family in _FAMILIES):
            return True
        if word_forms and endings <= _ENDINGS:
            return True
    return len(a) >= 5 and b == f"{a}al"


@lru_cache(maxsize=16_384)
def _is_misspelt(a: str, b: str, *, proper: bool) -> bool:
    """Another spelling, or a slip that makes no other word: `alkene` is not `alkyne`."""
    shortest = min(len(a), len(b))
    if shortest < 5 or abs(len(a) - len(b)) > 3 or len(set(a) ^ set(b)) > 4:
        return False
    accents = _UMLAUT if proper else _LIGATURE
    if accents.sub("", a) == accents.sub("", b) or _LIGATURE.sub("", a) == _LIGATURE.sub("", b):
        return True
    if usage(a).proper and b.endswith(("s", *_VERBAL)) and is_plain_word(b) and lemma(b) != b:
        return False  # `Green` may be meant for Greene, but `hobbies` is not meant for Hobbes.
    heard, meant = _by_ear(b), _by_ear(a)
    if heard == meant and proper and not (usage(a).common and usage(b).common):
        return not _is_another_thing(a, b)
    if heard[0] != meant[0]:
        return False
    from rapidfuzz.distance import OSA  # Slow to import, and few pairs get this far.

    slips = min(OSA.distance(a, b), OSA.distance(heard, meant))
    jumbled = sorted(a) == sorted(b)
    if slips > 1 + (shortest >= 9) and not (jumbled and shortest >= 10 and a[:3] == b[:3]):
        return False
    # A rare term may be in no dictionary, and its ends carry its meaning: `octene`, `efferent`.
    ends_differ = a[:2] != b[:2] or (a[-3:] != b[-3:] and len(a) == len(b))
    if heard != meant and not jumbled and (shortest < 6 or (ends_differ and not proper)):
        return False
    if a[:-1] == b[:-1] and heard != meant and known_name(b):
        return False  # A well-known answer is no slip for a rare one: `Mexico`, `Mexica`.
    # The table knows `Manet` and `Monet`. The dictionary has few names, but more rare words.
    return not all(usage(word).known if proper else _is_a_word(word) for word in (a, b))


def _is_a_word(text: str) -> bool:
    return usage(singular(text)).common or bool(lemma(text))


def _shared(a: str, b: str) -> int:
    """How many letters two words open with in common."""
    differences = (at for at, (x, y) in enumerate(zip(a, b, strict=False)) if x != y)
    return next(differences, min(len(a), len(b)))


def _by_ear(word: str) -> str:
    for spelling, sound in _SOUNDS:
        word = word.replace(spelling, sound)
    return re.sub(r"c(?=[aoulr])", "k", _SILENT.sub("", _GLIDE.sub("", word)))


def resembles(one: Word, other: Word) -> bool:
    """Near enough that a person should look, although it is no match."""
    a, b = one.text, other.text
    shortest = min(len(a), len(b))
    return shortest >= 4 and (a in b or b in a or _shared(a, b) >= min(5, shortest))
