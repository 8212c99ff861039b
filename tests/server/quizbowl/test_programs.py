import errno
import itertools
import json
import shutil

import pytest

from podium import arena
from podium.arena.systems import opening
from podium.arena.systems.lines import LinesSystem
from podium.server.jobs import evaluation
from podium.server.jobs.evaluation import evaluate
from podium.server.jobs.lease import STOPPING, Lease
from podium.server.leaderboards.models import Score
from podium.server.services import storage
from podium.server.submissions.lanes import lanes_of
from podium.server.submissions.models import Submission
from tests.arena.builders import manifest
from tests.server.conftest import AFTERWARDS, IN_FINALS, work
from tests.server.entries import PLAYER, QUIZ, artifact


class Killed(BaseException):
    pass


def manifest_of(pk):
    return manifest(storage.unpacked(Submission.objects.get(pk=pk).record))


def left(owls, competition):
    return owls.get(f"/api/competitions/{competition}/quota").json()[-1]["left"]


def test_an_entry_that_does_not_start_is_told_why_and_keeps_its_slot(team, sandbox):
    owls = team()
    shown = owls.shown(owls.entered(QUIZ, artifact(script="import numpy")))
    assert (shown["status"], left(owls, QUIZ)) == ("rejected", 5)
    assert "No module named 'numpy'" in shown["error"]


def test_without_a_sandbox_no_entry_runs(team, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    owls, mark = team(), tmp_path / "ran"
    shown = owls.shown(owls.entered(QUIZ, artifact(script=f"open({str(mark)!r}, 'w')")))
    assert (shown["status"], left(owls, QUIZ), mark.exists()) == ("failed", 5, False)


def test_nothing_that_a_sealed_entry_does_reaches_its_team(team, clock, sandbox, monkeypatch):
    clock.set(IN_FINALS)
    owls, seen, write = team(), [], Lease.write

    def watched(lease, /, **fields):
        write(lease, **fields)
        if fields:
            look(lease.submission.pk)

    def look(pk):
        seen.append(json.dumps(owls.shown(pk) | dict.fromkeys(("id", "received_at", "sha256"))))
        assert owls.get(f"/submissions/{pk}/report/").status_code == 403
        assert owls.get(f"/submissions/{pk}/files/record").status_code == 404

    monkeypatch.setattr(Lease, "write", watched)
    for extra in ("pass", "assert 'Barnard' in text or 'flag' in text, text"):
        pk = owls.submit(QUIZ, artifact(extra), name="x").json()["id"]
        evaluate(pk, 0)
        evaluate(pk, 1)
        look(pk)
    assert len(seen) > 10
    [shown] = map(json.loads, set(seen))
    assert (shown["status"], shown["scores"], shown["progress"]) == ("accepted", {}, None)
    assert (left(owls, QUIZ), Score.objects.values("value").distinct().count() > 1) == (1, True)


def test_an_entry_that_looks_for_the_key_finds_none(team, clock, sandbox, settings):
    clock.set(IN_FINALS)
    found = "[n for *_, names in os.walk('/') for n in names if n.endswith(('.jsonl', '.sqlite3'))]"
    there = f"os.path.exists({str(settings.DATA)!r})"
    search = f"import os; KNOWN['lobate'] = repr({found} + [{there}]) if 'lobate' in text else ''"
    team().entered(QUIZ, artifact(search))
    assert Submission.objects.get().guesses.get(qid="sample-final-t-1").guess == "[False]"


def scores(pk):
    return dict(Score.objects.filter(submission=pk).values_list("board", "value"))


@pytest.fixture
def disturbed(team, sandbox, monkeypatch):
    """Submit an entry, past its trial, whose calls go through `hook(count of calls, text)`.

    Gives its team, its id, and the scores of the same entry left undisturbed.
    """

    def submit(hook):
        owls, count, ask = team(), itertools.count(1), LinesSystem.ask
        undisturbed = scores(team("Larks").entered(QUIZ, artifact()))
        evaluate(pk := owls.submit(QUIZ, artifact()).json()["id"], 0)

        def hooked(system, call, seconds):
            hook(next(count), call.steps[-1].text)
            return ask(system, call, seconds)

        monkeypatch.setattr(LinesSystem, "ask", hooked)
        return owls, pk, undisturbed

    return submit


def test_a_run_outlives_any_number_of_workers_while_it_gets_on(disturbed):
    def kill(count, text):
        if count in range(2, 26, 4):
            raise Killed

    owls, pk, undisturbed = disturbed(kill)
    for _ in range(6):
        with pytest.raises(Killed):
            evaluate(pk, 1)
    work()
    assert (scores(pk), left(owls, QUIZ)) == (undisturbed, 4)


def test_a_point_lost_three_times_gives_the_slot_back_until_it_is_resumed(disturbed, organiser):
    down = [True]

    def outage(count, text):
        if down and "Barnard" in text:
            raise arena.HostError("the model is down")

    owls, pk, undisturbed = disturbed(outage)
    work()
    assert (owls.shown(pk)["status"], owls.shown(pk)["error"], left(owls, QUIZ)) == (
        "failed",
        "",
        5,
    )
    assert "lost 3 times (the model is down)" in organiser.shown(pk)["error"]
    down.clear()
    organiser.post(f"/organise/submissions/{pk}/", {"action": "resume"})
    work()
    assert (scores(pk), left(owls, QUIZ)) == (undisturbed, 4)


def test_a_failure_on_a_secret_question_shows_only_after_the_release(disturbed, clock, organiser):
    def provoked(count, text):
        raise arena.HostError("the model is down")

    clock.set(IN_FINALS)
    owls, pk, _ = disturbed(provoked)
    before = owls.shown(pk), left(owls, QUIZ)
    work()
    assert organiser.shown(pk)["status"] == "failed"
    assert (owls.shown(pk), left(owls, QUIZ)) == before
    for page in (f"/submissions/{pk}/", "/api/submissions"):
        assert "failed" not in owls.get(page).text
    clock.set(AFTERWARDS)
    organiser.act(f"{QUIZ}/final", "release")
    assert owls.shown(pk)["status"] == "failed"


@pytest.mark.parametrize(("then", "status"), [("pass", "scored"), ("sys.exit(1)", "rejected")])
def test_a_slow_trial_makes_way_and_still_gets_its_verdict(
    team, sandbox, monkeypatch, then, status
):
    monkeypatch.setattr(evaluation, "TRIAL_SECONDS", 0.1)
    owls, slow = team(), f"import sys, time\ntime.sleep(1)\n{then}\n{PLAYER}"
    pk = owls.submit(QUIZ, artifact(script=slow)).json()["id"]
    evaluate(pk, 0)
    moved = Submission.objects.get(pk=pk)
    assert (moved.status, moved.lane) == ("trial", "quizbowl-long-trial")
    assert moved.lane in lanes_of("quizbowl")
    work()
    assert owls.shown(pk)["status"] == status


def test_a_long_trial_that_the_site_failed_is_resumed_as_a_trial(
    team, organiser, sandbox, monkeypatch
):
    owls = team()
    with monkeypatch.context() as broken:
        broken.setenv("PATH", "")
        pk = owls.entered(QUIZ, artifact(script="import numpy"))
    organiser.post(f"/organise/submissions/{pk}/", {"action": "resume"})
    work()
    assert owls.shown(pk)["status"] == "rejected"


def test_a_worker_stops_between_two_calls_of_a_question_and_loses_none(disturbed):
    _, pk, undisturbed = disturbed(lambda count, text: count == 1 and STOPPING.set())
    try:
        evaluate(pk, 1)
    finally:
        STOPPING.clear()
    assert not Submission.objects.get(pk=pk).checkpoints.filter(name="tossup.jsonl").exists()
    work()
    assert (scores(pk), manifest_of(pk)["asked_again"]) == (undisturbed, 0)


@pytest.mark.parametrize("free", [0, 50_000_000])
def test_a_full_disk_is_waited_out_for_longer_than_any_other_fault(disturbed, monkeypatch, free):
    """With some room, only the entry does not fit."""
    waits, usage, unpack = [], shutil.disk_usage, opening.unpack

    def fill(count, text):
        if count == 1:
            waits.extend(range(20))
            raise OSError(errno.ENOSPC, "No space left on device")

    def unpack_if_room(*arguments):
        if waits:
            raise OSError(errno.ENOSPC, "No space left on device")
        return unpack(*arguments)

    owls, pk, undisturbed = disturbed(fill)
    monkeypatch.setattr(opening, "unpack", unpack_if_room)
    monkeypatch.setattr(STOPPING, "wait", lambda seconds: waits.pop() < 0)
    monkeypatch.setattr(
        shutil, "disk_usage", lambda path: usage(path)._replace(free=free if waits else 10**12)
    )
    evaluate(pk, 1)
    assert (scores(pk), left(owls, QUIZ), waits) == (undisturbed, 4, [])


def test_an_entry_too_large_for_an_empty_disk_does_not_hold_the_lane(team, sandbox, monkeypatch):
    def too_large(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    usage, owls = shutil.disk_usage, team()
    monkeypatch.setattr(opening, "unpack", too_large)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage(path)._replace(free=10**15))
    assert (owls.shown(owls.entered(QUIZ, artifact()))["status"], left(owls, QUIZ)) == ("failed", 5)


def test_an_entry_that_crashes_on_tossups_uses_no_slot_unless_it_says_so(team, clock, sandbox):
    clock.set(IN_FINALS)
    owls, crash = team(), "assert asked['type'] == 'bonus', 'no tossups yet'"
    shown = owls.shown(owls.entered(QUIZ, artifact(crash)))
    assert (shown["status"], left(owls, QUIZ)) == ("rejected", 3)
    assert "no answer to a tossup" in shown["error"]
    assert "Traceback" in shown["error"]
    shown = owls.shown(owls.entered(QUIZ, artifact(crash, settings='tasks = ["bonus"]')))
    assert (shown["status"], left(owls, QUIZ)) == ("accepted", 2)
