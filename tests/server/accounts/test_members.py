import pytest

from podium.server.accounts.models import Account, Member, Team, Token
from tests.server.accounts.steps import FORM, link, signs_in
from tests.server.conftest import Visitor
from tests.server.entries import AUDIO, answers

FIRST, OWN = "first@example.org", "a phrase of my own"
PASSWORDS = {"new_password1": OWN, "new_password2": OWN}
DETAILS = {"name": "Owls", "affiliation": "Night School", "members": FORM["members"]}
LARKS = {"name": "Larks", "email": "larks@example.org"}


@pytest.fixture
def invitation(register, inbox):
    register()
    return link(inbox()[-1])


@pytest.fixture
def owls(invitation):
    return Visitor(Team.objects.get().account)


@pytest.fixture
def member(invitation):
    visitor = Visitor()
    assert visitor.post(invitation, PASSWORDS).url == "/team/"
    return visitor


def test_a_member_confirms_and_then_acts_for_the_team_as_themselves(invitation, owls):
    first = Visitor()
    assert "Join your team" in first.get(invitation).text
    assert signs_in(first, FORM["password"], FIRST) == 200
    first.post(invitation, PASSWORDS)
    assert "already" in Visitor().post(invitation, PASSWORDS).text
    assert signs_in(Visitor(), OWN, FIRST) == 302
    assert f"signed in as {FIRST}" in first.get("/team/").text
    pk = Visitor(Account.objects.get(email=FIRST)).entered(AUDIO, answers())
    assert owls.shown(pk)["status"] == "scored"


def test_an_address_blocks_nobody_until_its_owner_confirms_it(invitation, anyone, register, inbox):
    register(**LARKS)
    Visitor().post(link(inbox()[-1]), PASSWORDS)
    assert Account.objects.get(email=FIRST).team.name == "Larks"
    assert "in one team only" in Visitor().get(invitation).text
    listed = Member.objects.get(email=FIRST, account=None)
    again = Visitor(listed.team.account).post(f"/team/members/{listed.pk}/invite/")
    assert "in one team only" in again.text
    refused = anyone.post("/register/", FORM | {"name": "Wrens", "email": FIRST, "members": "A"})
    assert f"{FIRST} is already registered" in refused.text


def test_a_listed_address_can_register_a_team_of_its_own(invitation, register):
    register(name="Larks", email=FIRST, members="One")
    assert Account.objects.get(email=FIRST).team.name == "Larks"


def test_a_team_edits_its_details_and_only_new_addresses_get_a_link(owls, member, inbox):
    assert f"First Member &lt;{FIRST}&gt;\nSecond Member" in owls.get("/team/edit/").text
    members = "Renamed, FIRST@example.org\nThird (third@example.org)\nMe owls@example.org"
    member.post("/team/edit/", DETAILS | {"members": members, "division": "secondary"})
    team = Team.objects.get()
    assert (team.name, team.affiliation, team.division) == ("Owls", "Night School", "undergraduate")
    assert [(each.name, each.unconfirmed) for each in team.members.all()] == [
        ("Renamed", False),
        ("Third", True),
        ("Me", False),
    ]
    assert [letter.to for letter in inbox()] == [["third@example.org"]]
    assert member.get("/team/").status_code == 200


def test_saving_the_form_again_leaves_the_members_in_their_order(owls):
    for _ in range(2):
        owls.post("/team/edit/", DETAILS | {"members": "A\nB b@example.org\nC"})
        assert [each.name for each in Member.objects.all()] == ["A", "B", "C"]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"name": "LARKS"}, "Another team has this name"),
        ({"members": "Theirs larks@example.org"}, "larks@example.org is already registered"),
        ({"members": " "}, "required"),
    ],
)
def test_a_faulty_edit_changes_nothing(owls, register, changes, cause):
    register(**LARKS)
    assert cause in owls.post("/team/edit/", DETAILS | changes).text
    assert Team.objects.get(account=owls.account).name == FORM["name"]


def test_a_removed_member_loses_their_sign_in_token_and_link(owls, member, invitation):
    token = {"Authorization": f"Bearer {Token.issue(Account.objects.get(email=FIRST), 'mine')}"}
    assert member.get("/api/submissions", headers=token).status_code == 200
    owls.post("/team/edit/", DETAILS | {"members": "First Member <other@example.org>"})
    assert member.get("/team/").status_code == 302
    assert member.get("/api/submissions", headers=token).status_code == 401
    assert member.get(invitation).status_code == 404


def test_a_member_can_leave_but_cannot_shut_the_contact_out(owls, member):
    assert "contact is owls@example.org" in member.get("/team/").text
    member.post("/team/edit/", DETAILS | {"members": "Somebody"})
    assert (member.get("/team/").status_code, signs_in(Visitor())) == (302, 302)
    assert [each.email for each in Account.objects.all()] == ["owls@example.org"]


def test_a_new_password_revokes_only_its_own_accounts_tokens(owls, member):
    Token.issue(Account.objects.get(email=FIRST), "mine")
    member.post("/password/", PASSWORDS | {"old_password": OWN})
    assert Token.objects.get().account == owls.account


def test_a_lost_link_is_sent_again_by_the_team_or_by_a_reset(owls, team, anyone, inbox):
    route = f"/team/members/{Member.objects.get(email=FIRST).pk}/invite/"
    assert team("Larks").post(route).status_code == 404
    owls.post(route)
    anyone.post("/password/reset/", {"email": FIRST})
    assert ["Join your team" in anyone.get(link(each)).text for each in inbox()] == [True] * 2


def test_a_teams_mail_goes_to_each_confirmed_address(owls, member, inbox):
    owls.post("/team/join/", {"tracks": f"{AUDIO}/single-model"})
    assert [letter.to for letter in inbox()] == [["owls@example.org"], [FIRST]]
