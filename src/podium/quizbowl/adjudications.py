"""People's decisions on guesses, which override the matcher for every system."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, NamedTuple, Self

from pydantic import BeforeValidator, NonNegativeInt, PositiveInt

from podium.files import InputError, Problems, Record, Row, quote, read_table, write_table
from podium.files.atomic import replacing_text
from podium.quizbowl.answers import Verdict

TOSSUP = 0
"""The `part` of a tossup."""

ADJUDICATIONS_FORMAT = 1

_VERDICT_WORDS = {
    **dict.fromkeys(("accept", "accepted", "a", "yes", "y", "correct", "true", "1"), "accept"),
    **dict.fromkeys(("reject", "rejected", "r", "no", "n", "wrong", "false", "0"), "reject"),
    "prompt": "prompt",
}
_OPENS_WITH_VERDICT = re.compile(r"(?:accept|reject)(?:ed)?\s*[,:;(–—-]", re.IGNORECASE)


def folded(guess: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", guess).casefold().split())


class Case(NamedTuple):
    """A guess at a question, whichever system made it."""

    qid: str
    part: int
    guess: str

    @classmethod
    def of(cls, qid: str, part: int, guess: str) -> Self:
        return cls(qid, part, folded(guess))


@dataclass(frozen=True)
class Adjudication:
    """A decision on a guess. With a `last_position` it holds only for guesses made up to there."""

    qid: str
    part: int
    guess: str
    verdict: Verdict
    reason: str = ""
    last_position: int | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "verdict", Verdict(self.verdict))

    @property
    def case(self) -> Case:
        return Case.of(self.qid, self.part, self.guess)


class AdjudicationIndex:
    """Finds the adjudication that holds for a guess."""

    def __init__(self, adjudications: Iterable[Adjudication]) -> None:
        self._by_case: defaultdict[Case, list[Adjudication]] = defaultdict(list)
        for decision in sorted(adjudications, key=_last_position):
            earlier = self._by_case[decision.case]
            if earlier and _contradict(earlier[-1], decision):
                raise InputError(f"{quote(decision.guess)} on {decision.qid} has two verdicts")
            earlier.append(decision)

    def find(self, qid: str, part: int, guess: str, position: int | None) -> Adjudication | None:
        """Of those that reach the position, the one that ends first."""
        decisions = self._by_case.get(Case.of(qid, part, guess), ()) if self._by_case else ()
        return next(
            (d for d in decisions if position is None or position <= _last_position(d)), None
        )


def _last_position(decision: Adjudication) -> float:
    return decision.last_position or math.inf


def _contradict(one: Adjudication, other: Adjudication) -> bool:
    return _last_position(one) == _last_position(other) and one.verdict != other.verdict


def verdict_word(word: str) -> str:
    if (verdict := _VERDICT_WORDS.get(word.casefold().rstrip("."))) is None:
        raise ValueError(f"should be accept or reject, not {quote(word)}")
    return verdict


class _AdjudicationRow(Row):
    qid: str
    part: NonNegativeInt = TOSSUP
    guess: str = ""
    verdict: Annotated[Verdict, BeforeValidator(verdict_word)]
    reason: str = ""
    last_position: PositiveInt | None = None
    format: PositiveInt = ADJUDICATIONS_FORMAT


def read_adjudications(path: str | Path) -> list[Adjudication]:
    """Read a CSV of decisions, such as a filled-in review file. Undecided rows are passed over."""
    decided: dict[tuple[Case, int | None], tuple[Adjudication, int]] = {}
    with Problems() as problems:
        for record in read_table(Path(path), ("qid", "guess", "verdict"), problems):
            if "verdict" not in record.fields:
                _check_undecided(record, problems)
                continue
            if (row := record.parse(_AdjudicationRow, problems)) is None:
                continue
            if row.format != ADJUDICATIONS_FORMAT:
                record.report(f"format {row.format} needs a newer Podium", problems)
            if row.last_position and row.part != TOSSUP:
                record.report("only a tossup (part 0) has a `last_position`", problems)
            decision = Adjudication(**row.model_dump(exclude={"format"}))
            key = decision.case, decision.last_position
            first, line = decided.setdefault(key, (decision, record.line))
            if _contradict(first, decision):
                record.report(f"contradicts line {line} on {quote(row.guess)}", problems)
    return [decision for decision, _ in decided.values()]


def _check_undecided(record: Record, problems: Problems) -> None:
    """A verdict typed one column too far would otherwise be passed over, and then overwritten."""
    for column in ("reason", "last_position"):
        cell = record.fields.get(column, "")
        named = cell.casefold().rstrip(".") in _VERDICT_WORDS and not cell.isdigit()
        if named or _OPENS_WITH_VERDICT.match(cell):
            cause = f"{quote(cell)} is under `{column}`, but `verdict` is empty; move it there"
            record.report(cause, problems)


def write_adjudications(path: Path, adjudications: Iterable[Adjudication]) -> None:
    rows = [
        (a.qid, a.part, a.guess, a.verdict, a.reason, a.last_position, ADJUDICATIONS_FORMAT)
        for a in adjudications
    ]
    with replacing_text(path) as stream:
        write_table(stream, list(_AdjudicationRow.model_fields), rows)
