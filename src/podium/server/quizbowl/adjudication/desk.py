"""Deciding cases, reversing decisions, and protesting verdicts."""

from typing import Any

from django.db import transaction
from django.db.models import F

from podium.quizbowl.adjudications import TOSSUP
from podium.server.accounts.models import Team
from podium.server.competitions.models import Phase
from podium.server.leaderboards import scores
from podium.server.quizbowl.adjudication.decisions import REVERSED, answer_line
from podium.server.quizbowl.adjudication.models import Decision, Guess, Protest, ScoredGuess
from podium.server.submissions.models import Submission
from podium.server.web.refusals import Refusal

# So many are rescored before the desk answers. Workers take the rest, a moment later.
_REFRESHED_AT_ONCE = 30
_PLAIN_REASONS = {
    "accept": "Equivalent to the answer.",
    "reject": "Not equivalent to the answer.",
    REVERSED: "The decision is withdrawn.",
}


def decide(
    phase: Phase,
    case: str,
    verdict: str,
    *,
    by: int | None,
    reason: str = "",
    last_position: int | None = None,
) -> Decision:
    """Add a line to the log, and rescore everyone whom it touches. `by` is an account's id."""
    with phase.unfinalised() as phase:
        log = Decision.objects.filter(phase=phase, case=case)
        guess = log.first() or _any_guess(phase, case)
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
            decided_by_id=by,
        )
        protests = Protest.objects.filter(phase=phase, case=case)
        if verdict == REVERSED:
            protests.filter(decision__in=log.filter(last_position=last_position)).update(
                decision=None
            )
        else:
            protests.filter(decision=None).update(decision=decision)
        Phase.objects.filter(pk=phase.pk).update(revision=F("revision") + 1)
        touched = Submission.objects.filter(guesses__phase=phase, guesses__case=case)
        touched.update(stale=True)
    for submission in touched[:_REFRESHED_AT_ONCE]:
        scores.refresh(submission)
    return decision


def protest(phase: Phase, case: str, team: Team, reason: str) -> Protest:
    """Ask for a verdict to be looked at, on the team's own guess or on a rival's."""
    with transaction.atomic():
        if not phase.locked().takes_protests:
            raise Refusal("this phase takes no protests now")
        if not phase.submissions.standing().filter(enrolment__team=team).exists():
            raise Refusal("only a team that took part in this phase can protest", status=403)
        if Protest.objects.filter(phase=phase, case=case, team=team).exists():
            raise Refusal("your team has already protested this verdict")
        return Protest.objects.create(**_naming(_any_guess(phase, case)), team=team, reason=reason)


def _any_guess(phase: Phase, case: str) -> ScoredGuess:
    if (guess := ScoredGuess.objects.filter(phase=phase, case=case, points__gt=0).first()) is None:
        raise Refusal("no submission in this phase made that guess", status=404)
    return guess


def _naming(guess: Guess) -> dict[str, Any]:
    return {name: getattr(guess, name) for name in ("phase_id", "case", "qid", "part", "guess")}
