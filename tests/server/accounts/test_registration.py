import re

import pytest
from django.core.mail.backends.locmem import EmailBackend

from podium.server.accounts import registration
from podium.server.accounts.models import Account, Enrolment, Member, Team, Token
from podium.server.organiser.loading import load
from podium.server.services.models import QueuedEmail
from tests.server.accounts.steps import FORM, link, signs_in
from tests.server.conftest import AFTERWARDS, Visitor
from tests.server.entries import AUDIO, answers, edit


def test_a_team_confirms_its_address_and_gets_each_tracks_instructions(anyone, inbox):
    anyone.post("/register/", FORM)
    [letter] = inbox()
    assert (letter.to, signs_in(anyone)) == (["owls@example.org"], 200)
    assert FORM["name"] in letter.body
    assert anyone.get(link(letter)[:-3] + "/").status_code == 404
    anyone.get(link(letter))
    anyone.get(link(letter))
    *letters, invitation = inbox()
    assert [re.search(r"--track (\S+)", each.body)[1] for each in letters] == ["systems", "agent"]
    assert invitation.to == ["first@example.org"]
    assert signs_in(anyone) == 302
    anyone.post("/team/join/", {"tracks": f"{AUDIO}/single-model"})
    assert "one end-to-end model" in inbox()[0].body


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"email": "OWLS@example.org"}, "owls@example.org is already registered"),
        ({"members": "Again, owls@example.org"}, "owls@example.org is already registered"),
        ({"name": "<B>ωWLS</B>,  =1+1"}, "Another team has this name"),
        ({"members": "A a@example.org, B b@example.org"}, "should be one name"),
        ({"members": "Ann ann@example"}, "“ann@example” is not an email address"),
        ({"name": "\u3164\u200e"}, "no visible character"),
        ({"name": FORM["name"] + "\u200e"}, "Another team has this name"),
        ({"name": FORM["name"] + "\ufe0f\u034f"}, "Another team has this name"),
        ({"name": FORM["name"].replace(" ", "\u2800") + "\u3164"}, "Another team has this name"),
        ({"email": "=?utf-8?q?owls?=@example.org"}, "valid email address"),
        ({"members": "Ann =?utf-8?q?owls?=@example.org"}, "is not an email address"),
        ({"password": "password"}, "too common"),
    ],
)
def test_a_faulty_registration_says_what_to_change(anyone, register, changes, cause):
    register()
    other = FORM | {"name": "Larks", "email": "larks@example.org", "members": "One"}
    assert cause in anyone.post("/register/", other | changes).text
    assert Team.objects.count() == 1


def test_of_two_registrations_with_one_address_the_other_is_kept(anyone, register, inbox):
    second = FORM | {"name": "Second Team", "members": "One"}
    anyone.post("/register/", second)
    [stale] = inbox()
    register()
    assert Account.objects.get(confirmed=True).team.name == FORM["name"]
    assert "To keep Second Team" in anyone.get(link(stale)).text
    inbox()
    anyone.post("/register/resend/", second | {"email": "second@example.org"})
    anyone.get(link(*inbox()))
    assert signs_in(anyone, address="second@example.org") == 302


def test_a_team_can_take_the_name_of_its_own_first_attempt(anyone, register, inbox):
    anyone.post("/register/", FORM | {"name": "Wanted"})
    anyone.post("/register/", FORM | {"name": "Theirs", "email": "l@example.org"})
    inbox()
    register()
    owls = Visitor(Account.objects.get(confirmed=True))
    assert "yet to confirm" in owls.post("/team/edit/", {"name": "Theirs", "members": "A"}).text
    owls.post("/team/edit/", {"name": "Wanted", "members": "A"})
    assert Team.objects.get(name="Wanted").account == owls.account


def test_an_owner_takes_back_an_address_that_a_mail_scanner_confirmed(anyone, inbox):
    (stranger := Visitor()).post("/register/", FORM | {"members": "One"})
    anyone.head(opened := link(*inbox()))
    assert signs_in(stranger) == 200
    anyone.get(opened)
    assert signs_in(stranger) == 302
    assert "resetting the password" in anyone.post("/register/", FORM | {"name": "Mine"}).text
    inbox()
    anyone.post("/password/reset/", {"email": FORM["email"]})
    own = {"new_password1": "another phrase", "new_password2": "another phrase"}
    anyone.post(anyone.get(link(*inbox())).url, own)
    anyone.post("/team/edit/", {"name": "Mine", "members": "Me"})
    assert (Team.objects.get().name, stranger.get("/team/").status_code) == ("Mine", 302)


def test_an_old_link_does_not_reopen_an_account_that_an_organiser_closed(anyone, inbox):
    anyone.post("/register/", FORM)
    anyone.get(old := link(*inbox()))
    signs_in(anyone)
    Account.objects.update(confirmed=False)
    assert (anyone.get(old).status_code, signs_in(anyone)) == (403, 200)


@pytest.mark.parametrize("stored", ["owls@xn--bcher-kva.example", "owls@bücher.example"])
def test_every_spelling_of_an_address_is_one_address(anyone, register, inbox, stored):
    register(email="owls@Bücher.example", members="Me owls@bücher.example")
    assert Account.objects.get().email == "owls@xn--bcher-kva.example"
    Account.objects.update(email=stored)  # The release kept whichever the browser sent.
    assert not Member.objects.get().unconfirmed
    for spelt in ("owls@bücher.example", "OWLS@xn--bcher-kva.example", "owls@\uff42ücher.example"):
        assert signs_in(Visitor(), address=spelt) == 302
        other = FORM | {"name": "Larks", "email": spelt}
        assert "already registered" in anyone.post("/register/", other).text
        inbox()
        anyone.post("/password/reset/", {"email": spelt})
        assert "new password" in inbox()[0].body


def test_a_teams_text_adds_no_header_to_an_email(register, inbox):
    register(name="Owls\r\nBcc: x@example.org\u2028To: y@example.org")
    message = inbox()[-1].message()
    assert "Owls Bcc: x@example.org To: y@" in message["Subject"]
    assert (message["Bcc"], message.get_all("To")) == (None, ["first@example.org"])


@pytest.mark.parametrize(
    "shared",
    [
        {"name": FORM["name"]},
        {"name": FORM["name"], "email": FORM["email"], "password": "a stranger's phrase"},
        {"email": FORM["email"]},
        {"members": "A owls@example.org"},
        {},
    ],
)
def test_no_later_registration_ends_one_that_is_unconfirmed(anyone, inbox, shared):
    anyone.post("/register/", FORM)
    [letter] = inbox()
    reply = anyone.post("/register/", FORM | {"name": "Larks", "email": "l@example.org"} | shared)
    assert ("has yet to confirm" in reply.text) == ("name" in shared)
    anyone.get(link(letter))
    assert signs_in(anyone) == 302
    assert Account.objects.get(confirmed=True).team.name == FORM["name"]


def test_a_team_that_registers_again_corrects_its_own_registration(anyone, register, inbox):
    anyone.post("/register/", FORM)
    [stale] = inbox()
    register(division="secondary")
    assert Team.objects.get().division == "secondary"
    assert "Sign in if you have confirmed" in anyone.get(link(stale)).text


def test_a_reset_sends_an_unconfirmed_team_a_new_link_and_keeps_its_name(anyone, inbox, clock):
    anyone.post("/register/", FORM)
    inbox()
    clock.set("2026-01-14 12:00:00")
    anyone.post("/password/reset/", {"email": FORM["email"]})
    assert "has yet to confirm" in anyone.post("/register/", FORM | {"email": "l@example.org"}).text
    anyone.get(link(*inbox()))
    assert signs_in(anyone) == 302


def test_a_name_is_free_once_its_link_has_run_out(anyone, register, inbox, clock):
    anyone.post("/register/", FORM | {"email": "gone@example.org"})
    inbox()
    clock.set("2026-01-13 12:00:01")
    register()
    assert Team.objects.get().account.email == "owls@example.org"


def test_a_team_that_mistyped_its_address_gets_a_new_link(anyone, inbox):
    anyone.post("/register/", FORM | {"email": "owls@exmple.org"})
    [lost] = inbox()
    assert "/register/resend/" in anyone.post("/register/", FORM).text
    assert "No unconfirmed team" in anyone.post("/register/resend/", FORM | {"password": "x"}).text
    anyone.post("/register/resend/", FORM)
    assert anyone.get(link(lost)).status_code == 404
    anyone.get(link(*inbox()))
    assert signs_in(anyone) == 302
    assert "No unconfirmed team" in anyone.post("/register/resend/", FORM).text


def test_a_finished_competition_takes_no_registrations(files, anyone, team, clock):
    owls = team()
    owls.account.team.enrolments.all().delete()
    load(edit(files[AUDIO], "closes = 2026-02-01", "closes = 2026-03-01"))
    clock.set(AFTERWARDS)
    assert "is not open to join" in anyone.post("/register/", FORM).text
    assert owls.post("/team/join/", {"tracks": FORM["tracks"][0]}).status_code == 422
    assert owls.post("/team/join/", {"tracks": FORM["tracks"][1]}).status_code == 302
    clock.set("2026-03-02 00:00:00")
    assert "no competition is taking registrations" in anyone.post("/register/", FORM).text
    assert Team.objects.count() == 1


def test_a_declined_team_is_told_why_and_waits_no_more(files, register, organiser, inbox):
    load(edit(files[AUDIO], "upload_bytes", "approval = true\nupload_bytes"))
    register(tracks=f"{AUDIO}/agent", members="One")
    owls, route = (
        Visitor(Team.objects.get().account),
        f"/organise/teams/{Enrolment.objects.get().pk}/",
    )
    assert organiser.post(route, {"action": "decline"}).status_code == 422
    organiser.post(route, {"action": "decline", "reason": "Students only."})
    assert "Students only." in inbox()[0].body
    assert "to approve" not in organiser.get("/organise/").text
    load(edit(files[AUDIO], "approval = true", ""))
    assert "declined your team: Students only." in owls.get("/team/").text
    assert owls.submit(AUDIO, answers()).status_code == 403
    organiser.post(route, {"action": "approve"})
    assert owls.submit(AUDIO, answers()).status_code == 201
    assert organiser.post(route, {"action": "decline", "reason": "Late."}).status_code == 409


def test_instructions_wait_for_approval_where_it_is_required(files, register, organiser, inbox):
    load(edit(files[AUDIO], "upload_bytes", "approval = true\nupload_bytes"))
    register(tracks=f"{AUDIO}/agent", members="One")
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


@pytest.mark.parametrize("how", ["reset", "change"])
def test_a_new_password_ends_tokens_and_other_sign_ins(anyone, register, inbox, how):
    register(members="One")
    inbox()
    token = {"Authorization": f"Bearer {Token.issue(Account.objects.get(), 'laptop')}"}
    signs_in(elsewhere := Visitor())
    signs_in(anyone)
    assert elsewhere.get("/api/submissions", headers=token).status_code == 200
    anyone.post("/password/reset/", {"email": FORM["email"]})
    form = anyone.get(link(*inbox())).url if how == "reset" else "/password/"
    new = {"new_password1": "another phrase", "new_password2": "another phrase"}
    anyone.post(form, new | {"old_password": FORM["password"]})
    assert (anyone.get("/team/").status_code, elsewhere.get("/team/").status_code) == (200, 302)
    assert elsewhere.get("/api/submissions", headers=token).status_code == 401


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
