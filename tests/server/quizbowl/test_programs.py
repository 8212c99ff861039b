import json

import pytest

from podium import arena
from podium.server.jobs.evaluation import evaluate
from podium.server.jobs.lease import Lease
from podium.server.leaderboards.models import Score
from podium.server.quizbowl import programs
from podium.server.services import storage
from podium.server.submissions.models import Submission
from tests.server.conftest import IN_FINALS, work
from tests.server.entries import QUIZ, artifact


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
    monkeypatch.setattr(programs, "_BATCH", 1)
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


def test_a_run_that_is_cut_off_goes_on_elsewhere_and_asks_only_the_lost_call_again(
    team, sandbox, monkeypatch
):
    class Killed(BaseException):
        pass

    asked, ask = [], arena.systems.lines.LinesSystem.ask

    def counting(system, call, seconds):
        asked.append(tuple(step.text for step in call.steps))
        if len(asked) == 5:
            raise Killed
        return ask(system, call, seconds)

    pk = team().submit(QUIZ, artifact()).json()["id"]
    evaluate(pk, 0)
    monkeypatch.setattr(arena.systems.lines.LinesSystem, "ask", counting)
    with pytest.raises(Killed):
        evaluate(pk, 1)
    work()
    manifest = storage.unpacked(Submission.objects.get().record) / "manifest.json"
    assert json.loads(manifest.read_text())["asked_again"] == 1
    assert len(asked) - 1 == len(set(asked)) > 30
