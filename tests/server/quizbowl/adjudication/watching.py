"""Boards read between every two SQL statements of a change, and the other way round.

It runs in a real site's own process, since a reader needs a connection of its own.
"""

import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from django.db import connection
from django.test import Client

from podium.quizbowl import Adjudication
from podium.server.accounts.models import Account
from podium.server.leaderboards.models import Score
from podium.server.organiser.loading import load
from podium.server.quizbowl.adjudication import desk
from podium.server.quizbowl.adjudication.models import ScoredGuess
from tests.server.conftest import work
from tests.server.entries import edit
from tests.server.quizbowl.adjudication.event import EVENT_API, Event

OTHER = ThreadPoolExecutor(1)


def board():
    rows = Client(headers={"Host": "localhost"}).get(f"{EVENT_API}leaderboards").json()["rows"]
    return [(row["rank"], row["team"], row["score"], row["interval"]) for row in rows]


def scores():
    return sorted(Score.objects.values_list("submission", "board", "sort_key"))


def after_each_statement(act):
    def wrapper(execute, sql, *arguments):
        result = execute(sql, *arguments)
        act(sql)
        return result

    return connection.execute_wrapper(wrapper)


def states_seen(change):
    """Whatever another connection sees at some point is what a kill at that point leaves."""
    before, seen = scores(), []
    with after_each_statement(lambda _: seen.append(OTHER.submit(scores).result())):
        change()
    names = {repr(before): "old", repr(scores()): "new"}
    return sorted({names.get(repr(each), "mixed") for each in [*seen, scores()]})


def boards_seen(flip):
    """The board as it is read while a decision commits after each of the reader's statements."""
    whole, statements = [board()], []
    flip()
    with after_each_statement(statements.append):
        whole.append(board())
    seen = set()
    for moment in range(len(statements)):
        turns = iter(range(len(statements) * 2))
        with after_each_statement(
            lambda _, at=moment, turns=turns: next(turns) == at and OTHER.submit(flip).result()
        ):
            found = board()
        seen.add(whole.index(found) if found in whole else "mixed")
    return sorted(seen, key=str)


def watch(folder):
    event = Event(Path(folder), 4)
    for number in range(3):
        event.enter(f"team{number}")
    work()
    by = Account.objects.first().pk
    right = list(ScoredGuess.objects.filter(verdict="accept", points__gt=0).order_by("-points"))
    verdicts = iter(["reject", "accept"] * 50)
    leading = next(g for g in right if g.submission.name == board()[0][1])

    def flip():
        desk.decide(event.phase, leading.case, next(verdicts), by=by)

    def import_many():
        rejected = {g.case: Adjudication(g.qid, g.part, g.guess, "reject") for g in right[1::2]}
        desk.decide_all(event.phase, list(rejected.values()), by=by)

    def correct():
        for asked in list(event.answers)[:4]:
            edit(event.key, "{} _{}_".format(*event.answers[asked].split()), event.rivals[asked][0])
        load(event.file)
        work()

    found = {
        "decision": states_seen(flip),
        "reader": boards_seen(flip),
        "import": states_seen(import_many),
        "correction": states_seen(correct),
    }
    load(edit(event.file, "[scoring]", "[scoring]\npenalty = 5"))
    print(json.dumps(found | {"board": board()}), flush=True)
    die_in_the_swap()


def die_in_the_swap():
    """Work, until this process is killed with the old scores deleted and the new ones not in."""

    def die(sql):
        if sql.startswith('DELETE FROM "server_score"'):
            os.kill(os.getpid(), signal.SIGKILL)

    with after_each_statement(die):
        work()


def finish():
    before = board()
    work()
    print(json.dumps([before, board()]))
