import pytest

from podium.server.services import mail
from tests.server.accounts.steps import FORM, link


@pytest.fixture
def inbox(mailoutbox):
    def fetch():
        mailoutbox.clear()
        mail.deliver()
        return list(mailoutbox)

    return fetch


@pytest.fixture
def register(anyone, inbox):
    def confirmed(**changes):
        assert anyone.post("/register/", FORM | changes).status_code == 302
        anyone.get(link(*inbox()))

    return confirmed
