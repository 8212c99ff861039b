"""Reading the log of adjudications."""

from podium.quizbowl import Adjudication, Verdict
from podium.quizbowl.adjudications import Case
from podium.server.kinds import kind_of
from podium.server.kinds.interface import fingerprint
from podium.server.models import Decision, Phase
from podium.server.models.adjudication import Guess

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


def outdated_decisions(phase: Phase) -> list[Decision]:
    """Those that stand, but were made on an answer line that has since been corrected."""
    lines = ((d, answer_line(phase, d)) for d in standing_decisions(phase))
    return [d for d, line in lines if line is not None and line != d.answer_line]


def answer_line(phase: Phase, guess: Guess) -> str | None:
    asked = kind_of(phase).asked(phase.edition, guess.qid, guess.part)
    return asked and asked[1]


def in_force(phase: Phase) -> list[Adjudication]:
    return [
        Adjudication(d.qid, d.part, d.guess, Verdict(d.verdict), d.reason, d.last_position)
        for d in standing_decisions(phase)
    ]
