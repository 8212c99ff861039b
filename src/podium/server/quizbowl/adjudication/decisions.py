"""Reading the log of adjudications."""

from typing import TextIO

from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Coalesce

from podium.files import write_table
from podium.quizbowl import Adjudication, Verdict
from podium.quizbowl.adjudications import Case
from podium.quizbowl.questions import Answer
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


def log_of(phase: Phase) -> QuerySet[Decision]:
    return Decision.objects.filter(phase=phase)


def standing_decisions(phase: Phase) -> QuerySet[Decision]:
    """The lines of the log that no later line has replaced or reversed, oldest first."""
    return _latest(log_of(phase)).exclude(verdict=REVERSED)


def suspensions(phase: Phase) -> QuerySet[Decision]:
    """The lines that hold a decision back until it is confirmed."""
    return _latest(log_of(phase)).filter(suspends__isnull=False)


def not_undone(phase: Phase) -> QuerySet[Decision]:
    """The log as it would be if each undo had rubbed its line out."""
    return log_of(phase).filter(undoes=None, undone_by=None)


def next_to_undo(phase: Phase, by: int) -> Decision | None:
    """An organiser's last line, of those that nobody has since replaced."""
    return _latest(not_undone(phase)).filter(decided_by=by).last()


def _latest(lines: QuerySet[Decision]) -> QuerySet[Decision]:
    lines = lines.alias(reach=Coalesce("last_position", 0))
    later = lines.filter(
        case=OuterRef("case"), reach=Coalesce(OuterRef("last_position"), 0), pk__gt=OuterRef("pk")
    )
    return lines.filter(~Exists(later))


def answer_to(phase: Phase, guess: Guess) -> Answer | None:
    """None if the question has been dropped."""
    found = asked(read_key(phase.edition.key), guess.qid, guess.part)
    return found and found[1]


def answer_hash(answer: Answer) -> str:
    return fingerprint(answer.line, sorted(answer.alternatives))


def is_outdated(phase: Phase, decision: Decision) -> bool:
    """Whether it was made on another answer than today's."""
    if (answer := answer_to(phase, decision)) is None:
        return False
    same_line = decision.answer_line == answer.line
    return not (same_line and decision.answer_hash in ("", answer_hash(answer)))


def as_adjudication(line: Decision) -> Adjudication:
    verdict = Verdict(line.verdict)
    return Adjudication(line.qid, line.part, line.guess, verdict, line.reason, line.last_position)


def in_force(phase: Phase) -> list[Adjudication]:
    return list(map(as_adjudication, standing_decisions(phase)))


def in_force_at_freeze(phase: Phase) -> list[Adjudication]:
    lines = _latest(log_of(phase).filter(decided_at__lte=phase.frozen_at))
    return list(map(as_adjudication, lines.exclude(verdict=REVERSED)))


def write_log(stream: TextIO, phase: Phase) -> None:
    write_table(stream, LOG_COLUMNS, log_of(phase).values_list(*LOG_COLUMNS))
