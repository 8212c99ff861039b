import pytest

from tests.server.conftest import AFTERWARDS, IN_FINALS, work
from tests.server.entries import PLAYER, QUIZ, artifact
from tests.server.quizbowl.adjudication.event import Event


@pytest.fixture
def final(team, clock, sandbox):
    """Owls lead Larks by a bonus part, and Larks have a tossup that only a person can give them."""
    clock.set(IN_FINALS)
    owls, larks = team("Owls"), team("Larks", "secondary")
    owls.entered(QUIZ, artifact(script=PLAYER.replace("Lima city of the viceroys", "Quito")))
    rival = PLAYER.replace("Lima city of the viceroys", "Rimaq").replace("helium", "neon")
    larks.entered(QUIZ, artifact(script=rival))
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
