"""From a form to a team that can submit."""

import secrets
from collections.abc import Mapping, Sequence

from django.core import signing
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from podium.files import quote
from podium.server.accounts.members import (
    LINK_LIFE,
    invite,
    replace_members,
    send_invitation,
    take_address,
)
from podium.server.accounts.models import Account, Enrolment, Member, Team
from podium.server.competitions.kinds import kind_of
from podium.server.competitions.models import Competition
from podium.server.web.refusals import Refusal

FIRST_ORGANISER = "organiser@localhost"
_SALT = "podium.confirm"
_MOST_REMINDERS = 5

Tracks = Mapping[Competition, Sequence[str]]


@transaction.atomic
def register(
    team: Team, email: str, password: str, members: Sequence[Member], tracks: Tracks
) -> None:
    """It replaces an unconfirmed one of this name and address. The caller checks the password."""
    Account.objects.pending().filter(email=email, team__folded_name=Team.fold(team.name)).delete()
    _lapsed(team.name).delete()
    team.account = Account(email=email)
    team.account.set_password(password)
    team.account.save()
    team.save()
    for member in members:
        member.team = team
        member.save()
    join(team, tracks)
    _send_link(team)


def holder_of(name: str) -> Team | None:
    """The team that has a name. An unconfirmed one has it for as long as its link works."""
    named = Team.objects.filter(folded_name=Team.fold(name))
    return named.exclude(account__in=_lapsed(name)).first()


@transaction.atomic
def send_link_again(team: Team, email: str) -> None:
    """To a corrected address, if the first was mistyped."""
    if not Account.objects.pending().filter(team=team).update(email=email):
        raise Refusal("this team has confirmed its address; sign in with it")
    team.registered_at = timezone.now()
    team.save(update_fields=["registered_at"])
    team.account.refresh_from_db()
    _send_link(team)


def remind(email: str) -> None:
    """For someone who asks to reset the password of an address that they have yet to confirm."""
    waiting = Team.objects.filter(account__in=Account.objects.pending().filter(email=email))
    for team in waiting.order_by("-registered_at")[:_MOST_REMINDERS]:
        send_link_again(team, email)
    listed = Member.objects.filter(email=email, team__account__confirmed=True)
    for member in listed[:_MOST_REMINDERS]:
        send_invitation(member)


@transaction.atomic
def confirm(token: str) -> None:
    try:
        pk, email = signing.loads(token, salt=_SALT, max_age=LINK_LIFE)
        account = Account.objects.select_for_update().get(pk=pk, email=email)
    except (signing.BadSignature, Account.DoesNotExist):
        advice = "Sign in if you have confirmed already. If not, the sign-in page sends a new link"
        raise Refusal(f"this link is wrong or out of date. {advice}", status=404) from None
    if not account.confirmed:
        take_address(account)
        team = account.registered_team
        for enrolment in team.enrolments.all():
            _send_instructions(enrolment, enrolment.tracks)
        invite(team.members.all())


@transaction.atomic
def edit(team: Team, name: str, affiliation: str, members: Sequence[Member]) -> None:
    team = Team.objects.select_for_update(no_key=True).get(pk=team.pk)
    _lapsed(name).delete()
    team.name, team.affiliation = name, affiliation
    team.save()
    replace_members(team, members)


def open_competitions() -> list[Competition]:
    """Those that take registrations."""
    competitions = Competition.objects.prefetch_related("phases")
    return [each for each in competitions if not each.is_over]


@transaction.atomic
def join(team: Team, tracks: Tracks) -> None:
    for competition, slugs in tracks.items():
        enrolment, _ = Enrolment.objects.select_for_update().get_or_create(
            team=team, competition=competition, defaults={"approved": not competition.approval}
        )
        added = [slug for slug in slugs if slug not in enrolment.tracks]
        enrolment.tracks += added
        enrolment.save()
        _send_instructions(enrolment, added)


@transaction.atomic
def approve(enrolment: Enrolment, *, even_if_declined: bool = False) -> None:
    unapproved = Enrolment.objects.filter(pk=enrolment.pk, approved=False)
    if not even_if_declined:
        unapproved = unapproved.filter(declined="")
    if unapproved.update(approved=True, declined=""):
        enrolment.approved, enrolment.declined = True, ""
        _send_instructions(enrolment, enrolment.tracks)


@transaction.atomic
def decline(enrolment: Enrolment, reason: str) -> None:
    waiting = Enrolment.objects.filter(pk=enrolment.pk, approved=False, declined="")
    if not waiting.update(declined=reason):
        raise Refusal("only a team that is waiting for approval can be declined")
    values = {"competition": enrolment.competition, "reason": reason}
    enrolment.team.send_mail("accounts/declined.txt", **values)


@transaction.atomic
def make_organiser(email: str) -> str:
    """Make an organiser if need be, and give the account a new password."""
    try:
        validate_email(email)
    except ValidationError:
        raise Refusal(f"{quote(email)} is not an email address") from None
    if Account.objects.filter(email=email.lower(), confirmed=True, is_organiser=False).exists():
        raise Refusal(f"{email} is a team's address, and an organiser sees the answers")
    # Its password was printed to a log, and is needed no more.
    Account.objects.filter(email=FIRST_ORGANISER, last_login=None).exclude(email=email).delete()
    account, _ = Account.objects.get_or_create(
        email=email.lower(), is_organiser=True, confirmed=True
    )
    return renew_password(account)


def renew_password(account: Account) -> str:
    password = secrets.token_hex(10)
    account.set_password(password)
    account.save()
    return password


def _lapsed(name: str) -> QuerySet[Account]:
    """The registration under this name, if its link ran out unused."""
    return Account.objects.pending().filter(
        team__folded_name=Team.fold(name), team__registered_at__lt=timezone.now() - LINK_LIFE
    )


def _send_link(team: Team) -> None:
    token = signing.dumps([team.account.pk, team.account.email], salt=_SALT)
    team.send_mail("accounts/confirm.txt", link=reverse("confirm", args=[token]))


def _send_instructions(enrolment: Enrolment, slugs: Sequence[str]) -> None:
    """One email for each track, once the team can act on it."""
    team, competition = enrolment.team, enrolment.competition
    if not (team.account.confirmed and enrolment.approved):
        return
    phases = list(competition.phases.all())
    how = kind_of(phases[-1]).instructions(phases[-1].edition)
    for track in competition.tracks:
        if track["slug"] in slugs:
            values = {"competition": competition, "track": track, "phases": phases, "how": how}
            team.send_mail("accounts/instructions.txt", **values)
