from dataclasses import replace

import pytest

from podium import audio
from podium.server.audio import replies
from podium.server.jobs.evaluation import evaluate
from podium.server.jobs.lease import STOPPING
from podium.server.leaderboards.models import Score
from podium.server.organiser.loading import load
from podium.server.submissions.models import Submission
from tests.server.conftest import AFTERWARDS, IN_FINALS, path, work
from tests.server.entries import AUDIO, answers, edit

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
        monkeypatch.setattr(replies, "loaded_judge", lambda settings: judge)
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
    assert "are only estimates" in organiser.get(f"/organise{path(PRELIMINARY)}finalise/").text


def during_judging(monkeypatch, happen):
    """Make something happen once, just after an evaluation's first batch."""
    judge_batch, waiting = replies.judge_batch, [happen]

    def interrupted(*arguments):
        judge_batch(*arguments)
        if waiting:
            waiting.pop()()

    monkeypatch.setattr(replies, "judge_batch", interrupted)


def test_a_worker_that_was_given_up_for_dead_writes_nothing(team, judged, monkeypatch):
    def written():
        return Submission.objects.get().scored_at, Score.objects.get().pk

    judged(FaultyJudge(1))
    by_the_other = []
    during_judging(monkeypatch, lambda: (work(), by_the_other.append(written())))
    evaluate(team().submit(AUDIO, answers()).json()["id"], 0)
    assert [written()] == by_the_other


def test_a_key_corrected_in_mid_evaluation_is_the_one_that_counts(
    team, files, judged, clock, monkeypatch
):
    clock.set(IN_FINALS)
    judged(FaultyJudge(1))
    key = files[AUDIO].with_name("benchmark.jsonl")
    edit(key, '"answer": "It passes by"', '"answer": "It stays parked"')
    during_judging(monkeypatch, lambda: load(files[AUDIO]))
    evaluate(team().submit(AUDIO, answers()).json()["id"], 0)
    assert Score.objects.get().value == 11 / 12


def test_a_worker_that_is_asked_to_stop_puts_its_work_down(team):
    pk = team().submit(AUDIO, answers()).json()["id"]
    STOPPING.set()
    try:
        evaluate(pk, 0)
    finally:
        STOPPING.clear()
    assert Submission.objects.values_list("status", "attempts").get() == ("queued", 0)


def test_the_old_scores_stay_through_a_rescoring_that_failed(team, organiser, judged):
    owls = team()
    judged(FaultyJudge(1))
    owls.entered(AUDIO, answers())
    broken = judged(FaultyJudge(float("nan")))
    broken.info = replace(broken.info, revision="2")
    organiser.act(PRELIMINARY, "rescore")
    work()
    assert (owls.ranks(PRELIMINARY), left(owls, AUDIO)) == ([(1, "Owls")], 1)
    assert "being rescored" in organiser.get(f"/organise{path(PRELIMINARY)}export.zip").text
    judged(FaultyJudge(1))
    organiser.act(PRELIMINARY, "rescore")
    work()
    assert owls.ranks(PRELIMINARY) == [(1, "Owls")]
    assert "being rescored" not in owls.get(path(PRELIMINARY)).text
