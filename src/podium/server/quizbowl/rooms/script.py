"""All that is fixed when a room opens: its questions in order, and what each system will say."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Literal, NamedTuple
from unicodedata import category

from pydantic import BaseModel, ConfigDict, Field

from podium.quizbowl import Adjudication, Questions, Rules, Verdict
from podium.quizbowl.adjudications import TOSSUP, folded
from podium.quizbowl.human_rules import HumanRules
from podium.quizbowl.questions import Answer, Bonus, Part, Tossup
from podium.quizbowl.referee import Call, Referee
from podium.quizbowl.runs import Output

LONGEST_ANSWER = 300
_PICTURE_SECONDS, _DELAY_SECONDS = 1.5, 2.0


class QuestionRef(NamedTuple):
    """One turn of a match: a tossup, or a part of a bonus. `number` counts questions of a kind."""

    number: int
    qid: str
    part: int


class RecordedOutput(NamedTuple):
    """What a system thought once `at` tokens of a tossup had been read."""

    at: int
    guess: str
    confidence: float | None
    commit: bool


class Figures(BaseModel):
    """How a system did in a phase, for the draft. They are as secret as that phase's results."""

    model_config = ConfigDict(frozen=True)

    phase: int
    tossup_accuracy: float
    bonus_accuracy: float | None
    buzzes_at: float | None
    """The mean share of a tossup that has been read when it buzzes."""
    buzzes_wrong: float | None


class RecordedAnswer(BaseModel):
    """A system's commit, or its answer to a bonus part."""

    model_config = ConfigDict(frozen=True)

    guess: str = ""
    correct: bool = False
    position: int | None = None
    confidence: float | None = None
    explanation: str = ""
    outputs: tuple[RecordedOutput, ...] = ()
    """All that it said during a tossup, where a team may control it."""

    def latest(self, position: int) -> RecordedOutput | None:
        """None while it has no answer, as after a failed call."""
        found = next((each for each in reversed(self.outputs) if each.at <= position), None)
        return found if found and found.guess else None


class RecordedSystem(BaseModel):
    """A system, with what it said in each turn."""

    model_config = ConfigDict(frozen=True)

    name: str
    submission: str
    said: tuple[RecordedAnswer, ...]
    size_class: str = ""
    scale: Decimal = Decimal(1)
    figures: tuple[Figures, ...] = ()
    """Those of this phase, and then of any other that the same file was entered in."""

    @property
    def accuracy(self) -> float:
        """On tossups and on bonuses, added."""
        return sum(own.tossup_accuracy + (own.bonus_accuracy or 0) for own in self.figures[:1])


class Script(BaseModel):
    model_config = ConfigDict(frozen=True, validate_by_name=True, serialize_by_alias=True)

    format: Literal[1, 2] = 2
    words_a_minute: int
    answer_seconds: int
    refs: tuple[QuestionRef, ...] = Field(alias="cues")
    """The turns in order. The alias is its name in stored rooms."""
    systems: dict[str, RecordedSystem]
    adjudications: tuple[Adjudication, ...]
    human_rules: HumanRules | None = None
    """None for the practice game, which is all that format 1 had."""

    @property
    def half_time_after(self) -> int | None:
        if self.human_rules is None:
            return None
        return self.human_rules.half_time_after or (self.refs[-1].number + 1) // 2


@dataclass(frozen=True)
class TurnQuestion:
    """One turn of a script, with its question. None of it may reach a browser unasked."""

    script: Script
    index: int
    questions: Questions
    rules: Rules
    referee: Referee

    @property
    def ref(self) -> QuestionRef:
        return self.script.refs[self.index]

    @property
    def is_tossup(self) -> bool:
        return self.ref.part == TOSSUP

    @property
    def tossup(self) -> Tossup:
        return self.questions.tossups[self.ref.qid]

    @property
    def bonus(self) -> Bonus:
        return self.questions.bonuses[self.ref.qid]

    @property
    def part(self) -> Part:
        return next(part for part in self.bonus.parts if part.number == self.ref.part)

    @property
    def answer(self) -> Answer:
        return (self.tossup if self.is_tossup else self.part).answer

    @cached_property
    def recorded(self) -> dict[str, RecordedAnswer]:
        return {side: system.said[self.index] for side, system in self.script.systems.items()}

    @property
    def word_seconds(self) -> float:
        return 60 / self.script.words_a_minute

    @cached_property
    def ends(self) -> list[float]:
        """When a tossup's token at each position has had its time, and the next appears."""
        seconds = {"text": self.word_seconds, "image": _PICTURE_SECONDS, "delay": _DELAY_SECONDS}
        return [0, *accumulate(seconds[token.kind] for token in self.tossup.tokens)]

    @cached_property
    def pictures(self) -> dict[int, Path | None]:
        """By position. A bonus's lead-in is at 1, and the part being asked at 2."""
        if self.is_tossup:
            tokens = enumerate(self.tossup.tokens, 1)
            return {at: token.picture for at, token in tokens if token.kind == "image"}
        shown = enumerate((self.bonus.leadin_picture, self.part.picture), 1)
        return {at: picture for at, picture in shown if picture}

    def verdict(self, guess: str, position: int = 0) -> Verdict:
        call = self._call(guess, position)
        return (call.adjudication or call.ruling).verdict

    def judge_typed(
        self, guess: str, prompted: Sequence[str], position: int = 0
    ) -> tuple[str, Verdict]:
        """Judge a person's answer. After a prompt on "Henry", "VIII" is "Henry VIII".

        Each joining is another try. So a reply of several words, which could name two answers,
        wins by a joining only if every word belongs, and then no rival line can take it too.
        """
        if self.verdict(guess, position) is Verdict.ACCEPT:
            return guess, Verdict.ACCEPT
        line = folded(self.answer.parsed.text)
        joined = sorted(_joinings(guess, prompted), key=lambda whole: folded(whole) not in line)
        for whole in joined:
            call = self._call(whole, position)
            sure = call.adjudication or guess.isalnum() or not call.ruling.close
            if call.correct_human and sure:
                return whole, Verdict.ACCEPT
        return guess, self.verdict(guess, position)

    def _call(self, guess: str, position: int) -> Call:
        if self.is_tossup:
            return self.referee.tossup(self.tossup, Output(position, guess), position)
        return self.referee.part(self.bonus, self.part, Output(self.ref.part, guess))


def _joinings(guess: str, prompted: Sequence[str]) -> Iterator[str]:
    for earlier in prompted if guess else ():
        yield f"{earlier} {guess}"
        yield f"{guess} {earlier}"


def one_line(text: str, longest: int) -> str:
    """Text as it can be shown, and typed back."""
    line = " ".join("".join(" " if category(c) in ("Cc", "Cs") else c for c in text).split())
    return line if len(line) <= longest else f"{line[: longest - 1]}…"
