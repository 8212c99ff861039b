import pytest

from podium.server.submissions.lanes import lane_for
from podium.server.submissions.models import Status, Submission
from tests.server.conftest import AFTERWARDS, IN_FINALS, work
from tests.server.entries import PLAYER, QUIZ, artifact
from tests.server.quizbowl.adjudication.event import Event

_RECORDS = {}


def _enter(team, script):
    """Each program is played once in a test run. After that, its stored run is scored again."""
    entry = Submission.objects.filter(pk=team.submit(QUIZ, artifact(script=script)).json()["id"])
    if script in _RECORDS:
        lane = lane_for(entry.get().phase, Status.QUEUED)
        entry.update(record=_RECORDS[script], status=Status.QUEUED, lane=lane)
    work()
    _RECORDS[script] = entry.get(status=Status.SCORED).record


@pytest.fixture
def final(team, clock, sandbox):
    """Owls lead Larks by a bonus part, and Larks have a tossup that only a person can give them."""
    clock.set(IN_FINALS)
    owls, larks = team("Owls"), team("Larks", "secondary")
    _enter(owls, PLAYER.replace("Lima city of the viceroys", "Quito"))
    rival = PLAYER.replace("Lima city of the viceroys", "Rimaq").replace("helium", "neon")
    _enter(larks, rival)
    clock.set(AFTERWARDS)
    return owls, larks


@pytest.fixture
def event(files, tmp_path):
    """Five teams on eight questions, under rules in which a score can fall below zero."""
    made = Event(tmp_path / "event", 8, "penalty = 60\nbonus_part = 0.07")
    for number in range(5):
        made.enter(f"team{number}")
    work()
    return made
