"""Carrying on with evaluations that the site failed."""

from contextlib import suppress

from django.db.models import F

from podium.server.accounts.models import Enrolment
from podium.server.competitions.models import Phase
from podium.server.submissions import quotas
from podium.server.submissions.lanes import lane_for, long_trial_lane
from podium.server.submissions.models import Status, Submission
from podium.server.web.refusals import Refusal


def resume(submission: Submission) -> None:
    """The submission takes its slot again."""
    with submission.phase.unfinalised() as phase:
        enrolment = Enrolment.objects.select_for_update(no_key=True).get(pk=submission.enrolment_id)
        submission.refresh_from_db()
        if submission.status != Status.FAILED:
            raise Refusal("only a failed evaluation can be resumed")
        allowed = quotas.quota(enrolment, phase, submission.track, submission.received_at)
        if not submission.counted and allowed.left == 0:
            raise Refusal("the team has since used the slot that this gave back")
        trials = (lane_for(phase, Status.TRIAL), long_trial_lane(phase.competition.kind))
        status = Status.TRIAL if submission.lane in trials else Status.QUEUED
        Submission.objects.filter(pk=submission.pk).update(
            status=status, turn=F("turn") + 1, attempts=0, counted=True
        )


def resume_all(phase: Phase) -> None:
    """Those whose slots have since been used stay failed."""
    for submission in phase.submissions.filter(status=Status.FAILED):
        with suppress(Refusal):
            resume(submission)
