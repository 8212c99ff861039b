"""Taking one submission from the queue to its score."""

import logging
from contextlib import closing, suppress
from typing import cast

from django.db import transaction
from django.utils import timezone

from podium.errors import HostError
from podium.server.competitions.kinds import kind_of
from podium.server.competitions.models import Edition
from podium.server.competitions.protocols import RunsPrograms
from podium.server.jobs import disk
from podium.server.jobs.lease import Evaluates, GaveUp, Lease, LeaseLost, Paused
from podium.server.leaderboards import scores
from podium.server.services.disk import ran_out
from podium.server.submissions.lanes import lane_for, long_trial_lane
from podium.server.submissions.models import Status
from podium.server.submissions.notices import tell_of_failure

MOST_ATTEMPTS = 5
"""Starts with no progress. DBOS counts errors and deaths apart, and progress resets neither."""
TRIAL_SECONDS = 60.0
"""How long a trial may hold the lane in which every team's trials begin."""

logger = logging.getLogger(__name__)


def evaluate(submission_id: str, turn: int) -> None:
    """Safe to repeat on any worker: it starts from the submission's row and checkpoints."""
    with suppress(LeaseLost, Paused):
        disk.wait_for_room()
        lease = Lease.take(submission_id, turn)
        try:
            lease.pause_if_stopping()
            disk.with_room(lambda: _work(lease))
        except Paused:
            lease.write(attempts=0)
        except LeaseLost:
            return
        except GaveUp as error:
            logger.error("Evaluating submission %s failed: %s", submission_id, error)
            _fail(lease, str(error))
        except Exception as error:
            logger.exception("Evaluating submission %s failed", submission_id)
            lease.write(error=f"{type(error).__name__}: {error}", public_cause=_public_cause(error))
            raise


def _public_cause(error: Exception) -> str:
    if ran_out(error):
        return "its disk had no room for the entry"
    return getattr(error, "public_cause", "it met an unexpected error, which it has logged")


def _work(lease: Lease) -> None:
    lease.reload()
    submission = lease.submission
    if submission.attempts > MOST_ATTEMPTS:
        _fail(lease, submission.error or f"Its worker died {MOST_ATTEMPTS} times.")
    elif submission.status == Status.TRIAL:
        _trial(lease)
    else:
        rescoring = submission.scored_at is not None
        _score(lease)
        if not rescoring:
            tell_of_failure(submission.pk)


def _fail(lease: Lease, error: str) -> None:
    submission = lease.submission
    if not submission.error:
        lease.write(public_cause="the worker that ran it kept stopping")
    # An entry that has read a secret question could make the site fail in order to signal it.
    # A run has its first checkpoint before the entry is started.
    begun = bool(submission.record) or submission.checkpoints.exists()
    # Otherwise the slot comes back, unless this is a rescoring and the team has had its score.
    counted = (submission.phase.under_seal and begun) or submission.scored_at is not None
    _end(lease, Status.FAILED, error, counted=counted)


@transaction.atomic
def _end(lease: Lease, status: Status, error: str, *, counted: bool) -> None:
    lease.write(status=status, error=error, counted=counted, lease=None)
    tell_of_failure(lease.submission.pk)


def _trial(lease: Lease) -> None:
    phase = lease.submission.phase
    kind = cast(RunsPrograms, kind_of(phase))
    long_lane = long_trial_lane(phase.competition.kind)
    budget = None if lease.submission.lane == long_lane else TRIAL_SECONDS
    try:
        failure = kind.run_trial(phase.edition, lease.submission, budget)
    except HostError as error:
        if budget is None:
            raise
        lease.pause_if_stopping()
        logger.info("Submission %s goes on to a long trial: %s", lease.submission.pk, error)
        _join(lease, long_lane, Status.TRIAL)
        return
    if failure is not None:
        lease.pause_if_stopping()  # Whatever stops this worker may have stopped the entry too.
        _end(lease, Status.REJECTED, failure, counted=False)
    else:
        _join(lease, lane_for(phase, Status.QUEUED), Status.QUEUED)


def _join(lease: Lease, lane: str, status: Status) -> None:
    turn = lease.submission.turn + 1
    lease.write(status=status, lane=lane, turn=turn, attempts=0, error="", lease=None)


def _score(lease: Lease) -> None:
    def finish() -> bool:
        lease.write(status=Status.SCORED, scored_at=timezone.now(), error="", lease=None)
        return True

    submission, evaluated = lease.submission, None
    lease.write(status=Status.RUNNING)
    while True:
        phase = scores.current_phase(submission)
        if phase.edition != evaluated:  # At first, and after a correction in the meantime.
            _run_batches(lease, evaluated := phase.edition)
        elif scores.save_score(submission, phase, finish):
            return


def _run_batches(lease: Lease, edition: Edition) -> None:
    if isinstance(kind := kind_of(lease.submission.phase), Evaluates):
        with closing(kind.evaluate(lease, edition)) as batches:
            for progress in batches:
                lease.advance(progress)
                lease.pause_if_stopping()
