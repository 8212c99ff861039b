"""What the question tells a moderator about a guess."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from podium.quizbowl.answers.english import (
    CHARACTER_NOUNS,
    FUNCTION_WORDS,
    SERIES_NOUNS,
    VAGUE_NOUNS,
)
from podium.quizbowl.answers.line import Timing
from podium.quizbowl.answers.tables import Kinds, has_person, usage
from podium.quizbowl.answers.words import (
    Word,
    content,
    plain,
    read_words,
    root,
    singular,
    usual_spelling,
)

MAX_QUESTION_CHARACTERS = 20_000

_MOST_WORDS_OF_A_SENTENCE = 20
_ASKING = re.compile(
    r"\b(?:([Tt]his|[Ww]hat|[Ww]hich)|([Tt]hese)|(?:[Nn]ame|[Ii]dentify)(?: of)? the)"
    r"(?=((?: [\w-]+){1,4}))"
)
_WHO = re.compile(r"(?:^|[.,?] )[Ww]ho (?:is|was)\b|^[Ww]ho\b")
_HOW_MUCH = re.compile(r"^[Ww]hen\b|\b[Hh]ow (?:many|much|long|old|far)\b")
_NUMBER_NOUNS = frozenset(("year", "number", "date", "decade", "century", "value", "age"))
_WORD = re.compile(r"[^\W_]+(?:['’]\w+)?")
_ENDING = re.compile(r"(?<=...)(?:ings?|ed|es|e|s)$")


class Question(NamedTuple):
    stems: frozenset[str]
    kinds: Kinds
    """What it asks for: the nouns after `this`, `which`, `name the` and the like."""

    @property
    def brief(self) -> bool:
        """It is one sentence or so, which a guess may say again."""
        return len(self.stems) <= _MOST_WORDS_OF_A_SENTENCE

    def mentions(self, word: Word) -> bool:
        return _stem(word.text) in self.stems

    @property
    def wants_a_person(self) -> bool:
        return has_person(self.kinds) or not self.kinds.isdisjoint(CHARACTER_NOUNS)

    @property
    def wants_a_work(self) -> bool:
        return any(usage(kind).work for kind in self.kinds) and not self.wants_a_person

    @property
    def wants_a_series(self) -> bool:
        return not self.kinds.isdisjoint(SERIES_NOUNS)

    @property
    def wants_a_number(self) -> bool:
        return not self.kinds.isdisjoint(_NUMBER_NOUNS)


@lru_cache(maxsize=1024)
def read_question(text: str) -> Question:
    text = text[:MAX_QUESTION_CHARACTERS]
    kinds = {noun for nouns in asked_by(text, _is_kind) for noun in nouns}
    kinds |= {"person"} if _WHO.search(text) else set()
    kinds |= {"number"} if _HOW_MUCH.search(text) else set()
    return Question(frozenset(map(_stem, _WORD.findall(text))), frozenset(kinds - VAGUE_NOUNS))


def _is_kind(noun: str) -> bool:
    return usage(noun).kind or noun in SERIES_NOUNS or noun in CHARACTER_NOUNS


def asked_by(text: str, is_kind: Callable[[str], bool]) -> Iterator[list[str]]:
    """The nouns of each phrase that points at the answer: `this video game`, `these rivers`."""
    for one, many, phrase in _ASKING.findall(text):
        nouns: list[str] = []
        for word in (each.lower() if each.isupper() else each for each in phrase.split()):
            verb = word.endswith("ed") or (one and singular(word) != word)
            if word in FUNCTION_WORDS or (verb and nouns and not is_kind(word)):
                break
            if is_kind(word):
                nouns.append(word)
            elif not one and is_kind(singular(word)):
                nouns.append(singular(word))
                break
            elif nouns and not many:
                break
        yield nouns


def counts(timing: Timing | None, revealed: str | None) -> bool:
    """Whether an alternative counts at this point of the question."""
    if timing is None or revealed is None:
        return True
    return any(is_read(marker, revealed) for marker in timing.markers if marker) == timing.after


def is_read(words: tuple[Word, ...], text: str) -> bool:
    return f" {' '.join(map(root, content(words)))} " in _heard(text[:MAX_QUESTION_CHARACTERS])


@lru_cache(maxsize=256)
def _heard(revealed: str) -> str:
    return f" {' '.join(map(root, content(read_words(revealed))))} "


@lru_cache(maxsize=65_536)
def _stem(token: str) -> str:
    """Looser than `root`, because a sentence says `played` where its question says `plays`."""
    return _ENDING.sub("", usual_spelling(plain(token)))
