"""What a team is emailed of a failure, and what its page marks."""

import re

import pytest

from podium.arena.systems.lines import LinesSystem
from podium.errors import ServedModelError
from podium.server.audio import replies
from podium.server.jobs.evaluation import evaluate
from podium.server.organiser.loading import load
from podium.server.services.models import QueuedEmail
from tests.judge.servers import fails, faulty
from tests.server.conftest import AFTERWARDS, IN_FINALS, work
from tests.server.entries import AUDIO, QUIZ, answers, artifact, edit


def sent():
    letters = [f"{each.subject}\n{each.body}" for each in QueuedEmail.objects.order_by("pk")]
    QueuedEmail.objects.all().delete()
    return letters


def test_a_failed_trial_is_emailed_with_its_cause(team, sandbox, clock):
    clock.set(IN_FINALS)
    pk = team().entered(QUIZ, artifact(script="print('a\\0b', file=__import__('sys').stderr)\n1/0"))
    [letter] = sent()
    assert all(each in letter for each in ("failed its trial", "ZeroDivisionError", pk))
    assert "\0" not in letter


@pytest.mark.parametrize("past_trial", [False, True])
def test_the_sites_failure_before_any_secret_is_read_is_emailed_with_its_kind(
    team, sandbox, clock, monkeypatch, past_trial
):
    clock.set(IN_FINALS)
    owls = team()
    pk = owls.submit(QUIZ, artifact()).json()["id"]
    if past_trial:
        evaluate(pk, 0)
    monkeypatch.setenv("PATH", "")
    work()
    [letter] = sent()
    assert "its sandbox did not start" in owls.shown(pk)["message"]
    assert "its sandbox did not start" in letter
    assert "not your entry's, and its slot has come back" in letter
    assert "bubblewrap" not in letter


def test_a_judges_failure_is_emailed_without_its_address(files, team):
    with faulty() as judge:
        endpoint = f'kind = "endpoint"\nurl = "{judge.url}"\nmodel = "large"\nretries = 0'
        load(edit(files[AUDIO], 'kind = "none"', endpoint))
        judge.script = [fails(503)] * 50
        team().entered(AUDIO, answers(1))
    replies.loaded_judge.cache_clear()
    [letter] = sent()
    assert "its judge was down" in letter
    assert "/v1" not in letter


def test_failed_calls_on_public_questions_are_emailed_even_on_a_hidden_board(
    team, organiser, sandbox
):
    owls = team()
    organiser.act(f"{QUIZ}/practice", "hide")
    owls.entered(QUIZ, artifact())
    assert sent() == []
    owls.entered(QUIZ, artifact("KNOWN[text] = 'x'; len(KNOWN) > 20 and sys.exit(3)"))
    [letter] = sent()
    assert "Failed calls (" in letter


def test_nothing_of_a_sealed_run_is_emailed_until_the_release(
    team, organiser, sandbox, clock, monkeypatch
):
    def broken(*_):
        raise ServedModelError("lobate")

    clock.set(IN_FINALS)
    team().entered(QUIZ, artifact("if 'lobate' in text: sys.exit(3)"))
    evaluate(team("Larks").submit(QUIZ, artifact()).json()["id"], 0)
    monkeypatch.setattr(LinesSystem, "ask", broken)
    work()
    assert sent() == []
    clock.set(AFTERWARDS)
    organiser.act(f"{QUIZ}/final", "release")
    *_, crashed, failed = sent()
    assert "Failed calls (" in crashed
    assert ("a model that it serves was down" in failed, "lobate" in failed) == (True, False)


def test_the_submission_that_stands_is_marked_unless_scores_are_hidden(team, organiser, clock):
    def marked():
        rows = owls.get("/team/").text.split("<tr>")
        return [re.search(r"/submissions/(.*?)/", row)[1] for row in rows if ">stands</span" in row]

    clock.set(IN_FINALS)
    owls = team()
    _, best, _ = (owls.entered(AUDIO, answers(right)) for right in (3, 9, 9))
    assert marked() == [best]
    organiser.act(f"{AUDIO}/final", "hide")
    assert marked() == []
