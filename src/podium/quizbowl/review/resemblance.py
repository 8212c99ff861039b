"""How much a guess looks like an answer.

This is crude on purpose, and shares nothing with the matcher or its parser: it has to notice the
guesses that they misread.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain

_WORD = re.compile(r"[^\W_]+")
_ACCENT_OR_TAG = re.compile(r"[\u0300-\u036f]|<[^<>]*>")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_RULED_OUT = re.compile(r"\b(?:reject|do not|don['’]t)\b[^;\])]*", re.IGNORECASE)
_BETWEEN_ANSWERS = re.compile(r"[\[\]();,:/]|\b(?:or|accept|prompt on)\b", re.IGNORECASE)
_UNDERLINED = re.compile(r"<u>([^<>]+)|_+([^_]+)_|\{([^{}]+)\}")
_SMALL_WORDS = frozenset(("a", "an", "and", "in", "of", "the"))


@lru_cache(maxsize=50_000)
def words(text: str) -> tuple[str, ...]:
    """The words that tell answers apart, without case, accents or markup."""
    text = _ACCENT_OR_TAG.sub("", unicodedata.normalize("NFKD", text)).casefold()
    found = _WORD.findall(text) or text.replace("_", "").split()
    return tuple([word for word in found if word not in _SMALL_WORDS] or found)


def plain_form(guess: str) -> str:
    """What is left of a guess without punctuation, spacing, small words and bracketed asides."""
    return "".join(words(_ASIDE.sub(" ", guess)) or words(guess))


def has_aside(guess: str) -> bool:
    return bool(_ASIDE.search(guess))


def answers_in(line: str) -> list[str]:
    """The pieces of an answer line that might each be an answer."""
    line = _RULED_OUT.sub("", line)
    underlined = ["".join(groups) for groups in _UNDERLINED.findall(line)]
    return _BETWEEN_ANSWERS.split(_ACCENT_OR_TAG.sub("", line)) + underlined


class KnownAnswers:
    """Some wordings of one question's answer."""

    def __init__(self, answers: Iterable[str]) -> None:
        self._answers = set(answers)
        spelled = set(filter(None, map(words, self._answers)))
        self._trigrams = [_trigrams(each) for each in spelled]
        self._any_trigram = set(chain.from_iterable(self._trigrams))
        self._joined = {"".join(each) for each in spelled}
        self._initials = {_initials(each) for each in spelled if len(each) > 1}

    def __bool__(self) -> bool:
        return bool(self._joined)

    def including(self, more: Iterable[str]) -> "KnownAnswers":
        return KnownAnswers(self._answers.union(more))

    def resemblance(self, guess: str) -> float:
        """From 0 to 1: how much of the guess is in an answer, or of an answer in the guess."""
        said = words(guess)
        joined = "".join(said)
        if joined in self._joined or joined in self._initials:
            return 1
        if len(said) > 1 and _initials(said) in self._joined:
            return 1
        if all(map(self._any_trigram.isdisjoint, map(_word_trigrams, said))):
            return 0
        own = _trigrams(said)
        return max(len(own & other) / min(len(own), len(other)) for other in self._trigrams)

    def coverage(self, guess: str) -> float:
        """From 0 to 1: how much of the guess is in the answers. Added words lower it."""
        said = words(guess)
        if not said or "".join(said) in self._joined:
            return 1
        own = _trigrams(said)
        return len(own & self._any_trigram) / len(own)


def _initials(spelled: Iterable[str]) -> str:
    return "".join([word[0] for word in spelled])


def _trigrams(spelled: Iterable[str]) -> set[str]:
    return set(chain.from_iterable(map(_word_trigrams, spelled)))


@lru_cache(maxsize=20_000)
def _word_trigrams(word: str) -> tuple[str, ...]:
    padded = f" {word} "
    return tuple([padded[start : start + 3] for start in range(len(word))])
