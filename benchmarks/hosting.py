"""The site on PostgreSQL: uploads while its processes are killed, and a large leaderboard."""

import random
import shutil
import statistics
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx
from measure import check

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from tests.server.entries import AUDIO, answers, competition_files, edit
from tests.server.live import Cluster, Site, eventually

CLIENTS, QUOTA, OVER_QUOTA, KILLS = 50, 20, 2, 20
BOARD = f"/competitions/{AUDIO}/phases/preliminary/?track=agent"

# The database itself counts each write of a score, whatever becomes of the row afterwards.
COUNT_SCORINGS = """
from django.db import connection
connection.cursor().execute('''
    CREATE TABLE scorings (submission uuid);
    CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS
        $$ BEGIN INSERT INTO scorings VALUES (NEW.submission_id); RETURN NEW; END $$;
    CREATE TRIGGER noted AFTER INSERT ON server_score FOR EACH ROW EXECUTE FUNCTION note()''')
print("null")
"""
TALLY = """
import json
from django.db import connection
cursor = connection.cursor()
cursor.execute('''SELECT id::text, enrolment_id, status,
    (SELECT count(*) FROM scorings WHERE submission = s.id),
    (SELECT max(value) FROM server_score WHERE submission_id = s.id) FROM server_submission s''')
print(json.dumps(cursor.fetchall()))
"""
# Copies of one real, scored submission, each with a score of its own.
FILL = """
import copy, random, uuid
from fractions import Fraction
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from podium.ranking import Contender
from podium.server.accounts.models import Enrolment
from podium.server.leaderboards import scores
from podium.server.leaderboards.models import Score
from podium.server.submissions.models import Submission
random.seed(0)
entry, score, teams = Submission.objects.get(), Score.objects.get(), list(Enrolment.objects.all())
entries, rows = [], []
for n in range(1, {submissions}):
    entries.append(copy.copy(entry))
    entries[-1].pk, entries[-1].enrolment = uuid.uuid4(), teams[n % len(teams)]
    rows.append(row := copy.copy(score))
    value = Fraction(random.randrange(5000), 5000)
    row.pk, row.submission, row.value = None, entries[-1], float(value)
    row.sort_key = Contender("", value, None, value).sort_key
with transaction.atomic():
    Submission.objects.bulk_create(entries, 1000)
    Score.objects.bulk_create(rows, 1000)
    scores.choose_best(entry.phase)
connection.cursor().execute("ANALYZE")
with CaptureQueriesContext(connection) as queries:
    assert Client(headers={{"Host": "localhost"}}).get("{board}").text.count('class="rank"') == 50
print(len(queries))
"""


def competition(folder: Path) -> Path:
    file = competition_files(folder, datetime.now(UTC).date() - timedelta(days=2))[AUDIO]
    edit(file, "items = 8\nsubset_seed = 2026\nper_day = 2", f"total = {QUOTA}\npublic = true")
    return edit(file, "total = 3", "total = 3\npublic = true")


def client(site: Site, token: str) -> dict[str, float]:
    """Send more than the quota, each upload until it is answered. Give the scores now owed."""
    owed = {}
    for number in range(QUOTA + OVER_QUOTA):
        while True:
            try:
                reply = site.submit(token, AUDIO, answers(number % 13), "agent", key=str(number))
            except httpx.TransportError:
                time.sleep(0.5)
            else:
                break
        if reply.status_code != 429:
            owed[reply.raise_for_status().json()["id"]] = number % 13 / 12
        time.sleep(random.uniform(0, 8))
    return owed


def under_fire(site: Site, file: Path) -> bool:
    processes = [site.serve(file, "--no-worker"), site.start("worker"), site.start("worker")]
    tokens = site.teams(CLIENTS)
    site.python(COUNT_SCORINGS)
    began = time.monotonic()
    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = [pool.submit(client, site, token) for token in tokens]
        for kill in range(KILLS):
            time.sleep(random.uniform(2, 6))
            processes[victim := kill % 3].kill()
            processes[victim].wait()
            processes[victim] = site.start("worker") if victim else site.serve("--no-worker")
    owed = {pk: score for each in clients for pk, score in each.result().items()}

    def settled() -> list:
        rows = site.python(TALLY)
        return rows if all(row[2] in ("scored", "failed") for row in rows) else time.sleep(5)

    rows = eventually(settled, seconds=1_800)
    scored = {pk: value for pk, _, status, _, value in rows if status == "scored"}
    faults = {
        "lost": sum(scored.get(pk) != score for pk, score in owed.items()),
        "scored twice": sum(row[3] > 1 for row in rows),
        "over quota": sum(count > QUOTA for count in Counter(row[1] for row in rows).values()),
        "stored unasked": len(rows) - len(owed),
    }
    counts = ", ".join(f"{count} {fault}" for fault, count in faults.items())
    seconds = time.monotonic() - began
    print(f"{len(owed):,} accepted through {KILLS} kills in {seconds:.0f} s: {counts}")
    return len(owed) == CLIENTS * QUOTA and not any(faults.values())


def fill(site: Site, file: Path, teams: int, submissions: int) -> int:
    site.serve(file, "--no-worker")
    token, *_ = site.teams(teams)
    worker = site.start("worker")
    site.scored(token, site.submit(token, AUDIO, answers(6), "agent").json()["id"])
    worker.kill()
    return site.python(FILL.format(submissions=submissions, board=BOARD))


def page_seconds(*sites: Site) -> list[float]:
    """The sites take turns, so that a busy spell slows them alike."""
    rounds = [
        [site.http.get(BOARD).raise_for_status().elapsed for site in sites] for _ in range(60)
    ]
    return [statistics.median(each).total_seconds() for each in zip(*rounds, strict=True)]


def main() -> bool:
    random.seed(0)
    with tempfile.TemporaryDirectory() as scratch, Cluster(shutil.which("pg_config")) as cluster:
        file = competition(Path(scratch) / "files")
        busy, small, large = (
            Site(Path(scratch) / name, PODIUM_DATABASE_URL=cluster.database())
            for name in ("busy", "small", "large")
        )
        with small, large:
            queries = fill(small, file, 100, 100), fill(large, file, 1_000, 10_000)
            few, many = page_seconds(small, large)
        print("Queries for a page: {} and {}".format(*queries))
        flat = check("Page time, 1,000 teams ÷ 100", many, few, "s", at_most=2)
        with busy:
            return under_fire(busy, file) and flat and queries[0] == queries[1]


if __name__ == "__main__":
    sys.exit(not main())
