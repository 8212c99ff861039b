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
from typing import NoReturn

from dbos import DBOS, DBOSPortableJSONSerializer
from django.conf import settings
from django.db import DatabaseError, connection

from podium.files import InputError
from podium.server import mail, rate_limits, scores, startup
from podium.server.jobs import heartbeats, workflow
from podium.server.jobs.lanes import lanes_of
from podium.server.jobs.lease import STOPPING
from podium.server.kinds import KINDS
from podium.server.models import Status, Submission, Worker
from podium.server.rooms import opening

# DBOS resumes only the workflows of its own version. The steps here are one idempotent call, so
# any release can carry on another's, and this must not change.
_APPLICATION_VERSION = "1"
_POLL_SECONDS = 0.25
_GRACE_SECONDS = 60

logger = logging.getLogger(__name__)


def work(kinds: Sequence[str], *, until_input_ends: bool = False) -> NoReturn:
    """Evaluate entries of these kinds until a signal comes, or the parent server dies."""
    name = f"{socket.gethostname()}-{os.getpid()}-{uuid.uuid4().hex[:6]}"
    lanes = _lanes(kinds or list(KINDS))
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: STOPPING.set())
    if until_input_ends:
        threading.Thread(target=_stop_when_input_ends, daemon=True).start()

    heartbeats.beat(name, lanes)
    _every(settings.WORKER_TIMEOUT / 6, lambda: heartbeats.beat(name, lanes))
    with startup.alone():
        _launch(name, lanes)
    _every(1, mail.deliver)
    _every(1, _refresh_stale)
    _every(600, rate_limits.forget_old)
    _every(3_600, opening.forget_old)
    _every(_POLL_SECONDS, workflow.Reconciler(lanes).reconcile)
    connection.close()
    logger.info("Worker %s is taking jobs from: %s", name, ", ".join(lanes) or "no lane")

    while not STOPPING.is_set():
        time.sleep(0.1)
    deadline = time.monotonic() + _GRACE_SECONDS
    time.sleep(_POLL_SECONDS)
    while workflow.busy and time.monotonic() < deadline:
        time.sleep(0.1)
    with suppress(DatabaseError):
        Worker.objects.filter(pk=name).delete()
    os._exit(0)  # Paused workflows wait for ever, on threads that Python would join.


def _stop_when_input_ends() -> None:
    sys.stdin.read()
    STOPPING.set()


def _lanes(kinds: Sequence[str]) -> list[str]:
    lanes = []
    for kind in kinds:
        if kind not in KINDS:
            raise InputError(f"--only takes {' or '.join(KINDS)}, not {kind}")
        if obstacle := KINDS[kind].obstacle():
            logger.warning("This worker leaves %s entries in the queue: %s", kind, obstacle)
        else:
            lanes += lanes_of(kind)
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


def _refresh_stale() -> None:
    # In no fixed order, so that workers seldom do the same one.
    for submission in Submission.objects.filter(stale=True, status=Status.SCORED).order_by("?"):
        scores.refresh(submission)


def _every(seconds: float, chore: Callable[[], object]) -> None:
    def repeat() -> None:
        while True:
            try:
                chore()
            except Exception:
                logger.exception("A chore failed, and will be tried again")
                connection.close()
                time.sleep(1)
            time.sleep(seconds)

    threading.Thread(target=repeat, daemon=True).start()
