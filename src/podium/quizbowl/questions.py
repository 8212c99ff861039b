"""Tossups and bonuses, once they are read."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar

from podium.quizbowl.answers import AnswerLine, parse_answer_line
from podium.quizbowl.rules import Rules

_PACKET_NUMBER = re.compile(r"-packet\d+(?=-[tb]-)")
# A line that opens with a word, and with none that may begin a directive or a label.
_OPENS_WITH_ANSWER = re.compile(
    r"""(?:<[biu]>|[_*{"“])*+(?!accept|also|answer|anti|do\b|don|never|or\b|prompt|re[jv])\w""",
    re.IGNORECASE,
)


class Token(NamedTuple):
    """A word, a picture or a pause. A picture's file may be unnamed, or named and absent."""

    kind: Literal["text", "image", "delay"]
    text: str = ""
    picture: Path | None = None


class HumanBuzz(NamedTuple):
    position: int
    correct: bool


@dataclass(frozen=True)
class Answer:
    """An answer line as it was written, and further forms to accept."""

    line: str
    alternatives: tuple[str, ...] = ()

    @cached_property
    def parsed(self) -> AnswerLine:
        return parse_answer_line(self.line, self.alternatives)

    @property
    def blank(self) -> bool:
        """Whether nothing can match it. Most lines need no parsing to tell, which is slow."""
        return not _OPENS_WITH_ANSWER.match(self.line) and self.parsed.blank


@dataclass(frozen=True)
class Tossup:
    """Positions count tokens from 1. `marked_points` are the packet's own decision points.

    `category` is blank where the file gives none, as is a bonus's.
    """

    qid: str
    tokens: tuple[Token, ...]
    answer: Answer
    marked_points: tuple[int, ...] = ()
    human_buzzes: tuple[HumanBuzz, ...] = ()
    category: str = ""

    @cached_property
    def text(self) -> str:
        return self.words_through(len(self.tokens))

    def words_through(self, position: int) -> str:
        return " ".join([token.text for token in self.tokens[:position] if token.text])

    def decision_points(self, rules: Rules) -> tuple[int, ...]:
        """The positions at which a system is asked."""
        if self.marked_points:
            return self.marked_points
        points = [0]
        for position, token in enumerate(self.tokens, 1):
            if (
                token.text.endswith((".", "?", "!"))
                or token.kind == "delay"
                or position - points[-1] == rules.longest_step
                or position == len(self.tokens)
            ):
                points.append(position)
        return tuple(points[1:])


@dataclass(frozen=True)
class Part:
    """One part of a bonus, with the only picture that is a clue to it."""

    number: int
    text: str
    answer: Answer
    picture: Path | None = None


@dataclass(frozen=True)
class Bonus:
    qid: str
    leadin: str
    parts: tuple[Part, ...]
    leadin_picture: Path | None = None
    category: str = ""


@dataclass(frozen=True)
class Questions:
    """Tossups and bonuses by id, in the order in which they were read."""

    tossups: Mapping[str, Tossup]
    bonuses: Mapping[str, Bonus]
    warnings: tuple[str, ...] = ()


Question = TypeVar("Question", Tossup, Bonus)


def find(qid: str, questions: Mapping[str, Question]) -> Question | None:
    """The question that an id means: the organisers' runs add the packet's number to it."""
    return questions.get(qid) or questions.get(_PACKET_NUMBER.sub("", qid, count=1))
