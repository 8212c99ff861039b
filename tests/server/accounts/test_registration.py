import re

import pytest
from django.core.mail.backends.locmem import EmailBackend

from podium.server.accounts import registration
from podium.server.accounts.models import Account, Enrolment, Team
from podium.server.organiser.loading import load
from podium.server.services import mail
from podium.server.services.models import QueuedEmail
from tests.server.entries import AUDIO, QUIZ, edit

FORM = {
    "name": "<b>Ωwls</b>, =1+1",
    "email": "Owls@Example.org",
    "password": "a long passphrase",
    "members": "First Member <first@example.org>\r\n\r\nSecond Member",
    "division": "undergraduate",
    "tracks": [f"{QUIZ}/systems", f"{AUDIO}/agent"],
}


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


def link(letter):
    return re.search(r"http://127\.0\.0\.1:8000(\S+)", letter.body)[1]


def signs_in(visitor, password=FORM["password"]):
    return visitor.post(
        "/sign-in/", {"username": "OWLS@example.org", "password": password}
    ).status_code


def test_a_team_confirms_its_address_and_gets_each_tracks_instructions(anyone, inbox):
    anyone.post("/register/", FORM)
    [letter] = inbox()
    assert (letter.to, signs_in(anyone)) == (["owls@example.org"], 200)
    assert FORM["name"] in letter.body
    assert anyone.get(link(letter)[:-3] + "/").status_code == 404
    anyone.get(link(letter))
    anyone.get(link(letter))
    assert [re.search(r"--track (\S+)", each.body)[1] for each in inbox()] == ["systems", "agent"]
    assert signs_in(anyone) == 302
    anyone.post("/team/join/", {"tracks": f"{AUDIO}/single-model"})
    assert "one end-to-end model" in inbox()[0].body


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"email": "OWLS@example.org"}, "owls@example.org is already registered"),
        ({"email": "first@example.org"}, "first@example.org is already registered"),
        ({"members": "Again, owls@example.org"}, "owls@example.org is already registered"),
        ({"name": "<B>ωWLS</B>,  =1+1"}, "Another team has this name"),
        ({"members": "A a@example.org, B b@example.org"}, "should be one name"),
        ({"name": "\u3164\u200e"}, "no visible character"),
        ({"name": FORM["name"] + "\u200e"}, "Another team has this name"),
        ({"password": "password"}, "too common"),
    ],
)
def test_a_faulty_registration_says_what_to_change(anyone, register, changes, cause):
    register()
    other = FORM | {"name": "Larks", "email": "larks@example.org", "members": "One"}
    assert cause in anyone.post("/register/", other | changes).text
    assert Team.objects.count() == 1


def test_an_unconfirmed_registration_holds_no_address(anyone, register, inbox):
    anyone.post("/register/", FORM | {"name": "Squatters"})
    [stale] = inbox()
    register()
    assert Team.objects.get().name == FORM["name"]
    assert anyone.get(link(stale)).status_code == 404


def test_instructions_wait_for_approval_where_it_is_required(files, register, organiser, inbox):
    load(edit(files[AUDIO], "upload_bytes", "approval = true\nupload_bytes"))
    register(tracks=f"{AUDIO}/agent")
    assert inbox() == []
    organiser.post(f"/organise/teams/{Enrolment.objects.get().pk}/", {"action": "approve"})
    assert len(inbox()) == 1


def test_naming_an_organiser_retires_the_password_in_the_log(db):
    registration.make_organiser(registration.FIRST_ORGANISER)
    registration.make_organiser("Chair@example.org")
    assert [account.email for account in Account.objects.all()] == ["chair@example.org"]


def test_a_password_is_reset_by_email(anyone, register, inbox):
    register()
    inbox()
    for address in ("nobody@example.org", FORM["email"]):
        assert anyone.post("/password/reset/", {"email": address}).status_code == 302
    form = anyone.get(link(*inbox())).url
    anyone.post(form, {"new_password1": "another phrase", "new_password2": "another phrase"})
    assert (signs_in(anyone), signs_in(anyone, "another phrase")) == (200, 302)


def test_guessing_a_password_is_rate_limited(anyone, register, clock):
    register()
    assert [signs_in(anyone, "wrong") for _ in range(11)] == [200] * 10 + [429]
    clock.set("2026-01-10 12:05:01")
    assert signs_in(anyone) == 302


def test_mail_outlasts_a_server_that_is_down(anyone, organiser, inbox, clock, monkeypatch):
    def refuse(*_):
        raise ConnectionRefusedError("the mail server is down")

    anyone.post("/register/", FORM)
    with monkeypatch.context() as patched:
        patched.setattr(EmailBackend, "send_messages", refuse)
        assert inbox() == []
    assert "the mail server is down" in organiser.get("/organise/").text
    clock.set("2026-01-10 12:01:01")
    assert (len(inbox()), QueuedEmail.objects.count()) == (1, 0)
