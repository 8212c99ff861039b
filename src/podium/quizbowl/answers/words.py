"""Text as a moderator hears it: words without case, accents or punctuation, and numbers."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from breame.spelling import get_american_spelling  # type: ignore[import-untyped]

from podium.quizbowl.answers import numerals
from podium.quizbowl.answers.english import (
    ABBREVIATIONS,
    GLUE,
    IRREGULAR_PLURALS,
    SHORT_FORMS,
    UNITS,
    table,
)
from podium.quizbowl.answers.markup import BOLD, UNDERLINE, Styled


class Word(NamedTuple):
    text: str
    number: str = ""
    """Its value in digits, if it can be read as a number."""
    capital: bool = False
    glue: bool = False
    """An article or the like, which a player may leave out."""
    possessive: bool = False
    gap: str = ""
    """The punctuation in front of it."""
    stem: str = ""
    """In an answer, the letters that a player must say. An optional word has none."""


Words = tuple[Word, ...]

_TOKEN = re.compile(
    r"((?:(?<![\w)+-])-)?(?:\d+(?:,\d{3}(?!\d))*(?:[./]\d+)?|(?<![\w.])\.\d+)"
    r"(?:(?:st|nd|rd|th|'?s)\b)?|[A-Za-z]+(?:'[A-Za-z]+)*(?:(?<=s)'(?= ))?"
    r"|[&+%]|(?<=[A-Za-z])#|(?<=(?<![\w*])[A-Z])\*(?!\*)|(?<=\w)-(?= *$))"
)
_SIGNS = {"&": "and", "+": "plus", "-": "minus", "%": "percent", "#": "sharp", "*": "star"}
_SYMBOLS = {"♭": " flat ", "♯": " sharp ", "∞": " infinity ", "°": " degrees ", "—": " -- "}
_SYMBOLS |= dict.fromkeys("£€¥", "$")
_AFTER_A_NOTE = table("major minor flat sharp")
_BEFORE_A_NUMBER = table("no number")
_AFTER_A_SPEAKER = table("think believe guess would am will say")
_SCALES = {"million": 1e6, "billion": 1e9, "half": 0.5}
_MONEY_SCALES = _SCALES | {"k": 1e3, "m": 1e6, "bn": 1e9}
_DECIMAL = re.compile(r"\d{1,4}(?:\.\d+)?")
_PLURAL = re.compile(r"(?<=...)(?:ies|es|[esy])$")
_PLURAL_ENDING = re.compile(r"(?:(?<=ss|ch|sh)|(?<=x))es$|(?<=..[^siu])(?<!ic)s$")
_NOT_A_LETTER = re.compile(r"[^a-z0-9]")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_GREEK_LETTER = re.compile(r"(?<![Ͱ-Ͽἀ-῾])[Α-Ρα-ωΣ-Ω](?![Ͱ-Ͽἀ-῾])")


@lru_cache(maxsize=16_384)
def read_words(text: str) -> Words:
    return _read(text if text.isascii() else "".join(_spell_out(text)), b"") or _symbol(text)


def read_marked_words(phrase: Styled) -> Words:
    """Words whose `stem` is their underlined part, or their bold part if none is underlined."""
    style = UNDERLINE if phrase.has(UNDERLINE) else BOLD
    letters = list(phrase.text) if phrase.text.isascii() else _spell_out(phrase.text)
    marks = b"".join(
        bytes([mark & style]) * len(letter)
        for letter, mark in zip(letters, phrase.styles, strict=True)
    )
    return _read("".join(letters), marks) or _symbol(phrase.text)


def content(words: Iterable[Word]) -> Words:
    return tuple([word for word in words if not word.glue])


def initials(words: Iterable[Word]) -> str:
    return "".join(word.text[0] for word in words if not word.glue)


def is_year(word: Word) -> bool:
    return len(word.number) == 4 and word.number.isdigit()


def plain(text: str) -> str:
    """Letters and digits alone, in lower-case ASCII."""
    return _NOT_A_LETTER.sub("", (text if text.isascii() else "".join(_spell_out(text))).lower())


def usual_spelling(text: str) -> str:
    """One spelling for all that a word has: `mt` for `mount`, `color` for `colour`."""
    return SHORT_FORMS.get(text) or str(get_american_spelling(text))


def singular(text: str) -> str:
    """By spelling alone, which is enough to look a noun up."""
    if text.endswith("ies") and len(text) > 4 and text != "movies":
        return text if text in ("series", "species") else f"{text[:-3]}y"
    return IRREGULAR_PLURALS.get(text) or _PLURAL_ENDING.sub("", text)


def root(word: Word) -> str:
    """What a word shares with its plural, or with the same number written another way."""
    return word.number or _root(word.text)


@lru_cache(maxsize=65_536)
def _root(text: str) -> str:
    return _PLURAL.sub("", IRREGULAR_PLURALS.get(text, text))


def sounds(words: Iterable[Word]) -> set[str]:
    """Cheap keys, of which two words share at least one if they could be taken for each other."""
    keys: set[str] = set()
    for word in words:
        if not word.glue:
            text = word.text
            keys.update((text[:2], text[-3:], f"{text[0]}{len(text)}{text[-1]}"))
            keys.add(word.number or IRREGULAR_PLURALS.get(text, text))
    return keys


def _spell_out(text: str) -> list[str]:
    """Each character in ASCII."""
    letters = list(text)
    for found in _NOT_ASCII.finditer(text):
        letters[found.start()] = _transliterate(found[0])
    for found in _GREEK_LETTER.finditer(text):
        name = unicodedata.name(found[0]).split()[-1].lower()
        letters[found.start()] = f" {name.replace('lamda', 'lambda')} "
    return letters


@lru_cache(maxsize=4096)
def _transliterate(character: str) -> str:
    from anyascii import anyascii  # Slow to import, and most text does without it.

    if character in _SYMBOLS or unicodedata.category(character) == "So":  # An emoji is no word.
        return _SYMBOLS.get(character, " ")
    return anyascii(character).replace("`", "'")


def _symbol(text: str) -> Words:
    """An answer such as `!` is a word in itself."""
    return (Word(sign),) if (sign := "".join(text.split())) else ()


def _read(text: str, marks: bytes) -> Words:
    pieces = _TOKEN.split(text)
    words: list[Word] = []
    end = 0
    for gap, token in zip(pieces[::2], pieces[1::2], strict=False):
        found = _token(token, gap)
        if marks:
            end += len(gap) + len(token)
            found = tuple(_mark(word, token, marks[end - len(token) : end]) for word in found)
        words += found
    if any(word.number or word.text in numerals.NUMBER_WORDS for word in words):
        words = list(_numbers(words))
    return tuple(_settle_glue(list(_shorten(words)) if len(words) > 1 else words))


def _shorten(words: list[Word]) -> Iterator[Word]:
    """Write `minus one` and `$2m` in digits, units in full, and the US without `of America`."""
    at = 0
    while at < len(words):
        word, following = words[at], words[at + 1 : at + 3]
        scales = _MONEY_SCALES if "$" in word.gap else _SCALES
        if word.text in ("minus", "negative") and at == 0 and following[0].number:
            number = f"-{following[0].number}"
            word = word._replace(text=number, number=number, stem=word.stem and number)
            at += 1
        elif following and following[0].text in scales and _DECIMAL.fullmatch(word.number):
            number = f"{float(word.number) * scales[following[0].text]:.15g}"
            word = word._replace(text=number, number=number, stem=word.stem and number)
            at += 1
        elif word.text in UNITS and at and words[at - 1].number and not word.capital:
            word = word._replace(text=UNITS[word.text], stem=word.stem and UNITS[word.text])
        elif word.text == "states" and [w.text for w in following] == ["of", "america"]:
            at += 2
        yield word
        at += 1


@lru_cache(maxsize=65_536)
def _token(token: str, gap: str) -> Words:
    text = _SIGNS.get(token) or token.lower().replace("'", "").replace(",", "")
    word = Word(
        usual_spelling(text),
        number=numerals.value(text),
        capital=token[0].isupper(),
        glue=text in GLUE,
        possessive=token.endswith(("'s", "s'")),
        gap=_punctuation(gap),
    )
    if text not in ABBREVIATIONS:
        return (word,)
    first, *rest = read_words(ABBREVIATIONS[text].title())
    return (first._replace(gap=word.gap), *rest)


def _punctuation(gap: str) -> str:
    """A hyphen joins words, whereas a dash or a line break parts them."""
    if gap == "-":
        return gap
    return "".join(gap.replace("\n", ";").replace("-", "—").replace("'", "").split()).strip('"*_')


def _mark(word: Word, token: str, marks: bytes) -> Word:
    stem = "".join(c for c, mark in zip(token, marks, strict=True) if mark and c != "'").lower()
    letters = iter(word.text)  # They need not be neighbours: `{t}ri{p}hosphate`.
    partial = all(letter in letters for letter in stem) and not word.text[0].isdigit()
    return word._replace(stem=stem if partial or not stem else word.text)


def _numbers(words: list[Word]) -> Iterator[Word]:
    """Make one word of each number that is spelt out."""
    for spelt, group in groupby(enumerate(words), lambda at: _in_a_number(words, at[0])):
        run = [word for _, word in group]
        if not spelt:
            yield from run
            continue
        values = numerals.spelt_out([word.text for word in run])
        if len(values) == len(run):
            yield from (word._replace(number=v) for word, v in zip(run, values, strict=True))
        else:
            marked = any(word.stem for word in run)
            yield from (run[0]._replace(text=v, number=v, stem=v * marked) for v in values)


def _in_a_number(words: list[Word], index: int) -> bool:
    if words[index].text != "and":
        return words[index].text in numerals.NUMBER_WORDS
    return (
        0 < index < len(words) - 1
        and words[index - 1].text in ("hundred", "thousand")
        and words[index + 1].text in numerals.NUMBER_WORDS
    )


def _settle_glue(words: list[Word]) -> list[Word]:
    """Tell the `A` of `vitamin A` from an article, and the `No` of `No. 5` from a refusal."""
    for index, word in enumerate(words):
        if not (word.glue or word.number or word.text in _BEFORE_A_NUMBER):
            continue
        following = words[index + 1] if index + 1 < len(words) else None
        if word.text in _BEFORE_A_NUMBER:
            words[index] = word._replace(glue=bool(following and following.number))
        elif word.text == "i" and following and following.text in _AFTER_A_SPEAKER:
            words[index] = word._replace(number="", glue=True)
        elif word.number:
            # On its own or in front, one letter is a letter: X is not ten.
            if index == 0 and len(word.text) == 1 and word.text.isalpha():
                words[index] = word._replace(number="")
        elif following is None or (word.text == "a" and _is_a_letter(word, following, index)):
            words[index] = word._replace(glue=False)
    return words


def _is_a_letter(word: Word, following: Word, index: int) -> bool:
    return (
        following.text in _AFTER_A_NOTE
        or following.gap != ""
        or (word.capital and index > 0 and word.gap in ("", ".", "-") and following.glue)
    )
