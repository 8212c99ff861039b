"""A worker process: DBOS runs the jobs, and a few threads keep house."""

import logging
import os
import signal
import socket
import sys
import threading
import time
import uuid
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NoReturn

from dbos import DBOS, DBOSPortableJSONSerializer
from django.conf import settings
from django.db import DatabaseError, connection

from podium.files import InputError
from podium.server.competitions import registry
from podium.server.competitions.kinds import kind_named
from podium.server.competitions.models import Phase
from podium.server.competitions.protocols import Adjudicated, HasRooms, RunsPrograms
from podium.server.jobs import heartbeats, workflow
from podium.server.jobs.lease import STOPPING
from podium.server.jobs.models import Worker
from podium.server.leaderboards import scores
from podium.server.services import mail
from podium.server.submissions.lanes import lanes_of
from podium.server.web import rate_limits

# DBOS resumes only the workflows of its own version. The one step is safe to repeat, so
# any release can carry on another's, and this must not change.
_APPLICATION_VERSION = "1"
_POLL_SECONDS = 0.25
_GRACE_SECONDS = 60

logger = logging.getLogger(__name__)


def work(kinds: Sequence[str], *, until_input_ends: bool = False) -> NoReturn:
    """Evaluate entries of these kinds until a signal comes, or the parent server dies."""
    name = f"{socket.gethostname()}-{os.getpid()}-{uuid.uuid4().hex[:6]}"
    lanes = _lanes(kinds or list(registry.packages()))
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: STOPPING.set())
    if until_input_ends:
        threading.Thread(target=_stop_when_input_ends, daemon=True).start()

    heartbeats.beat(name, lanes)
    _every(settings.WORKER_TIMEOUT / 6, lambda: heartbeats.beat(name, lanes))
    _launch(name, lanes)
    # Not DBOS schedules, which would write a workflow for each tick.
    _every(1, mail.deliver)
    _every(1, scores.finish_rescores)
    for lane in set(lanes).intersection(registry.packages()):
        _every(5, partial(scores.follow_upgrade, lane))
    _every(600, rate_limits.forget_old)
    for package in registry.packages():
        if isinstance(kind := kind_named(package), Adjudicated):
            _every(5, partial(_tend_cases, package, kind))
        if isinstance(kind, HasRooms):
            _every(3_600, kind.delete_old_rooms)
    connection.close()
    logger.info("Worker %s is taking jobs from: %s", name, ", ".join(lanes) or "no lane")

    reconciler = workflow.Reconciler(lanes)
    while not STOPPING.is_set():
        _do(reconciler.reconcile, _POLL_SECONDS)
    DBOS.destroy(workflow_completion_timeout_sec=_GRACE_SECONDS)
    with suppress(DatabaseError):
        Worker.objects.filter(pk=name).delete()
    os._exit(0)  # Python would join the thread of an evaluation that outlasted the grace.


def _stop_when_input_ends() -> None:
    sys.stdin.read()
    STOPPING.set()


def _lanes(kinds: Sequence[str]) -> list[str]:
    lanes, known = [], registry.packages()
    for name in kinds:
        if name not in known:
            raise InputError(f"--only takes {' or '.join(known)}, not {name}")
        if isinstance(kind := kind_named(name), RunsPrograms) and (cause := kind.check_host()):
            logger.warning("This worker leaves %s entries in the queue: %s", name, cause)
        else:
            lanes += lanes_of(name)
    return lanes


def _launch(name: str, lanes: list[str]) -> None:
    database = settings.DATABASE_URL.replace("postgres://", "postgresql://", 1)
    DBOS(
        config={
            "name": "podium",
            "system_database_url": database or f"sqlite:///{settings.DATA / 'jobs.sqlite3'}",
            "sys_db_pool_size": 8,
            "application_version": _APPLICATION_VERSION,
            "executor_id": name,
            "serializer": DBOSPortableJSONSerializer(),
            "log_level": "ERROR",
        }
    )
    DBOS.listen_queues(lanes)
    DBOS.launch()
    for lane in lanes:
        DBOS.register_queue(lane, worker_concurrency=1, polling_interval_sec=_POLL_SECONDS)


def _tend_cases(name: str, kind: Adjudicated) -> None:
    for phase in Phase.objects.filter(competition__kind=name):
        kind.tend_cases(phase)


def _every(seconds: float, chore: Callable[[], object]) -> None:
    def repeat() -> None:
        while True:
            _do(chore, seconds)

    threading.Thread(target=repeat, daemon=True).start()


def _do(chore: Callable[[], object], then_wait: float) -> None:
    try:
        chore()
    except Exception:
        logger.exception("A chore failed, and will be tried again")
        connection.close()
        time.sleep(1)
    time.sleep(then_wait)
