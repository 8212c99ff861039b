"""Question text as sentences of stems, and what kind of thing is asked for.

Training reads text with these same functions, so a change here is a change of the stored format.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

_FUNCTION_WORDS = frozenset(
    """a about after all along also although among an and another any are as at be because been
    before being between both but by can could did do does during each for from ftp had has have he
    her hers him himself his how identify if in including into is it its itself may name named of
    on one onto or other point points she should so some such than that the their them then there
    these they this those through to under upon was were what when where whether which while who
    whom whose will with would""".split()  # noqa: SIM905
)
_ABBREVIATIONS = frozenset("mr mrs ms dr st mt ft jr sr no op vs al gen col rev".split())  # noqa: SIM905
DEMONSTRATIVES = ("this", "these")
_IMPERATIVES = ("name", "identify", "give")
PRONOUNS = {"he": "he", "his": "he", "she": "she", "her": "she", "it": "it", "its": "it"}
PRONOUNS |= {"they": "they", "their": "they"}

_UNSPOKEN = re.compile(r"<img:[^<>]*>|<delay>|\(\*\)")
_GIVEAWAY = re.compile(r"\b(?:for (?:ten|10|fifteen|15) points|ftp)\b", re.IGNORECASE)
_LETTERS = re.compile(r"[^\W_]+")
_POSSESSIVE = re.compile(r"['’]s\b")
_SILENT = re.compile(r"['’\u00ad\u0300-\u036f]")
_UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_CLOSERS = "\"”’')]"
_OPENERS = "\"“‘'(["
_STEM_LETTERS = 8
_PHRASE_WORDS = 3


class Word(NamedTuple):
    """What stands between two spaces. A function word has no stems, and `x-ray` has two."""

    written: str
    plain: str
    stems: tuple[str, ...]
    capital: bool
    ends_phrase: bool
    ends_sentence: bool


Sentence = Sequence[Word]


def read_sentences(text: str) -> list[Sentence]:
    words = list(map(_word, _UNSPOKEN.sub(" ", text).split()))
    ends = [at for at, word in enumerate(words, 1) if word.ends_sentence]
    spans = zip([0, *ends], [*ends, len(words)], strict=True)
    return [words[start:end] for start, end in spans if start < end]


def stems_of(text: str) -> list[str]:
    return [stem for written in text.split() for stem in _word(written).stems]


def words_since_giveaway(text: str) -> int:
    """How many words have followed "For 10 points", or -1 if that has not been read."""
    pieces = _GIVEAWAY.split(_UNSPOKEN.sub(" ", text))
    return len(pieces[-1].split()) if len(pieces) > 1 else -1


def is_request(sentence: Sentence) -> bool:
    """Whether it asks for the answer outright, where a clue only describes it."""
    commands = (is_command(sentence, at) for at in range(len(sentence)))
    return sentence[-1].written.endswith("?") or any(commands)


def is_command(sentence: Sentence, at: int) -> bool:
    """The verb of "name this poet" opens a clause, as the noun of "this poet's name" does not."""
    word, before = sentence[at], sentence[at - 1]
    opening = not at or before.written[-1] in ",:-–—" or before.plain in ("points", "ftp")
    return word.plain in _IMPERATIVES and opening and not word.ends_phrase


def demonstrative_phrases(sentence: Sentence) -> Iterator[list[Word]]:
    """The few words after each `this` or `these`, of which one says what is asked for."""
    for at, word in enumerate(sentence):
        if word.plain in DEMONSTRATIVES and not word.ends_phrase:
            phrase = []
            for follower in sentence[at + 1 : at + 1 + _PHRASE_WORDS]:
                if not follower.stems:
                    break
                phrase.append(follower)
                if follower.ends_phrase:
                    break
            yield phrase


def kinds_asked(sentence: Sentence, kinds: Mapping[str, int]) -> list[int]:
    """The kinds of answer that a sentence asks for, such as `poet` in "this French poet wrote".

    Kinds are numbered from the commonest, which stands in for a part-of-speech tagger.
    """
    opening = PRONOUNS.get(sentence[0].plain, "")
    asked = [kinds[opening]] if opening in kinds else []
    for phrase in demonstrative_phrases(sentence):
        if known := [kinds[word.plain] for word in phrase if word.plain in kinds]:
            asked.append(min(known))
    return asked


@lru_cache(maxsize=1 << 16)
def _word(written: str) -> Word:
    folded = unicodedata.normalize("NFKD", written).casefold().translate(_UNACCENTED)
    bare, possessive = _POSSESSIVE.subn("", folded)
    pieces = _LETTERS.findall(_SILENT.sub("", bare))
    closed = written.rstrip(_CLOSERS)
    shortened = bool(pieces) and (
        pieces[-1] in _ABBREVIATIONS or (len(pieces[-1]) == 1 and pieces[-1].isalpha())
    )
    return Word(
        written=written,
        plain=pieces[-1] if pieces else "",
        stems=tuple(_stem(piece) for piece in pieces if piece not in _FUNCTION_WORDS),
        capital=written.lstrip(_OPENERS)[:1].isupper(),
        ends_phrase=bool(possessive) or not written[-1].isalnum(),
        ends_sentence=closed.endswith(("?", "!", ";")) or (closed.endswith(".") and not shortened),
    )


def _stem(word: str) -> str:
    if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is")):
        word = word[:-1]
    for ending in ("ing", "ed"):
        if word.endswith(ending) and len(word) >= len(ending) + 3 + (ending == "ing"):
            word = word.removesuffix(ending)
            if word[-1] == word[-2] and word[-1] not in "lsz":
                word = word[:-1]
            break
    if len(word) > 4:
        word = word.removesuffix("e")
    if len(word) > 3 and word.endswith("y"):
        word = word[:-1] + "i"
    return word[:_STEM_LETTERS]
