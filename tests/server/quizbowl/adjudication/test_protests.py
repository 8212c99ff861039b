import pytest

from podium.server.quizbowl.kind import KIND
from podium.server.services.models import QueuedEmail
from tests.server.conftest import phase_row
from tests.server.quizbowl.adjudication.steps import API, FINAL, case, decide


@pytest.fixture
def letters(final, organiser):
    """Larks have protested. It gives the emails since it was last called, as a worker would."""
    organiser.act(FINAL, "release")
    final[1].send(f"{API}protests", case=case(organiser, "Rimaq"), reason="It is Quechua.")

    def since():
        KIND.tend_cases(phase_row(FINAL))
        found = list(QueuedEmail.objects.all())
        QueuedEmail.objects.all().delete()
        return found

    since()
    return since


def test_a_team_hears_of_each_decision_on_its_protest_once(final, organiser, letters):
    decide(organiser, "Quito", "accept")
    decide(organiser, "Rimaq", "accept", reason="Quechua & <old>.")
    [letter] = letters()
    assert letter.to == final[1].account.email
    assert all(words in letter.body for words in ('"Rimaq"', "is accepted", "Quechua & <old>."))
    assert letters() == []
    decide(organiser, "Rimaq", "reject")
    assert ["is rejected" in each.body for each in letters()] == [True]
    decide(organiser, "Rimaq", "reversed")
    assert ["open again" in each.subject for each in letters()] == [True]


@pytest.mark.parametrize(("hold", "lift"), [("freeze", "unfreeze"), ("hide", "show")])
def test_the_email_waits_while_the_board_is_held_back(organiser, letters, hold, lift):
    organiser.act(FINAL, hold)
    decide(organiser, "Rimaq", "reject")
    decide(organiser, "Rimaq", "accept")
    assert letters() == []
    organiser.act(FINAL, lift)
    assert ["is accepted" in each.body for each in letters()] == [True]
