"""From a form to a team that can submit."""

import secrets
from collections.abc import Mapping, Sequence
from datetime import timedelta

from django.core import signing
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import transaction
from django.db.models import Q
from django.urls import reverse

from podium.files import quote
from podium.server.accounts.models import Account, Enrolment, Member, Team
from podium.server.competitions.kinds import kind_of
from podium.server.competitions.models import Competition
from podium.server.services import mail
from podium.server.web.refusals import Refusal

FIRST_ORGANISER = "organiser@localhost"
LINK_LIFE = timedelta(days=3)
_SALT = "podium.confirm"

Tracks = Mapping[Competition, Sequence[str]]


@transaction.atomic
def register(
    team: Team, email: str, password: str, members: Sequence[Member], tracks: Tracks
) -> None:
    """An unconfirmed registration gives way to a later one with its name or address."""
    addresses = [email, *(member.email for member in members if member.email)]
    Account.objects.filter(
        Q(email__in=addresses)
        | Q(team__members__email__in=addresses)
        | Q(team__folded_name=Team.fold(team.name)),
        confirmed=False,
    ).delete()
    team.account = Account(email=email)
    team.account.set_password(password)
    team.account.save()
    team.save()
    for member in members:
        member.team = team
        member.save()
    join(team, tracks)
    link = reverse("confirm", args=[signing.dumps([team.account.pk, email], salt=_SALT)])
    mail.send(email, "accounts/confirm.txt", team=team, link=link)


@transaction.atomic
def confirm(token: str) -> None:
    try:
        pk, email = signing.loads(token, salt=_SALT, max_age=LINK_LIFE)
        account = Account.objects.select_for_update().get(pk=pk, email=email)
    except (signing.BadSignature, Account.DoesNotExist):
        raise Refusal("this link is wrong or out of date; register again", status=404) from None
    if not account.confirmed:
        account.confirmed = True
        account.save()
        for enrolment in account.team.enrolments.all():
            _send_instructions(enrolment, enrolment.tracks)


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
def approve(enrolment: Enrolment) -> None:
    if Enrolment.objects.filter(pk=enrolment.pk, approved=False).update(approved=True):
        enrolment.approved = True
        _send_instructions(enrolment, enrolment.tracks)


def make_organiser(email: str) -> str:
    """Make an organiser if need be, and give the account a new password."""
    try:
        validate_email(email)
    except ValidationError:
        raise Refusal(f"{quote(email)} is not an email address") from None
    if Team.objects.filter(account__email=email.lower()).exists():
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
            mail.send(team.account.email, "accounts/instructions.txt", team=team, **values)
