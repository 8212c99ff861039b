"""From a form to a team that can submit."""

import re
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
from podium.server.accounts import addresses
from podium.server.accounts.members import (
    LINK_LIFE,
    invite,
    is_taken,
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
# Marks and letters that are drawn as nothing, or as a space: variation selectors and fillers.
_UNSEEN = re.compile("[\u034f\u17b4\u17b5\u180b-\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef]")
_BLANK = re.compile("[\u115f\u1160\u2800]")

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
    held = Team.objects.exclude(account__in=_lapsed(name))
    folded = Team.fold(name)
    if same := held.filter(folded_name=folded).first():
        return same
    look = _look(folded)
    alike = [pk for pk, other in held.values_list("pk", "folded_name") if _look(other) == look]
    return held.filter(pk__in=alike).first()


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
    spelt = addresses.spellings(email)
    waiting = Team.objects.filter(account__in=Account.objects.pending().filter(email__in=spelt))
    for team in waiting.order_by("-registered_at")[:_MOST_REMINDERS]:
        send_link_again(team, email)
    listed = Member.objects.filter(email__in=spelt, team__account__confirmed=True)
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
    if account.confirmed:
        return
    if account.last_login:
        raise Refusal("an organiser has closed this account; ask them about it", status=403)
    team = account.registered_team
    if is_taken(email):
        raise Refusal(
            f"{email} is already registered, and can be in one team only. To keep {team}, "
            "get a new link from the sign-in page, and give another address"
        )
    take_address(account)
    for enrolment in team.enrolments.all():
        _send_instructions(enrolment, enrolment.tracks)
    invite(team.members.all())


@transaction.atomic
def edit(team: Team, name: str, affiliation: str, members: Sequence[Member]) -> None:
    team = Team.objects.select_for_update(no_key=True).get(pk=team.pk)
    _lapsed(name).delete()
    own_attempts(team, name).delete()
    team.name, team.affiliation = name, affiliation
    team.save()
    replace_members(team, members)


def own_attempts(team: Team, name: str) -> QuerySet[Account]:
    """The unconfirmed registration that a team's contact also made under this name, if any."""
    return Account.objects.pending().filter(
        email=team.account.email, team__folded_name=Team.fold(name)
    )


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
    holder = Account.objects.holder_of(email)
    if holder and not holder.is_organiser:
        raise Refusal(f"{email} is a team's address, and an organiser sees the answers")
    # Its password was printed to a log, and is needed no more.
    Account.objects.filter(email=FIRST_ORGANISER, last_login=None).exclude(
        email=email.lower()
    ).delete()
    account = holder or Account(email=addresses.fold(email), is_organiser=True, confirmed=True)
    return renew_password(account)


def renew_password(account: Account) -> str:
    password = secrets.token_hex(10)
    account.set_password(password)
    account.save()
    return password


def _look(folded_name: str) -> str:
    return " ".join(_BLANK.sub(" ", _UNSEEN.sub("", folded_name)).split())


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
