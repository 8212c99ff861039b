import pytest

from tests.server.conftest import AFTERWARDS, IN_FINALS
from tests.server.entries import PLAYER, QUIZ, artifact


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
