"""What an organiser does to a phase and its entries, short of finalising."""

from collections.abc import Iterator
from itertools import permutations

from django.db import transaction
from django.utils import timezone

from podium.server.accounts.models import Enrolment
from podium.server.competitions.models import Phase
from podium.server.jobs.resuming import resume_all
from podium.server.leaderboards import scores
from podium.server.services import mail
from podium.server.submissions.models import Submission
from podium.server.web.refusals import Refusal


def close(phase: Phase) -> None:
    with phase.unfinalised() as phase:
        if phase.state != "open":
            raise Refusal("only an open phase can be closed")
        phase.closed_at = timezone.now()
        phase.save()


def release(phase: Phase) -> None:
    """Make the questions, answers and reports public. It cannot be undone."""
    with phase.unfinalised() as phase:
        if not phase.has_ended:
            raise Refusal("a phase must close before it is released")
        if phase.released_at is None:
            phase.released_at, phase.hidden = timezone.now(), None
            phase.save()
            if found := list(leaks()):
                raise Refusal(*found)
            _set_frozen(phase, frozen=False)
            teams = phase.submissions.values_list("enrolment__team__account__email", flat=True)
            for address in set(teams):
                mail.send(address, "organiser/released.txt", phase=phase)


def leaks() -> Iterator[str]:
    """Each secret phase, still to close, whose questions another phase of the site gives away."""
    for shown, secret in permutations(Phase.objects.select_related("edition", "competition"), 2):
        exposed = (shown.public or shown.released_at) and not (secret.public or secret.has_ended)
        if exposed and set(shown.edition.subjects).intersection(secret.edition.subjects):
            yield f"{shown} would give away questions of {secret}, which has not closed"


def hide(phase: Phase, *, hidden: bool) -> None:
    if phase.under_seal and not hidden:
        raise Refusal("a program's score can carry secret questions out; release the phase first")
    Phase.objects.filter(pk=phase.pk).update(hidden=hidden)


def freeze(phase: Phase, *, frozen: bool) -> None:
    with phase.unfinalised() as phase:
        _set_frozen(phase, frozen=frozen)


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
        scores.choose_best(phase, submission__enrolment=submission.enrolment)
        subject = f"submission {submission.name} to {phase}"
        mail.send(
            submission.enrolment.team.account.email,
            "organiser/disqualified.txt",
            what=subject,
            reason=reason,
        )


@transaction.atomic
def disqualify_team(enrolment: Enrolment, reason: str) -> None:
    """From every phase that is not yet final. An empty reason reinstates the team."""
    phases = [phase.locked() for phase in enrolment.competition.phases.all()]
    enrolment = Enrolment.objects.select_for_update(no_key=True).get(pk=enrolment.pk)
    for phase in phases:
        if phase.finalised_at is None:
            # A submission that was disqualified for a reason of its own keeps that.
            own = enrolment.submissions.filter(
                phase=phase, disqualification=enrolment.disqualification
            )
            own.update(disqualification=reason)
            scores.choose_best(phase, submission__enrolment=enrolment)
    enrolment.disqualification = reason
    enrolment.save()
    subject = f"team in {enrolment.competition}"
    mail.send(
        enrolment.team.account.email, "organiser/disqualified.txt", what=subject, reason=reason
    )


def _set_frozen(phase: Phase, *, frozen: bool) -> None:
    phase.frozen_at = (phase.frozen_at or timezone.now()) if frozen else None
    phase.save()
    scores.choose_best(phase)
