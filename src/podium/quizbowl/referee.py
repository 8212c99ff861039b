"""Deciding whether a guess is right: the matcher first, then any adjudication."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from podium.files import InputError
from podium.quizbowl.adjudications import TOSSUP, Adjudication, AdjudicationIndex, Case
from podium.quizbowl.answers import Ruling, Verdict, judge
from podium.quizbowl.questions import Answer, Bonus, Part, Questions, Tossup, find
from podium.quizbowl.rules import Rules
from podium.quizbowl.runs import Output

Verdicts = Literal["matcher", "recorded"]


@dataclass(frozen=True)
class Call:
    """A guess and the decisions on it. `position` is where it counts; a bonus part has none."""

    qid: str
    part: int
    position: int | None
    output: Output
    ruling: Ruling
    adjudication: Adjudication | None

    @property
    def case(self) -> Case:
        return Case.of(self.qid, self.part, self.output.guess)

    @property
    def correct(self) -> bool:
        return self.ruling.verdict is Verdict.ACCEPT

    @property
    def correct_human(self) -> bool:
        return (self.adjudication or self.ruling).verdict is Verdict.ACCEPT

    @property
    def doubtful(self) -> bool:
        return self.ruling.close or self.ruling.verdict is Verdict.PROMPT


class Referee:
    """Calls guesses. Systems repeat themselves and each other, so each ruling is made once."""

    def __init__(
        self,
        questions: Questions,
        rules: Rules,
        verdicts: Verdicts,
        adjudications: Iterable[Adjudication],
    ) -> None:
        if verdicts not in ("matcher", "recorded"):
            raise InputError(f"verdicts should be matcher or recorded, not {verdicts!r}")
        self.verdicts = verdicts
        self.adjudications = tuple(with_packet_qid(each, questions) for each in adjudications)
        self._rules = rules
        self._index = AdjudicationIndex(self.adjudications)
        self._rulings: dict[tuple[str, int, str, int | None], Ruling] = {}

    def tossup(self, tossup: Tossup, output: Output, position: int) -> Call:
        # How much has been read matters only to a line that says `until` or `after`.
        timed = any(each.timing for each in tossup.answer.parsed.alternatives)
        key = tossup.qid, TOSSUP, output.guess, position if timed else None
        ruling = self._known(key, output) or self._match(
            key, tossup.answer, tossup.text, tossup.words_through(position)
        )
        adjudication = self._index.find(tossup.qid, TOSSUP, output.guess, position)
        return Call(tossup.qid, TOSSUP, position, output, ruling, adjudication)

    def part(self, bonus: Bonus, part: Part, output: Output) -> Call:
        key = bonus.qid, part.number, output.guess, None
        text = f"{bonus.leadin} {part.text}"
        ruling = self._known(key, output) or self._match(key, part.answer, text, text)
        return Call(bonus.qid, part.number, None, output, ruling, self._index.find(*key))

    def _known(self, key: tuple[str, int, str, int | None], output: Output) -> Ruling | None:
        if self.verdicts == "matcher":
            return self._rulings.get(key)
        verdict = Verdict.ACCEPT if output.recorded else Verdict.REJECT
        return Ruling(verdict, "The verdict recorded in the run.", close=False)

    def _match(
        self, key: tuple[str, int, str, int | None], answer: Answer, question: str, revealed: str
    ) -> Ruling:
        self._rulings[key] = judge(
            answer.parsed,
            key[2],
            question=question,
            revealed=revealed,
            longest=self._rules.longest_guess,
        )
        return self._rulings[key]


def with_packet_qid(decision: Adjudication, questions: Questions) -> Adjudication:
    question = (
        find(decision.qid, questions.tossups)
        if decision.part == TOSSUP
        else find(decision.qid, questions.bonuses)
    )
    return replace(decision, qid=question.qid) if question else decision
