"""Reading the log of adjudications."""

from collections.abc import Iterable
from typing import TextIO

from podium.files import write_table
from podium.quizbowl import Adjudication, Verdict
from podium.quizbowl.adjudications import Case
from podium.quizbowl.review import asked
from podium.server.competitions.kinds import fingerprint
from podium.server.competitions.models import Phase
from podium.server.quizbowl.adjudication.models import Decision, Guess
from podium.server.quizbowl.key import read_key

REVERSED = "reversed"
LOG_COLUMNS = (
    "id",
    "decided_at",
    "qid",
    "part",
    "answer_line",
    "guess",
    "last_position",
    "verdict",
    "reason",
)


def case_key(case: Case) -> str:
    return fingerprint(*case)


def standing_decisions(phase: Phase) -> list[Decision]:
    """The lines of the log that no later line has replaced or reversed, oldest first."""
    latest = {(d.case, d.last_position): d for d in Decision.objects.filter(phase=phase)}
    return sorted((d for d in latest.values() if d.verdict != REVERSED), key=lambda d: d.pk)


def outdated_decisions(phase: Phase, standing: Iterable[Decision]) -> list[Decision]:
    """Those that stand, but were made on an answer line that has since been corrected."""
    lines = ((d, answer_line(phase, d)) for d in standing)
    return [d for d, line in lines if line is not None and line != d.answer_line]


def question_and_line(phase: Phase, guess: Guess) -> tuple[str, str] | None:
    found = asked(read_key(phase.edition.key), guess.qid, guess.part)
    return found and (found[0], found[1].line)


def answer_line(phase: Phase, guess: Guess) -> str | None:
    found = question_and_line(phase, guess)
    return found and found[1]


def in_force(phase: Phase) -> list[Adjudication]:
    return [
        Adjudication(d.qid, d.part, d.guess, Verdict(d.verdict), d.reason, d.last_position)
        for d in standing_decisions(phase)
    ]


def write_log(stream: TextIO, phase: Phase) -> None:
    write_table(stream, LOG_COLUMNS, Decision.objects.filter(phase=phase).values_list(*LOG_COLUMNS))
