"""What an organiser does to a phase and its entries, short of finalising."""

from collections.abc import Iterator
from itertools import permutations

from django.db import transaction
from django.utils import timezone

from podium.server.accounts.models import Enrolment, Team
from podium.server.competitions.models import Phase
from podium.server.jobs.resuming import resume_all
from podium.server.leaderboards import freezing, scores
from podium.server.submissions.models import Submission
from podium.server.submissions.notices import tell_of_failure
from podium.server.web.refusals import Refusal


def close(phase: Phase) -> None:
    with phase.unfinalised() as phase:
        if phase.state != "open":
            raise Refusal("only an open phase can be closed")
        phase.closed_at = timezone.now()
        phase.save()


def release(phase: Phase) -> None:
    """Make the questions public, and the results unless they are held back. It cannot be undone."""
    with phase.unfinalised() as phase:
        if not phase.has_ended:
            raise Refusal("a phase must close before it is released")
        if phase.released_at is None:
            phase.released_at = timezone.now()
            phase.save()
            if found := list(leaks()):
                raise Refusal(*found)
            _announce(phase)


def leaks() -> Iterator[str]:
    """Each secret phase, still to close, whose questions another phase of the site gives away."""
    for shown, secret in permutations(Phase.objects.select_related("edition", "competition"), 2):
        exposed = (shown.public or shown.released_at) and not (secret.public or secret.has_ended)
        if exposed and set(shown.edition.subjects).intersection(secret.edition.subjects):
            yield f"{shown} would give away questions of {secret}, which has not closed"


def hide(phase: Phase) -> None:
    Phase.objects.filter(pk=phase.pk).update(hidden=True)


@transaction.atomic
def show(phase: Phase) -> None:
    """Undo `hide`, and nothing more."""
    phase = phase.locked()
    if not (phase.hidden or phase.scores_due):
        raise Refusal(f"you have not hidden these scores: they wait until {phase.scores_wait_for}")
    phase.hidden = False
    phase.save()
    _announce(phase)


@transaction.atomic
def freeze(phase: Phase) -> None:
    freezing.freeze(phase.locked())


@transaction.atomic
def unfreeze(phase: Phase) -> None:
    freezing.unfreeze(phase := phase.locked())
    _announce(phase)


def rescore(phase: Phase) -> None:
    """Score everything again, with whatever code and models the workers now have."""
    with phase.unfinalised() as phase:
        edition = phase.edition
        edition.pk, edition.scorer = None, None
        edition.save()
        scores.start_again(phase, edition)
        resume_all(phase)


def disqualify(submission: Submission, reason: str) -> None:
    """An empty reason reinstates it."""
    with submission.phase.unfinalised() as phase:
        Submission.objects.filter(pk=submission.pk).update(disqualification=reason)
        subject = f"submission {submission.name} to {phase}"
        team = submission.enrolment.team
        team.send_mail("organiser/disqualified.txt", what=subject, reason=reason)


@transaction.atomic
def disqualify_team(enrolment: Enrolment, reason: str) -> None:
    """From every phase while it is not final. An empty reason reinstates the team."""
    Enrolment.objects.filter(pk=enrolment.pk).update(disqualification=reason)
    subject = f"team in {enrolment.competition}"
    enrolment.team.send_mail("organiser/disqualified.txt", what=subject, reason=reason)


def _announce(phase: Phase) -> None:
    """Tell the teams, the first time that a released phase's results are open to them."""
    if phase.released_at and phase.verdicts_public and not phase.announced_at:
        phase.announced_at = timezone.now()
        phase.save()
        for team in Team.objects.filter(enrolments__submissions__phase=phase).distinct():
            team.send_mail("organiser/released.txt", phase=phase)
        for held_back in phase.submissions.filter(counted=True) if phase.sealed else ():
            tell_of_failure(held_back.pk)
