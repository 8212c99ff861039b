"""Cases: the guesses that points hang on, grouped over systems."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, QuerySet, Sum

from podium.quizbowl.adjudications import Case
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
from podium.server.quizbowl.adjudication.review import ranks_at_stake, review_of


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
    why: str
    moves_rank: bool


def case_totals(
    phase: Phase, *, having: Mapping[str, object] | None = None
) -> QuerySet[ScoredGuess, Any]:
    """Cases with their totals, those that move most points first. `having` filters guesses."""
    guesses = _at_stake(phase)
    if having:
        guesses = guesses.filter(case__in=guesses.filter(**having).values("case"))
    totals = guesses.values("case").annotate(total=Sum("points"), systems=Count("pk"))
    return totals.order_by("-total", "case")


def open_cases(phase: Phase) -> list[dict[str, Any]]:
    """The totals of the cases that await the desk, each with `why`.

    Protests and decisions on a changed answer come first, and then the review in its order.
    """
    standing = standing_decisions(phase)
    protests = Protest.objects.filter(phase=phase, decision=None)
    asked = [*protests, *outdated_decisions(phase, standing)]
    first = case_totals(phase).filter(case__in={each.case for each in asked})
    found = {total["case"]: total for total in first}
    # From the log, since a guess learns of a decision only when it is rescored.
    closed = {d.case for d in standing if d.last_position is None}
    for row in review_of(phase).rows:
        if (key := case_key(row.case)) not in closed:
            total = {"case": key, "total": row.points, "systems": row.systems}
            found[key] = total | {"why": row.why, "moves_rank": row.could_change_rank}
    return list(found.values())


def _at_stake(phase: Phase) -> QuerySet[ScoredGuess]:
    return ScoredGuess.objects.filter(submission__in=phase.submissions.standing(), points__gt=0)


def summaries(phase: Phase, totals: Sequence[dict[str, Any]]) -> list[CaseSummary]:
    keys = [total["case"] for total in totals]
    guesses = list(
        _at_stake(phase).filter(case__in=keys).order_by("adjudicated", "-doubtful", "position")
    )
    protests = list(Protest.objects.filter(phase=phase, case__in=keys, decision=None))
    found = []
    for total in totals:
        if own := [guess for guess in guesses if guess.case == total["case"]]:
            asked = question_and_line(phase, own[0]) or ("", "")
            positions = sorted({guess.position for guess in own if guess.position})
            reasons = [protest.reason for protest in protests if protest.case == total["case"]]
            found.append(
                CaseSummary(
                    own[0],
                    total["total"],
                    total["systems"],
                    positions,
                    *asked,
                    reasons,
                    total.get("why", ""),
                    total.get("moves_rank", False),
                )
            )
    return found


def open_case_count(phase: Phase) -> int:
    return len(open_cases(phase))


class Adjudicating(Adjudicated, WarnsOfFinalising):
    """Keeps the cases in step with the scores."""

    def save_cases(self, phase: Phase, submission: Submitted, outcome: Outcome) -> None:
        ScoredGuess.objects.filter(submission=submission.pk).delete()
        ScoredGuess.objects.bulk_create(
            ScoredGuess(
                submission_id=submission.pk,
                phase=phase,
                case=case_key(Case.of(each.qid, each.part, each.guess)),
                **{k: v for k, v in each._asdict().items() if k != "matcher_verdict"},
            )
            for each in outcome.cases
            if each.guess.strip()
        )

    def reset_cases(self, phase: Phase) -> list[str]:
        ScoredGuess.objects.filter(phase=phase).delete()
        count = len(outdated_decisions(phase, standing_decisions(phase)))
        note = f"{count:,} adjudications on a changed answer are back at the desk"
        return [note] if count else []

    def finalising_warnings(self, phase: Phase) -> Iterator[str]:
        if count := open_case_count(phase):
            waiting = f"Cases still open at the desk: {count:,}."
            yield f"{waiting} The present verdicts on them would stand."
            yield from ranks_at_stake(phase)
        if phase.released_at and not phase.announced_at:
            yield "No team could protest: the board has been hidden or frozen since the release."
        if phase.protests_end and phase.takes_protests:
            yield f"Teams can protest until {phase.protests_end:%Y-%m-%d %H:%M} UTC."
