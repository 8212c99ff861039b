"""What the question tells a moderator about a guess."""

import re
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from podium.quizbowl.answers.english import GLUE, KINDS, PERSON_NOUNS, VERBS
from podium.quizbowl.answers.line import Timing
from podium.quizbowl.answers.words import Word, content, read_words, root

MAX_QUESTION_CHARACTERS = 20_000

_ASKING = re.compile(
    r"\b(?:[Tt]his|[Tt]hese|[Ww]hat|[Ww]hich|(?:[Nn]ame|[Ii]dentify)(?: of)? the)"
    r"(?=((?: [\w-]+){1,3}))"
)
_WHO = re.compile(r"(?:^|[.,?] )[Ww]ho (?:is|was)\b|^[Ww]ho\b")
_WORD = re.compile(r"[^\W_]+")
_CONTRACTION = re.compile(r"\b(\w+)['’](\w+)")
_ENDING = re.compile(r"(?<=...)(?:ing|ed|es|e|s)$")


class Question(NamedTuple):
    bases: frozenset[str]
    common_bases: frozenset[str]
    """Those of the words that it writes in lower case, which name no rival answer."""
    asks_for: frozenset[str]
    """The words after `this`, `which`, `name the` and the like, also in the singular."""

    def mentions(self, word: Word) -> bool:
        return _base(word.text) in self.bases

    def describes_with(self, word: Word) -> bool:
        return _base(word.text) in self.common_bases

    @property
    def kinds(self) -> set[str]:
        return {KINDS[noun] for noun in self.asks_for if noun in KINDS}

    @property
    def wants_a_person(self) -> bool:
        return any(map(is_person_noun, self.asks_for))

    @property
    def wants_a_work(self) -> bool:
        return "book" in self.kinds and not self.wants_a_person

    @property
    def wants_a_thing(self) -> bool:
        return bool(self.asks_for) and not self.wants_a_person


@lru_cache(maxsize=1024)
def read_question(text: str) -> Question:
    text = text[:MAX_QUESTION_CHARACTERS]
    words = {*_WORD.findall(text), *map("".join, _CONTRACTION.findall(text))}
    asks_for = {
        form
        for phrase in _ASKING.findall(text)
        for word in takewhile(lambda w: w not in GLUE and w not in VERBS, phrase.lower().split())
        for form in (word, word.removesuffix("s"))
    }
    return Question(
        bases=frozenset(map(_token_base, words)),
        common_bases=frozenset(_token_base(word) for word in words if not word[0].isupper()),
        asks_for=frozenset(asks_for | {"person"} if _WHO.search(text) else asks_for),
    )


def is_person_noun(text: str) -> bool:
    return text in PERSON_NOUNS or (len(text) > 7 and text.endswith(("ist", "cian", "man")))


def counts(timing: Timing | None, revealed: str | None) -> bool:
    """Whether an alternative counts at this point of the question."""
    if timing is None or revealed is None:
        return True
    heard = _heard(revealed[:MAX_QUESTION_CHARACTERS])
    read = any(f" {' '.join(map(root, marker))} " in heard for marker in timing.markers if marker)
    return read == timing.after


@lru_cache(maxsize=256)
def _heard(revealed: str) -> str:
    return f" {' '.join(map(root, content(read_words(revealed))))} "


@lru_cache(maxsize=65_536)
def _token_base(token: str) -> str:
    plain = token.isascii() and not token.isupper()
    return _base(token.lower() if plain else read_words(token)[0].text)


def _base(text: str) -> str:
    """Looser than `root`, because a sentence says `played` where its question says `plays`."""
    return _ENDING.sub("", text)
