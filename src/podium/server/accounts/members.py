"""A team's members, and how each comes to sign in as themselves."""

from collections.abc import Iterable, Sequence
from datetime import timedelta

from django.core import signing
from django.db import IntegrityError, transaction
from django.urls import reverse

from podium.server.accounts import addresses
from podium.server.accounts.models import Account, Member, Team
from podium.server.services import mail
from podium.server.web.rate_limits import RateLimit
from podium.server.web.refusals import Refusal

LINK_LIFE = timedelta(days=3)
_SALT = "podium.member"
_INVITATIONS = RateLimit("links to your members", 100, 24 * 60)


def replace_members(team: Team, members: Sequence[Member]) -> None:
    """A member is known by address. One who is left out loses their sign-in and their tokens."""
    listed = team.members.exclude(email=None).values_list("email", "pk")
    before = {addresses.fold(str(email)): pk for email, pk in listed}
    by_name = dict(team.members.filter(email=None).values_list("name", "pk"))  # To keep the order.
    for member in members:
        member.team = team
        member.pk = before.get(member.email) if member.email else by_name.pop(member.name, None)
        member.save()
    team.members.exclude(pk__in=[member.pk for member in members]).delete()
    invite(member for member in members if member.email not in before)


@transaction.atomic
def invite(members: Iterable[Member]) -> None:
    """Email a link to each of these who has an address to confirm."""
    for member in members:
        if member.unconfirmed and not is_taken(member.email):
            _INVITATIONS.count(member.team_id)
            send_invitation(member)


def invited(token: str) -> Member:
    try:
        pk, email = signing.loads(token, salt=_SALT, max_age=LINK_LIFE)
        member = Member.objects.get(pk=pk, email=email)
    except (signing.BadSignature, Member.DoesNotExist):
        cause = "this link is wrong or out of date; your team can send another from its page"
        raise Refusal(cause, status=404) from None
    if not member.unconfirmed:
        raise Refusal("you have confirmed this address already; sign in with it")
    if is_taken(email):
        raise taken(email)
    return member


def is_taken(email: str | None) -> bool:
    return Account.objects.holder_of(email) is not None


def taken(email: str | None) -> Refusal:
    return Refusal(f"{email} is already registered, and can be in one team only")


@transaction.atomic
def take_address(account: Account) -> None:
    """Confirm an account. Another registration with its address is kept, to be given a new one."""
    account.confirmed = True
    try:
        account.save()
    except IntegrityError:
        raise taken(account.email) from None


def send_invitation(member: Member) -> None:
    link = reverse("confirm-member", args=[signing.dumps([member.pk, member.email], salt=_SALT)])
    mail.send(str(member.email), "accounts/invitation.txt", member=member, link=link)
