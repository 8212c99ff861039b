"""The DBOS workflow, and the reconciler that keeps its queues true to the submissions table."""

import time
from collections.abc import Collection
from contextlib import closing

from dbos import DBOS, SetEnqueueOptions, SetWorkflowID
from django.conf import settings
from django.db import connection
from django.db.models import F

from podium.server.jobs import heartbeats
from podium.server.jobs.evaluation import MOST_ATTEMPTS, evaluate
from podium.server.submissions.models import UNFINISHED, Submission

_ALIVE = ("ENQUEUED", "PENDING", "DELAYED")
_running: set[str] = set()
"""The workflows that have a thread in this process."""


@DBOS.workflow(name="evaluate", max_recovery_attempts=None)
def _workflow(submission_id: str, turn: int) -> None:
    _running.add(name := _name(submission_id, turn))
    try:
        _step(submission_id, turn)
    finally:
        _running.discard(name)


# Workflows in the tables name their steps. One that an earlier release began may replay this
# step's result and end at once, and then the reconciler gives its submission another.
@DBOS.step(
    name="advance",
    retries_allowed=True,
    max_attempts=MOST_ATTEMPTS + 1,  # The last start only marks the submission as failed.
    interval_seconds=3,
    backoff_rate=3,
    max_interval_seconds=60,
)
def _step(submission_id: str, turn: int) -> None:
    with closing(connection):
        evaluate(submission_id, turn)


def _name(submission_id: object, turn: int) -> str:
    return f"{submission_id}.{turn}"


class Reconciler:
    """Gives every unfinished submission a live workflow.

    DBOS cannot enqueue inside a transaction of Django's, and its tables are in no backup. So the
    row is written first, and enqueued here.
    """

    def __init__(self, lanes: Collection[str]) -> None:
        self._lanes = list(lanes)
        self._known: set[str] = set()
        self._threadless: set[str] = set()
        self._next_sweep = 0.0

    def reconcile(self) -> None:
        if time.monotonic() >= self._next_sweep:
            self._sweep()
            self._next_sweep = time.monotonic() + settings.WORKER_TIMEOUT / 6
        self._enqueue()

    def _enqueue(self) -> None:
        """Give each unfinished row a workflow. An id that DBOS has seen starts nothing new."""
        rows = Submission.objects.filter(status__in=UNFINISHED, lane__in=self._lanes)
        for pk, turn, lane, received_at in rows.values_list("pk", "turn", "lane", "received_at"):
            if (name := _name(pk, turn)) in self._known:
                continue
            # By the minute received, so that one that a stopping worker put down keeps its place.
            minute = int(received_at.timestamp() // 60)
            with SetWorkflowID(name), SetEnqueueOptions(priority=minute):
                handle = DBOS.enqueue_workflow(lane, _workflow, str(pk), turn)
            if handle.get_status().status in _ALIVE:
                self._known.add(name)
            else:
                # If its workflow is over and the row is still unfinished, it needs another.
                rows.filter(pk=pk, turn=turn).update(turn=F("turn") + 1)

    def _sweep(self) -> None:
        """Hand dead workers' jobs on, and forget the workflows that have ended."""
        alive = DBOS.list_workflows(status=list(_ALIVE), load_input=False, load_output=False)
        self._known = {workflow.workflow_id for workflow in alive}
        owners = {w.executor_id for w in alive if w.status == "PENDING" and w.executor_id}
        # Asked second: a worker beats before it takes a job, so one that has just come is in it.
        if dead := owners.difference(heartbeats.living().values_list("pk", flat=True)):
            DBOS.recover_workflows(sorted(dead))
        mine = (w for w in alive if w.status == "PENDING" and w.executor_id == DBOS.executor_id)
        self._free_lanes({workflow.workflow_id for workflow in mine} - _running)

    def _free_lanes(self, threadless: set[str]) -> None:
        """Cancel the workflows whose end DBOS could not write down, as on a full disk.

        Each would hold its lane for as long as this worker lives. One that is only just starting
        or ending looks the same, but not for two sweeps in a row.
        """
        for name in threadless & self._threadless:
            DBOS.cancel_workflow(name)
        self._threadless = threadless
