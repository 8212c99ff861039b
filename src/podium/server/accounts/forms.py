"""The forms for registering and signing in."""

import re
from collections import defaultdict
from typing import Any, Self

from django import forms
from django.contrib.auth import forms as auth_forms
from django.contrib.auth import password_validation
from django.urls import reverse
from django.utils.html import format_html

from podium.server.accounts import registration
from podium.server.accounts.addresses import Address
from podium.server.accounts.models import Account, Division, Member, Team
from podium.server.services import mail
from podium.server.web.forms import Form, Line

_MOST_MEMBERS = 30
_ADDRESS = re.compile(r"[^\s<>(),;]+@[^\s<>(),;]+")


class TracksForm(Form):
    tracks = forms.MultipleChoiceField(
        widget=forms.CheckboxSelectMultiple,
        error_messages={"invalid_choice": "%(value)s is joined already, or is not open to join."},
    )

    def __init__(self, *arguments: Any, team: Team | None = None, **options: Any) -> None:
        super().__init__(*arguments, **options)
        enrolments = team.enrolments.all() if team else ()
        joined = {(each.competition_id, track) for each in enrolments for track in each.tracks}
        declined = {each.competition_id for each in enrolments if each.declined}
        self.offered = {
            f"{competition.slug}/{slug}": (competition, slug, f"{competition.title}: {title}")
            for competition in registration.open_competitions()
            for slug, title in competition.track_titles.items()
            if (competition.pk, slug) not in joined and competition.pk not in declined
        }
        choices = [(value, label) for value, (*_, label) in self.offered.items()]
        self.fields["tracks"].choices = choices  # type: ignore[attr-defined]

    def clean_tracks(self) -> registration.Tracks:
        chosen = defaultdict(list)
        for value in dict.fromkeys(self.cleaned_data["tracks"]):
            competition, slug, _ = self.offered[value]
            chosen[competition].append(slug)
        return chosen


class DetailsForm(Form):
    """What a team may change for itself. Its division decides awards, so an organiser does that."""

    name = Line(label="Team name", max_length=80)
    affiliation = Line(max_length=120, required=False)
    members = forms.CharField(
        widget=forms.Textarea(attrs={"rows": 4}),
        max_length=12_000,
        help_text="One a line: a name, and an email address if they want a sign-in of their own.",
    )

    team: Team | None = None

    @classmethod
    def of(cls, team: Team, data: Any) -> Self:
        lines = (f"{m.name} <{m.email}>" if m.email else m.name for m in team.members.all())
        now = {"name": team.name, "affiliation": team.affiliation, "members": "\n".join(lines)}
        form = cls(data, initial=now)
        form.team = team
        return form

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if (holder := registration.holder_of(name)) is None or holder == self.team:
            return name
        if holder.account.confirmed:
            raise forms.ValidationError("Another team has this name.")
        if self.team and registration.own_attempts(self.team, name):
            return name
        # A name and an address are no secret, so it takes the password to replace a registration.
        account, given = holder.account, self.cleaned_data
        if account.email == given.get("email") and account.check_password(
            given.get("password", "")
        ):
            return name
        cause = "Another team has this name, and has yet to confirm its address."
        way_out = format_html('If that is you, <a href="{}">get a new link</a>.', reverse("resend"))
        raise forms.ValidationError(cause if self.team else format_html("{} {}", cause, way_out))

    def clean_members(self) -> list[Member]:
        lines = filter(str.strip, self.cleaned_data["members"].splitlines())
        members = [_member(Line().clean(line)) for line in lines]
        addresses = [member.email for member in members if member.email]
        if len(members) > _MOST_MEMBERS:
            raise forms.ValidationError(f"A team has at most {_MOST_MEMBERS} members.")
        if len(set(addresses)) < len(addresses):
            raise forms.ValidationError("Two members have the same address.")
        for address in addresses:
            _unclaimed(address, self.team)
        return members


class RegistrationForm(TracksForm, DetailsForm):
    email = Address(label="Contact email", help_text="You sign in with it.")
    password = forms.CharField(
        strip=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}, render_value=True),
        validators=[password_validation.validate_password],
        help_text="At least 8 characters.",
    )
    division = forms.ChoiceField(choices=[("", "Choose…"), *Division.choices])

    # The name is checked against the address and the password, so they come first.
    field_order = ("email", "password", "name", "members", "affiliation", "division", "tracks")

    def clean_email(self) -> str:
        return _unclaimed(self.cleaned_data["email"])


class ResendForm(Form):
    name = Line(label="Team name", max_length=80)
    password = forms.CharField(strip=False, widget=forms.PasswordInput)
    email = Address(label="Contact email", help_text="It replaces the one that you gave.")

    def clean_email(self) -> str:
        return _unclaimed(self.cleaned_data["email"])

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if "name" not in given or "password" not in given:
            return given
        waiting = Account.objects.pending().filter(team__folded_name=Team.fold(given["name"]))
        if not (account := waiting.first()) or not account.check_password(given["password"]):
            raise forms.ValidationError("No unconfirmed team has that name and password.")
        return given | {"team": account.team}


def _member(line: str) -> Member:
    addresses = _ADDRESS.findall(line)
    name = re.sub(r"<\s*>|\(\s*\)", "", _ADDRESS.sub("", line)).strip(' ,;"')
    if len(addresses) > 1 or not name or len(name) > 120:
        raise forms.ValidationError(f"“{line[:80]}” should be one name, and at most one address.")
    try:
        return Member(name=name, email=Address().clean(addresses[0]) if addresses else None)
    except forms.ValidationError:
        raise forms.ValidationError(f"“{addresses[0][:80]}” is not an email address.") from None


def _unclaimed(address: str, team: Team | None = None) -> str:
    """An address that nobody outside this team has confirmed."""
    holder = Account.objects.holder_of(address)
    if holder and (team is None or holder.team != team):
        raise forms.ValidationError(
            f"{address} is already registered, and can be in one team only. Its owner can take "
            "over that sign-in by resetting the password, or ask the organiser to delete it."
        )
    return address


class NewPasswordForm(Form, auth_forms.SetPasswordForm):  # type: ignore[type-arg]
    pass


class SignInForm(Form, auth_forms.AuthenticationForm):
    error_messages = {  # noqa: RUF012 (Django's own declaration)
        "invalid_login": "That address and password do not match, or the address is not confirmed."
    }


class ResetForm(Form, auth_forms.PasswordResetForm):
    def get_users(self, email: str) -> Any:
        return [holder] if (holder := Account.objects.holder_of(email)) else []

    def send_mail(  # type: ignore[override]
        self, subject: str, body: str, context: dict[str, Any], sender: str, to: str, **_: object
    ) -> None:
        mail.send(to, "accounts/reset.txt", uid=context["uid"], token=context["token"])


class TokenForm(Form):
    label = Line(max_length=80)
