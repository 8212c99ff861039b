"""What a team is emailed of a failure, and what its page marks."""

import re

from podium import arena
from podium.server.services.models import QueuedEmail
from tests.server.conftest import AFTERWARDS, IN_FINALS
from tests.server.entries import AUDIO, QUIZ, answers, artifact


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


def test_the_sites_failure_is_emailed_without_its_details(team, sandbox, monkeypatch):
    monkeypatch.setenv("PATH", "")
    team().entered(QUIZ, artifact())
    [letter] = sent()
    assert "not your entry's, and its slot has come back" in letter
    assert "bwrap" not in letter


def test_failed_calls_on_public_questions_are_emailed(team, sandbox):
    owls = team()
    owls.entered(QUIZ, artifact())
    assert sent() == []
    owls.entered(QUIZ, artifact("KNOWN[text] = 'x'; len(KNOWN) > 20 and sys.exit(3)"))
    [letter] = sent()
    assert "Failed calls (" in letter


def test_nothing_of_a_sealed_run_is_emailed_until_the_release(
    team, organiser, sandbox, clock, monkeypatch
):
    def broken(*_, **__):
        raise RuntimeError("lobate")

    clock.set(IN_FINALS)
    team().entered(QUIZ, artifact("if 'lobate' in text: sys.exit(3)"))
    monkeypatch.setattr(arena, "play", broken)
    team("Larks").entered(QUIZ, artifact())
    assert sent() == []
    clock.set(AFTERWARDS)
    organiser.act(f"{QUIZ}/final", "release")
    *_, crashed, failed = sent()
    assert ("Failed calls (" in crashed, "The site failed" in failed) == (True, True)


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
