"""What a decision, the desk and the Verdicts page cost at 200 teams and at 20, on 600 questions.

Each size has a process and a database of its own. Requests go through the whole of Django, and the
cost is the process's CPU time, which on SQLite includes the database. With `--postgresql` it is
the wall time, so as to include the server. After the decisions, every score and interval on the
boards must equal what the command line computes from the export.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from unittest import mock

from measure import check

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from tests.server.live import Cluster

TEAMS, QUESTIONS, ROUNDS, AT_MOST = (20, 200), 600, 21, 3
TARGETS = (
    "A decision at the top of the desk",
    "A decision on the most shared guess",
    "The desk, just after a decision",
    "The Verdicts page",
    "The Verdicts page, a team's own",
)


def build(folder: Path, teams: int, each: int) -> None:
    """The runs are scored together, so that each guess is matched once, and saved as ever."""
    from podium import quizbowl
    from podium.server.jobs.evaluation import evaluate
    from podium.server.quizbowl.kind import KIND
    from tests.server.quizbowl.adjudication.event import Event

    event = Event(folder / "files", QUESTIONS)
    entries = [event.enter(f"entry{n}", f"team{n % teams}") for n in range(teams * each)]
    runs = quizbowl.read_runs(event.questions, event.folder / "runs")
    with mock.patch.object(KIND, "_results", return_value=quizbowl.score(event.questions, runs)):
        for entry in entries:
            evaluate(str(entry.pk), entry.turn)


def measure(folder: Path, teams: int, entries: int) -> dict[str, Any]:
    from podium.server.operations import startup

    startup.start(folder / "site", new=True)
    from django.db import connection, reset_queries
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    from podium.server.accounts.models import Account
    from podium.server.competitions.models import Phase
    from podium.server.quizbowl.adjudication import queue
    from podium.server.quizbowl.adjudication.models import CaseTotal, ScoredGuess
    from tests.server.quizbowl.adjudication.event import EVENT
    from tests.server.quizbowl.adjudication.steps import differences_from_export

    if not Phase.objects.exists():
        build(folder, teams, entries)
    phase, clock = Phase.objects.get(), time.process_time
    if connection.vendor == "postgresql":
        clock = time.perf_counter
        connection.cursor().execute("ANALYZE")
    costs = defaultdict(list)

    def timed(name: str, act: Callable[[], Any]) -> Any:
        reset_queries()
        with CaptureQueriesContext(connection) as queries:
            start = clock()
            reply = act()
            costs[name].append((clock() - start, len(queries)))
        assert getattr(reply, "status_code", 200) in (200, 302), reply.text
        return reply

    organiser, team = (Client(headers={"Host": "localhost"}) for _ in range(2))
    fields = {"email": "organiser@example.org", "confirmed": True, "is_organiser": True}
    organiser.force_login(Account.objects.get_or_create(**fields)[0])
    team.force_login(Account.objects.get(email="team0@example.org"))
    pages = "/competitions/event/phases/open/"
    desk = f"/organise{pages}desk/"

    def overturn(name: str, case: str) -> None:
        """The verdict is always changed, so that every system that gave the guess is rescored."""
        before = ScoredGuess.objects.filter(phase=phase, case=case).first().verdict
        form = {"case": case, "verdict": "reject" if before == "accept" else "accept"}
        after = timed(name, lambda: organiser.post(desk, form)).url
        timed(TARGETS[2], lambda: organiser.get(after))

    timed("The whole review, when the entries have changed", lambda: queue.review_all(phase))
    shared = list(CaseTotal.objects.order_by("-systems")[:ROUNDS])
    for number in range(ROUNDS):
        overturn(TARGETS[0], queue.OpenCases(phase)[0:1][0])
        overturn(TARGETS[1], shared[number].case)
        timed(TARGETS[3], lambda: team.get(f"{pages}verdicts/"))
        timed(TARGETS[4], lambda: team.get(f"{pages}verdicts/?show=lost"))
    return {
        "size": f"{ScoredGuess.objects.count():,} guesses, {CaseTotal.objects.count():,} cases, "
        f"{len(queue.OpenCases(phase)):,} open, {shared[0].systems} on the most shared guess",
        "costs": {k: list(map(statistics.median, zip(*v, strict=True))) for k, v in costs.items()},
        "differences": differences_from_export(organiser, EVENT, folder / "export"),
    }


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgresql", action="store_true")
    parser.add_argument("--entries", type=int, default=1, help="of each team")
    parser.add_argument("--measure", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.measure:
        folder, teams = options.measure
        print(json.dumps(measure(Path(folder), int(teams), options.entries)))
        return True
    results = []
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        cluster = options.postgresql and stack.enter_context(Cluster(shutil.which("pg_config")))
        for teams in TEAMS:
            command = [sys.executable, __file__, "--measure", f"{folder}/{teams}", str(teams)]
            command += ["--entries", str(options.entries)]
            env = {k: v for k, v in os.environ.items() if not k.startswith("PODIUM_")}
            env["PODIUM_DATABASE_URL"] = cluster.database() if cluster else ""
            results.append(found := json.loads(subprocess.check_output(command, env=env)))
            print(f"{teams} teams: {found['size']}")
            print(f"  {len(found['differences'])} figures differ from the export's")
    met = [not each["differences"] for each in results]
    for name, (few, few_queries) in results[0]["costs"].items():
        many, many_queries = results[1]["costs"][name]
        label = f"{name} ({many_queries:.0f} and {few_queries:.0f} queries)"
        if name in TARGETS:
            met.append(check(label, 1000 * many, 1000 * few, "ms", at_most=AT_MOST))
        else:
            print(f"{label}: {many:.2f} s and {few:.2f} s")
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
