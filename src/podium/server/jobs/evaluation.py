"""Taking one submission from the queue to its score, a batch at a time."""

import logging
from collections.abc import Generator
from contextlib import closing, suppress
from typing import Literal

from podium.server import scores
from podium.server.jobs.lanes import lane_for
from podium.server.jobs.lease import Lease, LeaseLost, Paused
from podium.server.kinds import kind_of
from podium.server.models import Phase, Status

MOST_ATTEMPTS = 5

logger = logging.getLogger(__name__)

Step = Literal["more", "done", "retry", "paused"]


class Evaluation:
    """Each call of `advance` is one idempotent step.

    Between steps it keeps what is slow to set up, such as a running system. None of that is needed
    to carry on: a new Evaluation, on any worker, starts from the submission's row and checkpoints.
    """

    def __init__(self, submission_id: str, turn: int) -> None:
        self._name = submission_id, turn
        self._lease: Lease | None = None
        self._batches: Generator[None] | None = None

    def advance(self) -> Step:
        try:
            if self._batches is None:
                self._lease = Lease.take(*self._name)
                self._batches = _batches(self._lease)
            next(self._batches)
        except (StopIteration, LeaseLost):
            return "done"
        except Paused:
            self._note(attempts=0)
            return "paused"
        except Exception as error:
            logger.exception("Evaluating submission %s failed", self._name[0])
            self._note(error=f"{type(error).__name__}: {error}")
            return "retry"
        return "more"

    def close(self) -> None:
        if self._batches is not None:
            self._batches.close()
        self._batches = self._lease = None

    def _note(self, **fields: object) -> None:
        lease = self._lease
        self.close()
        if lease is not None:
            with suppress(LeaseLost):
                lease.write(**fields)


def _batches(lease: Lease) -> Generator[None]:
    submission = lease.submission
    if submission.attempts > MOST_ATTEMPTS:
        # The slot comes back, unless this is a rescoring and the team has had its score.
        error = submission.error or f"Its worker died {MOST_ATTEMPTS} times."
        counted = submission.scored_at is not None
        lease.write(status=Status.FAILED, error=error, counted=counted, lease=None)
    elif submission.status == Status.TRIAL:
        _trial(lease)
    else:
        yield from _evaluate(lease)


def _trial(lease: Lease) -> None:
    phase = lease.submission.phase
    lease.pause_if_stopping()
    if (failure := kind_of(phase).try_out(lease, phase.edition)) is not None:
        lease.write(status=Status.REJECTED, error=failure, counted=False, lease=None)
    else:
        lane, turn = lane_for(phase, Status.QUEUED), lease.submission.turn + 1
        lease.write(status=Status.QUEUED, lane=lane, turn=turn, attempts=0, error="", lease=None)


def _evaluate(lease: Lease) -> Generator[None]:
    submission = lease.submission
    lease.write(status=Status.RUNNING)
    while True:
        lease.pause_if_stopping()
        edition = Phase.objects.get(pk=submission.phase_id).edition
        with closing(kind_of(submission.phase).evaluate(lease, edition)) as work:
            for progress in work:
                if progress > submission.progress:
                    lease.write(progress=progress, attempts=1)
                yield
                lease.pause_if_stopping()
        if scores.settle(lease, edition):
            return
