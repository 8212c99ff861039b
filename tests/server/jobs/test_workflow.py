"""DBOS's part, with real workers: retries, the order of the queue, and an older release's jobs."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from tests.server.entries import AUDIO, answers, competition_files, edit
from tests.server.live import Site, eventually

# The workflow as release 0.1.0 shaped it, in a worker that dies with the given steps behind it.
OLD_WORKER = """
import json, os, sys, threading
from dbos import DBOS, DBOSPortableJSONSerializer, SetWorkflowID
url, steps = sys.argv[1], json.loads(sys.argv[2])
reached = threading.Semaphore(0)

@DBOS.step(name="advance")
def advance(pk):
    if not steps[pk]:
        reached.release()
        threading.Event().wait()
    return steps[pk].pop(0)

@DBOS.workflow(name="evaluate")
def evaluate(pk, turn):
    while True:
        if advance(pk) == "retry":
            DBOS.sleep(0.01)

DBOS(config={"name": "podium", "system_database_url": url, "application_version": "1",
             "executor_id": "old", "serializer": DBOSPortableJSONSerializer()})
DBOS.launch()
DBOS.register_queue("audio", polling_interval_sec=0.1)
for pk in steps:
    with SetWorkflowID(f"{pk}.0"):
        DBOS.enqueue_workflow("audio", evaluate, pk, 0)
for _ in steps:
    reached.acquire()
os._exit(0)
"""

# DBOS's database is full just as the first workflow ends.
FORGETFUL_WORKER = """
from dbos._sys_db import SystemDatabase
from podium.server.jobs.worker import work
def update(self, workflow, *more, first=[], real=SystemDatabase.update_workflow_outcome, **named):
    first.append(workflow)
    if workflow == first[0]:
        print("the disk is full", flush=True)
        raise OSError
    return real(self, workflow, *more, **named)
SystemDatabase.update_workflow_outcome = update
work(["audio"])
"""


@pytest.fixture
def waiting(tmp_path):
    """A site with no worker, a team's token, and its three submissions."""
    file = competition_files(tmp_path / "files", datetime.now(UTC).date() - timedelta(days=2))[
        AUDIO
    ]
    with Site(tmp_path / "site") as site:
        site.serve(edit(file, "per_day = 2", "total = 3"), "--no-worker")
        [token] = site.teams(1)
        sent = [site.submit(token, AUDIO, answers(), "agent").json()["id"] for _ in range(3)]
        yield site, token, sent


def query(site, sql):
    with closing(sqlite3.connect(site.data / "podium.sqlite3", timeout=60)) as database, database:
        return database.execute(sql).fetchall()


def test_workflows_that_the_release_left_unfinished_strand_no_submission(waiting):
    site, token, sent = waiting
    steps = dict(zip(sent, ([], ["more", "more"], ["retry", "more"]), strict=True))
    url = f"sqlite:///{site.data / 'jobs.sqlite3'}"
    subprocess.run([sys.executable, "-c", OLD_WORKER, url, json.dumps(steps)], check=True)
    site.start("worker", "--only", "audio")
    assert [site.scored(token, pk)["scores"]["overall"]["score"] for pk in sent] == [1, 1, 1]
    assert "Traceback" not in site.log.read_text()


def test_a_failed_attempt_is_retried_in_the_same_workflow(waiting):
    site, token, sent = waiting
    entries = site.data / "files" / "entries"
    away = entries.rename(entries.with_name("away"))
    site.start("worker", "--only", "audio")
    eventually(lambda: "FileNotFoundError" in site.log.read_text())
    away.rename(entries)
    for pk in sent:
        site.scored(token, pk)
    assert query(site, "SELECT DISTINCT turn FROM server_submission") == [(0,)]


def test_a_workflow_whose_end_could_not_be_written_does_not_hold_its_lane(waiting):
    site, token, sent = waiting
    worker = site.start("manage", "shell", "--no-imports", "-c", FORGETFUL_WORKER)
    for pk in sent:
        site.scored(token, pk)
    assert worker.poll() is None
    assert "disk is full" in site.log.read_text()


def test_a_submission_that_is_queued_again_keeps_its_place(waiting):
    site, token, sent = waiting
    first = f"WHERE id = '{sent[0].replace('-', '')}'"
    query(
        site, f"UPDATE server_submission SET received_at = datetime(received_at, '-1 hour') {first}"
    )
    query(site, f"UPDATE server_submission SET status = 'failed' {first}")
    # The second holds the lane, in its retries, while the first comes back.
    entries = site.data / "files" / "entries"
    away = entries.rename(entries.with_name("away"))
    site.start("worker", "--only", "audio")
    eventually(lambda: "FileNotFoundError" in site.log.read_text())
    query(site, f"UPDATE server_submission SET status = 'queued' {first}")

    def enqueued():
        with closing(sqlite3.connect(site.data / "jobs.sqlite3", timeout=60)) as jobs:
            return jobs.execute("SELECT count(*) FROM workflow_status").fetchone() == (3,)

    eventually(enqueued)
    away.rename(entries)
    for pk in sent:
        site.scored(token, pk)
    order = query(site, "SELECT id FROM server_submission ORDER BY scored_at")
    assert order == [(sent[n].replace("-", ""),) for n in (1, 0, 2)]
