"""An answer line, parsed."""

from dataclasses import dataclass, field
from typing import NamedTuple

from podium.quizbowl.answers.ruling import Verdict
from podium.quizbowl.answers.words import Words


class Timing(NamedTuple):
    """An alternative counts only until one of the markers is read, or only after that."""

    markers: tuple[Words, ...]
    after: bool = False


class Alternative(NamedTuple):
    """One thing that a player might say, and what the line rules on it."""

    text: str
    words: Words
    verdict: Verdict = Verdict.ACCEPT
    timing: Timing | None = None
    main: bool = False
    name: bool = False
    """It looks like a person's name, with given names that a player may leave out."""
    inferred: bool = False
    """The line marks nothing, so which of the words are required is Podium's reading."""
    aside: bool = False
    """It stands unmarked in brackets, so it may only say which one is meant: `Emma (Austen)`."""
    sounds: frozenset[str] = frozenset()
    """A guess that shares none of these keys cannot match it."""

    @property
    def required(self) -> Words:
        return tuple(word for word in self.words if word.stem)

    @property
    def joined(self) -> bool:
        """It is several things, which may come in any order."""
        return any(word.text == "and" for word in self.words)

    @property
    def quoted(self) -> str:
        """Its text, short enough for a reason."""
        text = self.text.strip('“”",. ') or self.text
        return f"“{text if len(text) <= 80 else text[:79] + '…'}”"


@dataclass(frozen=True, slots=True)
class AnswerLine:
    text: str
    """The whole line, without markup."""
    primary: str
    """The main answer, without markup."""
    alternatives: tuple[Alternative, ...] = field(default=(), repr=False)
    vocabulary: frozenset[str] = field(default=frozenset(), repr=False)
    """The words of everything that it accepts."""
    word_forms: bool = False
    prompt_on_partial: bool = False
    open_ended: bool = False
    """It accepts equivalents or descriptions, which only a person can recognise."""

    @property
    def blank(self) -> bool:
        return not self.alternatives
