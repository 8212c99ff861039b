"""Emailing a team that its entry failed. It is told nothing that could carry a secret out."""

from uuid import UUID

from podium.server.competitions.kinds import kind_of
from podium.server.competitions.protocols import RunsPrograms
from podium.server.submissions.disclosure import disclose
from podium.server.submissions.models import Status, Submission

_LONGEST_CAUSE = 5_000


def tell_of_failure(pk: UUID) -> None:
    """Send nothing if there was no failure, or none of which the team may know yet."""
    submission = Submission.objects.select_related("phase__competition", "enrolment").get(pk=pk)
    shown, phase = disclose(submission), submission.phase
    # Failed calls on public questions give nothing away, so they do not wait for the scores.
    may_know = shown.status == Status.SCORED and (phase.verdicts_public or not phase.sealed)
    if shown.status in (Status.REJECTED, Status.FAILED):
        cause = shown.error
    elif may_know and isinstance(kind := kind_of(phase), RunsPrograms):
        if not (cause := kind.failed_calls(submission)):
            return
    else:
        return
    submission.enrolment.team.send_mail(
        "submissions/failed.txt", submission=submission, shown=shown, cause=cause[:_LONGEST_CAUSE]
    )
