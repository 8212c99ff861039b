"""The DBOS workflow, and the reconciler that keeps its queues true to the submissions table."""

import threading
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from dbos import DBOS, SetWorkflowID
from django.conf import settings
from django.db import connection
from django.db.models import F

from podium.server.jobs import heartbeats
from podium.server.jobs.evaluation import Evaluation, Step
from podium.server.jobs.lease import STOPPING
from podium.server.models import Submission
from podium.server.models.submissions import UNFINISHED

_ALIVE = ("ENQUEUED", "PENDING", "DELAYED")
_LONGEST_WAIT = 60

busy: set[Evaluation] = set()
"""The evaluations that a stop of this process would cut off in mid-call."""


# Attempts are capped on the submission's row, where progress can reset them.
@DBOS.workflow(name="evaluate", max_recovery_attempts=None)
def evaluate(submission_id: str, turn: int) -> None:
    evaluation, wait = Evaluation(submission_id, turn), 1
    try:
        while (step := _advance(evaluation)) != "done":
            if step == "retry":
                DBOS.sleep(wait := min(3 * wait, _LONGEST_WAIT))
    finally:
        evaluation.close()


@DBOS.step(name="advance")
def _advance(evaluation: Evaluation) -> Step:
    with _in_hand(evaluation):
        step = evaluation.advance()
    if step == "paused" and STOPPING.is_set():
        # The process is about to end. Left pending, the workflow goes to another worker.
        threading.Event().wait()
    return step


@contextmanager
def _in_hand(evaluation: Evaluation) -> Iterator[None]:
    busy.add(evaluation)
    try:
        yield
    finally:
        connection.close()
        busy.discard(evaluation)


class Reconciler:
    """DBOS enqueues outside Django's transactions, so rows are written first and enqueued here."""

    def __init__(self, lanes: Collection[str]) -> None:
        self._lanes = list(lanes)
        self._known: set[str] = set()
        self._next_sweep = 0.0

    def reconcile(self) -> None:
        if time.monotonic() >= self._next_sweep:
            self._sweep()
            self._next_sweep = time.monotonic() + settings.WORKER_TIMEOUT / 6
        self._enqueue()

    def _enqueue(self) -> None:
        """Give each unfinished row a workflow. An id that DBOS has seen starts nothing new."""
        rows = Submission.objects.filter(status__in=UNFINISHED, lane__in=self._lanes)
        for pk, turn, lane in rows.values_list("pk", "turn", "lane"):
            if (name := f"{pk}.{turn}") in self._known:
                continue
            with SetWorkflowID(name):
                handle = DBOS.enqueue_workflow(lane, evaluate, str(pk), turn)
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
