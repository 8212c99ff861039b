"""Cases: the guesses that points hang on, grouped over systems."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Q, QuerySet, Sum

from podium.server.competitions.kinds import Outcome, Submitted
from podium.server.competitions.models import Phase
from podium.server.competitions.protocols import Adjudicated, WarnsOfFinalising
from podium.server.quizbowl.adjudication.decisions import (
    case_key,
    outdated_decisions,
    question_and_line,
    standing_decisions,
)
from podium.server.quizbowl.adjudication.models import Protest, ScoredGuess


@dataclass(frozen=True)
class CaseSummary:
    """One guess at one question, over all the systems that made it, none of them named."""

    guess: ScoredGuess
    points: float
    systems: int
    positions: list[int]
    question: str
    answer_line: str
    protests: list[str]


def case_totals(
    phase: Phase, *, only_open: bool = False, having: Mapping[str, object] | None = None
) -> QuerySet[ScoredGuess, Any]:
    """Cases with their totals, those that move most points first. `having` filters guesses."""
    guesses = ScoredGuess.objects.filter(phase=phase, submission__disqualification="")
    if having:
        guesses = guesses.filter(case__in=guesses.filter(**having).values("case"))
    if only_open:
        # From the log too, since a guess learns of a decision only when it is rescored.
        closed = [d.case for d in standing_decisions(phase) if d.last_position is None]
        doubts = guesses.filter(doubtful=True, adjudicated=False).exclude(case__in=closed)
        protests = Protest.objects.filter(phase=phase, decision=None)
        guesses = guesses.filter(
            Q(case__in=doubts.values("case"))
            | Q(case__in=protests.values("case"))
            | Q(case__in=[d.case for d in outdated_decisions(phase)])
        )
    totals = guesses.values("case").annotate(total=Sum("points"), systems=Count("pk"))
    return totals.order_by("-total", "case")


def summaries(phase: Phase, totals: Sequence[dict[str, Any]]) -> list[CaseSummary]:
    keys = [total["case"] for total in totals]
    guesses = list(
        ScoredGuess.objects.filter(phase=phase, case__in=keys).order_by(
            "adjudicated", "-doubtful", "position"
        )
    )
    protests = list(Protest.objects.filter(phase=phase, case__in=keys, decision=None))
    found = []
    for total in totals:
        if own := [guess for guess in guesses if guess.case == total["case"]]:
            asked = question_and_line(phase, own[0]) or ("", "")
            positions = sorted({guess.position for guess in own if guess.position})
            reasons = [protest.reason for protest in protests if protest.case == total["case"]]
            found.append(
                CaseSummary(own[0], total["total"], total["systems"], positions, *asked, reasons)
            )
    return found


def open_case_count(phase: Phase) -> int:
    return case_totals(phase, only_open=True).count()


class Adjudicating(Adjudicated, WarnsOfFinalising):
    """Keeps the cases in step with the scores."""

    def save_cases(self, phase: Phase, submission: Submitted, outcome: Outcome) -> None:
        ScoredGuess.objects.filter(submission=submission.pk).delete()
        ScoredGuess.objects.bulk_create(
            ScoredGuess(
                submission_id=submission.pk,
                phase=phase,
                case=case_key(call.case),
                qid=call.qid,
                part=call.part,
                guess=call.output.guess,
                position=call.position,
                points=float(worth),
                verdict=(call.adjudication or call.ruling).verdict,
                reason=(call.adjudication or call.ruling).reason,
                doubtful=call.doubtful,
                adjudicated=call.adjudication is not None,
            )
            for call, worth in outcome.cases
            if call.output.guess.strip()
        )

    def reset_cases(self, phase: Phase) -> list[str]:
        ScoredGuess.objects.filter(phase=phase).delete()
        count = len(outdated_decisions(phase))
        note = f"{count:,} adjudications on a changed answer are back at the desk"
        return [note] if count else []

    def finalising_warnings(self, phase: Phase) -> Iterator[str]:
        if count := open_case_count(phase):
            open_cases = f"Cases still open at the desk: {count:,}."
            yield f"{open_cases} The present verdicts on them would stand."
        if phase.protests_end and phase.takes_protests:
            yield f"Teams can protest until {phase.protests_end:%Y-%m-%d %H:%M} UTC."
