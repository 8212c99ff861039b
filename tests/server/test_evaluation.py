import json
from dataclasses import replace

import pytest

from podium import arena, audio
from podium.server import storage
from podium.server.competitions.loading import load
from podium.server.jobs.evaluation import Evaluation
from podium.server.jobs.lease import STOPPING
from podium.server.kinds import audio_replies, quizbowl
from podium.server.models import Score, Submission
from tests.server.conftest import AFTERWARDS, IN_FINALS, path, work
from tests.server.entries import AUDIO, QUIZ, answers, artifact, edit

PRELIMINARY = f"{AUDIO}/preliminary"


class FaultyJudge:
    """Gives its replies in turn, and then its last for ever."""

    info = audio.JudgeInfo(name="faulty", revision="1", prompt_version="1")

    def __init__(self, *replies):
        self.replies, self.calls = list(replies), 0

    def assess(self, case):
        self.calls += 1
        return [self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]] * 5


@pytest.fixture
def judged(files, monkeypatch):
    load(edit(files[AUDIO], 'kind = "none"', 'kind = "local"'))

    def use(judge):
        monkeypatch.setattr(audio_replies, "loaded_judge", lambda settings: judge)
        return judge

    return use


def left(owls, competition):
    return owls.get(f"/api/competitions/{competition}/quota").json()[-1]["left"]


def test_a_judge_that_gives_nan_is_never_a_score_and_can_be_resumed(team, organiser, judged):
    owls = team()
    judged(FaultyJudge(float("nan")))
    pk = owls.entered(AUDIO, answers())
    assert (owls.shown(pk)["status"], owls.shown(pk)["error"], left(owls, AUDIO)) == (
        "failed",
        "",
        2,
    )
    assert "faulty failed" in organiser.shown(pk)["error"]
    assert owls.ranks(PRELIMINARY) == []

    judged(FaultyJudge(1))
    organiser.post(f"/organise/submissions/{pk}/", {"action": "resume"})
    work()
    assert (owls.shown(pk)["scores"]["overall"]["score"], left(owls, AUDIO)) == (1, 1)


def test_resuming_cannot_exceed_the_quota(team, organiser, judged):
    owls = team()
    judged(FaultyJudge(float("nan")))
    pk = owls.entered(AUDIO, answers())
    assert [owls.submit(AUDIO, answers()).status_code for _ in range(2)] == [201, 201]
    assert organiser.post(f"/organise/submissions/{pk}/", {"action": "resume"}).status_code == 409


def test_a_chain_is_judged_once_whoever_sends_it(team, judged):
    judge = judged(FaultyJudge(*[1] * 8, 0))
    first, again = team().entered(AUDIO, answers()), team("Larks").entered(AUDIO, answers())
    assert [Score.objects.get(submission=pk).value for pk in (first, again)] == [1, 1]
    assert judge.calls == 8


def test_two_judges_never_share_a_board(team, organiser, judged, clock):
    judged(FaultyJudge(1))
    team().entered(AUDIO, answers())
    newer = judged(FaultyJudge(0))
    newer.info = replace(newer.info, revision="2")
    larks = team("Larks")
    assert larks.shown(larks.entered(AUDIO, answers()))["status"] == "failed"
    organiser.act(PRELIMINARY, "rescore")
    work()
    assert [row["score"] for row in larks.board(PRELIMINARY)["rows"]] == [0.2, 0.2]

    clock.set(AFTERWARDS)
    organiser.act(PRELIMINARY, "release")
    assert "gives only estimates" in organiser.get(f"/organise{path(PRELIMINARY)}finalise/").text


def test_a_worker_that_was_given_up_for_dead_writes_nothing(team, judged):
    judged(FaultyJudge(1))
    pk = team().submit(AUDIO, answers()).json()["id"]
    zombie = Evaluation(pk, 0)
    assert zombie.advance() == "more"
    work()
    scored = Submission.objects.get().scored_at, Score.objects.get().pk
    assert zombie.advance() == "done"
    assert (Submission.objects.get().scored_at, Score.objects.get().pk) == scored


def test_a_key_corrected_in_mid_evaluation_is_the_one_that_counts(team, files, judged, clock):
    clock.set(IN_FINALS)
    judged(FaultyJudge(1))
    evaluation = Evaluation(team().submit(AUDIO, answers()).json()["id"], 0)
    assert evaluation.advance() == "more"
    edit(
        files[AUDIO].with_name("benchmark.jsonl"),
        '"answer": "It passes by"',
        '"answer": "It stays parked"',
    )
    load(files[AUDIO])
    while evaluation.advance() != "done":
        pass
    assert Score.objects.get().value == 11 / 12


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
    monkeypatch.setattr(quizbowl, "_BATCH", 1)
    clock.set(IN_FINALS)
    owls, seen = team(), set()
    for extra in ("pass", "assert 'Barnard' in text or 'flag' in text, text"):
        pk = owls.submit(QUIZ, artifact(extra), name="x").json()["id"]
        assert Evaluation(pk, 0).advance() == "done"
        run = Evaluation(pk, 1)
        while True:
            step = run.advance()
            seen.add(json.dumps(owls.shown(pk) | dict.fromkeys(("id", "received_at", "sha256"))))
            assert owls.get(f"/submissions/{pk}/report/").status_code == 403
            assert owls.get(f"/submissions/{pk}/files/record").status_code == 404
            if step == "done":
                break
    [shown] = map(json.loads, seen)
    assert (shown["status"], shown["scores"], shown["progress"]) == ("accepted", {}, None)
    assert (left(owls, QUIZ), Score.objects.values("value").distinct().count() > 1) == (1, True)


def test_an_entry_that_looks_for_the_key_finds_none(team, clock, sandbox, settings):
    clock.set(IN_FINALS)
    found = "[n for *_, names in os.walk('/') for n in names if n.endswith(('.jsonl', '.sqlite3'))]"
    there = f"os.path.exists({str(settings.DATA)!r})"
    search = f"import os; KNOWN['lobate'] = repr({found} + [{there}]) if 'lobate' in text else ''"
    team().entered(QUIZ, artifact(search))
    assert Submission.objects.get().stakes.get(qid="sample-final-t-1").guess == "[False]"


def test_a_run_that_is_cut_off_goes_on_elsewhere_and_asks_no_point_twice(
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
    Evaluation(pk, 0).advance()
    monkeypatch.setattr(arena.systems.lines.LinesSystem, "ask", counting)
    with pytest.raises(Killed):
        Evaluation(pk, 1).advance()
    work()
    manifest = storage.unpacked(Submission.objects.get().record) / "manifest.json"
    assert json.loads(manifest.read_text())["interrupted"] == 1
    assert len(asked) == len(set(asked)) > 30


def test_a_worker_that_is_asked_to_stop_puts_its_work_down(team):
    pk = team().submit(AUDIO, answers()).json()["id"]
    STOPPING.set()
    try:
        assert Evaluation(pk, 0).advance() == "paused"
    finally:
        STOPPING.clear()
    assert Submission.objects.get().attempts == 0


def test_scores_come_back_after_a_rescoring_that_failed(team, organiser, judged):
    owls = team()
    judged(FaultyJudge(1))
    owls.entered(AUDIO, answers())
    broken = judged(FaultyJudge(float("nan")))
    broken.info = replace(broken.info, revision="2")
    organiser.act(PRELIMINARY, "rescore")
    work()
    assert (owls.ranks(PRELIMINARY), left(owls, AUDIO)) == ([], 1)
    judged(FaultyJudge(1))
    organiser.act(PRELIMINARY, "rescore")
    work()
    assert owls.ranks(PRELIMINARY) == [(1, "Owls")]
