"""The site on PostgreSQL: uploads while its processes are killed, and a large leaderboard.

Each client sends audio answers and one quiz bowl program. `--clients` and `--kills` scale it down.
"""

import argparse
import json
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

from podium import arena, quizbowl, samples

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from tests.server.entries import AUDIO, QUIZ, answers, artifact, competition_files, edit
from tests.server.live import Cluster, Site, eventually

CLIENTS, QUOTA, OVER_QUOTA, KILLS = 50, 20, 2, 20
BOARD = f"/competitions/{AUDIO}/phases/preliminary/?track=agent"

# A perfect player, if it is asked every point: it answers with what it kept from the call before.
PROGRAM = """
import json, sys, time
TOSSUPS, PARTS = KEY
kept = None
for line in sys.stdin:
    asked = json.loads(line)
    time.sleep(0.25)
    if asked["type"] == "bonus":
        reply = {"answer": PARTS[asked["part"]]}
    else:
        found = next(a for start, a in TOSSUPS.items() if asked["question_text"].startswith(start))
        reply, kept = {"answer": found if kept == found else "", "commit": kept == found}, found
    print(json.dumps(reply))
"""

# The database itself counts each write of a score, whatever becomes of the row afterwards.
COUNT_SCORINGS = """
from django.db import connection
connection.cursor().execute('''
    CREATE TABLE scorings (submission uuid, board text);
    CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS
        $$ BEGIN INSERT INTO scorings VALUES (NEW.submission_id, NEW.board); RETURN NEW; END $$;
    CREATE TRIGGER noted AFTER INSERT ON server_score FOR EACH ROW EXECUTE FUNCTION note()''')
print("null")
"""
TALLY = """
import json
from django.db import connection
cursor = connection.cursor()
cursor.execute('''SELECT id::text, enrolment_id, status,
    (SELECT count(*) - count(DISTINCT board) FROM scorings WHERE submission = s.id),
    (SELECT max(value) FROM server_score WHERE submission_id = s.id) FROM server_submission s''')
print(json.dumps(cursor.fetchall()))
"""
ASKED_AGAIN = """
import json
from podium.server.services import storage
from podium.server.submissions.models import Submission
played = Submission.objects.filter(phase__competition__kind="quizbowl").exclude(record="")
manifests = (storage.unpacked(each.record) / "manifest.json" for each in played)
print(sum(json.loads(each.read_text())["asked_again"] for each in manifests))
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
    row.enrolment = entries[-1].enrolment
    row.sort_key = Contender("", value, None, value).sort_key
with transaction.atomic():
    Submission.objects.bulk_create(entries, 1000)
    Score.objects.bulk_create(rows, 1000)
connection.cursor().execute("ANALYZE")
with CaptureQueriesContext(connection) as queries:
    assert Client(headers={{"Host": "localhost"}}).get("{board}").text.count('class="rank"') == 50
print(len(queries))
"""


def competitions(folder: Path) -> dict[str, Path]:
    files = competition_files(folder, datetime.now(UTC).date() - timedelta(days=2))
    edit(
        files[AUDIO],
        "items = 8\nsubset_seed = 2026\nper_day = 2",
        f"total = {QUOTA}\npublic = true",
    )
    edit(files[AUDIO], "total = 3", "total = 3\npublic = true")
    return files


def program(folder: Path) -> tuple[tuple[str, bytes], float]:
    """The quiz bowl entry, and the score of a run of it that nothing disturbs."""
    questions = quizbowl.read_questions(samples.PACKET)
    tossups = {t.words_through(4): t.answer.parsed.primary for t in questions.tossups.values()}
    parts = {p.text: p.answer.parsed.primary for b in questions.bonuses.values() for p in b.parts}
    entry = artifact(script=PROGRAM.replace("KEY", json.dumps([tossups, parts])))
    (folder / entry[0]).write_bytes(entry[1])
    with arena.open_system(arena.inspect_artifact(folder / entry[0])) as system:
        arena.play(system, questions, folder / "run")
    card = quizbowl.score(questions, quizbowl.read_runs(questions, folder / "run")).systems["run"]
    assert card.bonus_accuracy == card.calibrated_accuracy == 1
    return entry, float(card.overall_human)


def client(site: Site, token: str, player: tuple[tuple[str, bytes], float]) -> dict[str, float]:
    """Send more than the quota, each upload until it is answered. Give the scores now owed."""
    uploads = [(AUDIO, "agent", answers(n % 13), n % 13 / 12) for n in range(QUOTA + OVER_QUOTA)]
    owed = {}
    for key, (competition, track, entry, score) in enumerate([(QUIZ, "", *player), *uploads]):
        while True:
            try:
                reply = site.submit(token, competition, entry, track, key=str(key))
            except httpx.TransportError:
                time.sleep(0.5)
            else:
                break
        if reply.status_code != 429:
            owed[reply.raise_for_status().json()["id"]] = score
        time.sleep(random.uniform(0, 8))
    return owed


def under_fire(site: Site, files: dict[str, Path], teams: int, kills: int) -> bool:
    player = program(site.data.parent)
    processes = [
        site.serve(*files.values(), "--no-worker"),
        site.start("worker"),
        site.start("worker"),
    ]
    tokens = site.teams(teams)
    site.python(COUNT_SCORINGS)
    began = time.monotonic()
    with ThreadPoolExecutor(teams) as pool:
        clients = [pool.submit(client, site, token, player) for token in tokens]
        for kill in range(kills):
            time.sleep(random.uniform(2, 6))
            if victim := kill % 3:
                # A worker that is still starting has nothing to lose.
                began_work = f"-{processes[victim].pid}-"
                eventually(lambda mark=began_work: mark in site.log.read_text())
                time.sleep(random.uniform(2, 6))
            processes[victim].kill()
            processes[victim].wait()
            processes[victim] = site.start("worker") if victim else site.serve("--no-worker")
    owed = {pk: score for each in clients for pk, score in each.result().items()}

    def settled() -> list:
        rows = site.python(TALLY)
        return (
            rows
            if all(row[2] in ("scored", "failed", "rejected") for row in rows)
            else time.sleep(5)
        )

    rows = eventually(settled, seconds=1_800)
    scored = {pk: value for pk, _, status, _, value in rows if status == "scored"}
    faults = {
        "lost or wrong": sum(scored.get(pk) != score for pk, score in owed.items()),
        "scored twice": sum(row[3] > 0 for row in rows),
        "over quota": sum(count > QUOTA for count in Counter(row[1] for row in rows).values()),
        "stored unasked": len(rows) - len(owed),
    }
    counts = ", ".join(f"{count} {fault}" for fault, count in faults.items())
    seconds = time.monotonic() - began
    print(f"{len(owed):,} accepted through {kills} kills in {seconds:.0f} s: {counts}")
    print(f"{teams} of them were programs, and {site.python(ASKED_AGAIN)} calls were asked again")
    return len(owed) == teams * (QUOTA + 1) and not any(faults.values())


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


def flat_board(scratch: Path, cluster: Cluster, file: Path) -> bool:
    small, large = (
        Site(scratch / name, PODIUM_DATABASE_URL=cluster.database()) for name in ("small", "large")
    )
    with small, large:
        queries = fill(small, file, 100, 100), fill(large, file, 1_000, 10_000)
        few, many = page_seconds(small, large)
    print("Queries for a page: {} and {}".format(*queries))
    flat = check("Page time, 1,000 teams ÷ 100", many, few, "s", at_most=2)
    return flat and queries[0] == queries[1]


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=CLIENTS)
    parser.add_argument("--kills", type=int, default=KILLS)
    parser.add_argument("--skip-board", action="store_true", help="leave out the large leaderboard")
    options = parser.parse_args()
    random.seed(0)
    with tempfile.TemporaryDirectory() as folder, Cluster(shutil.which("pg_config")) as cluster:
        files = competitions((scratch := Path(folder)) / "files")
        flat = options.skip_board or flat_board(scratch, cluster, files[AUDIO])
        with Site(scratch / "busy", PODIUM_DATABASE_URL=cluster.database()) as busy:
            return under_fire(busy, files, options.clients, options.kills) and flat


if __name__ == "__main__":
    sys.exit(not main())
