"""The adjudication desk's work: open cases, decisions, reversals and protests."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import Count, F, Q, QuerySet, Sum

from podium.quizbowl.adjudications import TOSSUP
from podium.server import scores
from podium.server.decisions import REVERSED, answer_line, outdated_decisions, standing_decisions
from podium.server.kinds import kind_of
from podium.server.models import Account, Decision, Phase, Protest, Stake, Submission, Team
from podium.server.models.adjudication import Guess
from podium.server.phases import unfinalised
from podium.server.refusals import Refusal

# So many are rescored before the desk answers. Workers take the rest, a moment later.
_REFRESHED_AT_ONCE = 30
_PLAIN_REASONS = {
    "accept": "Equivalent to the answer.",
    "reject": "Not equivalent to the answer.",
    REVERSED: "The decision is withdrawn.",
}


@dataclass(frozen=True)
class CaseFile:
    """One guess at one question, over all the systems that made it, none of them named."""

    stake: Stake
    points: float
    systems: int
    positions: list[int]
    question: str
    answer_line: str
    protests: list[str]


def cases(
    phase: Phase, *, only_open: bool = False, having: Mapping[str, object] | None = None
) -> QuerySet[Stake, Any]:
    """Cases with their totals, those that move most points first. `having` filters stakes."""
    stakes = Stake.objects.filter(phase=phase, submission__disqualification="")
    if having:
        stakes = stakes.filter(case__in=stakes.filter(**having).values("case"))
    if only_open:
        # From the log too, since a stake learns of a decision only when it is rescored.
        closed = [d.case for d in standing_decisions(phase) if d.last_position is None]
        doubts = stakes.filter(doubtful=True, adjudicated=False).exclude(case__in=closed)
        protests = Protest.objects.filter(phase=phase, decision=None)
        stakes = stakes.filter(
            Q(case__in=doubts.values("case"))
            | Q(case__in=protests.values("case"))
            | Q(case__in=[d.case for d in outdated_decisions(phase)])
        )
    totals = stakes.values("case").annotate(total=Sum("points"), systems=Count("pk"))
    return totals.order_by("-total", "case")


def case_files(phase: Phase, totals: Sequence[dict[str, Any]]) -> list[CaseFile]:
    keys = [total["case"] for total in totals]
    stakes = list(
        Stake.objects.filter(phase=phase, case__in=keys).order_by(
            "adjudicated", "-doubtful", "position"
        )
    )
    protests = list(Protest.objects.filter(phase=phase, case__in=keys, decision=None))
    files = []
    for total in totals:
        if own := [stake for stake in stakes if stake.case == total["case"]]:
            asked = kind_of(phase).asked(phase.edition, own[0].qid, own[0].part) or ("", "")
            positions = sorted({stake.position for stake in own if stake.position})
            reasons = [protest.reason for protest in protests if protest.case == total["case"]]
            files.append(
                CaseFile(own[0], total["total"], total["systems"], positions, *asked, reasons)
            )
    return files


def decide(
    phase: Phase,
    case: str,
    verdict: str,
    *,
    by: Account | None,
    reason: str = "",
    last_position: int | None = None,
) -> Decision:
    """Add a line to the log, and rescore everyone whom it touches."""
    with unfinalised(phase) as phase:
        log = Decision.objects.filter(phase=phase, case=case)
        guess = log.first() or _stake(phase, case)
        if last_position and guess.part != TOSSUP:
            raise Refusal("only a tossup has positions", status=422)
        earlier = log.filter(last_position=last_position).last()
        if verdict == REVERSED and (earlier is None or earlier.verdict == REVERSED):
            raise Refusal("that case has no decision to reverse")
        decision = Decision.objects.create(
            **_naming(guess),
            answer_line=answer_line(phase, guess) or "",
            verdict=verdict,
            last_position=last_position,
            reason=reason.strip() or _PLAIN_REASONS[verdict],
            decided_by=by,
        )
        protests = Protest.objects.filter(phase=phase, case=case)
        if verdict == REVERSED:
            protests.filter(decision__in=log.filter(last_position=last_position)).update(
                decision=None
            )
        else:
            protests.filter(decision=None).update(decision=decision)
        Phase.objects.filter(pk=phase.pk).update(revision=F("revision") + 1)
        touched = Submission.objects.filter(stakes__phase=phase, stakes__case=case)
        touched.update(stale=True)
    for submission in touched[:_REFRESHED_AT_ONCE]:
        scores.refresh(submission)
    return decision


def protest(phase: Phase, case: str, team: Team, reason: str) -> Protest:
    """Ask for a verdict to be looked at, on the team's own guess or on a rival's."""
    with transaction.atomic():
        if not phase.locked().takes_protests:
            raise Refusal("this phase takes no protests now")
        if not phase.submissions.filter(enrolment__team=team, disqualification="").exists():
            raise Refusal("only a team that took part in this phase can protest", status=403)
        if Protest.objects.filter(phase=phase, case=case, team=team).exists():
            raise Refusal("your team has already protested this verdict")
        return Protest.objects.create(**_naming(_stake(phase, case)), team=team, reason=reason)


def _stake(phase: Phase, case: str) -> Stake:
    if (stake := Stake.objects.filter(phase=phase, case=case).first()) is None:
        raise Refusal("no submission in this phase made that guess", status=404)
    return stake


def _naming(guess: Guess) -> dict[str, Any]:
    return {name: getattr(guess, name) for name in ("phase_id", "case", "qid", "part", "guess")}
