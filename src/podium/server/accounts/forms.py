"""The forms for registering and signing in."""

import re
from collections import defaultdict
from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms
from django.contrib.auth import password_validation
from django.core.validators import validate_email
from django.db.models import Q

from podium.server.accounts.models import Account, Division, Member, Team
from podium.server.accounts.registration import Tracks
from podium.server.competitions.models import Competition
from podium.server.services import mail
from podium.server.web.forms import Form, Line

_MOST_MEMBERS = 30
_ADDRESS = re.compile(r"[^\s<>(),;]+@[^\s<>(),;]+")


class TracksForm(Form):
    tracks = forms.MultipleChoiceField(widget=forms.CheckboxSelectMultiple)

    def __init__(self, *arguments: Any, team: Team | None = None, **options: Any) -> None:
        super().__init__(*arguments, **options)
        enrolments = team.enrolments.all() if team else ()
        joined = {(each.competition_id, track) for each in enrolments for track in each.tracks}
        self.offered = {
            f"{competition.slug}/{slug}": (competition, slug, f"{competition.title}: {title}")
            for competition in Competition.objects.all()
            for slug, title in competition.track_titles.items()
            if (competition.pk, slug) not in joined
        }
        choices = [(value, label) for value, (*_, label) in self.offered.items()]
        self.fields["tracks"].choices = choices  # type: ignore[attr-defined]

    def clean_tracks(self) -> Tracks:
        chosen = defaultdict(list)
        for value in dict.fromkeys(self.cleaned_data["tracks"]):
            competition, slug, _ = self.offered[value]
            chosen[competition].append(slug)
        return chosen


class RegistrationForm(TracksForm):
    name = Line(label="Team name", max_length=80)
    email = forms.EmailField(
        label="Contact email", max_length=254, help_text="You sign in with it."
    )
    password = forms.CharField(
        strip=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}, render_value=True),
        validators=[password_validation.validate_password],
        help_text="At least 8 characters.",
    )
    members = forms.CharField(
        widget=forms.Textarea(attrs={"rows": 3}),
        max_length=10_000,
        help_text="One a line: a name, and an email address if they have one.",
    )
    affiliation = Line(max_length=120, required=False)
    division = forms.ChoiceField(choices=[("", "Choose…"), *Division.choices])

    field_order = ("name", "email", "password", "members", "affiliation", "division", "tracks")

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if Team.objects.filter(folded_name=Team.fold(name), account__confirmed=True).exists():
            raise forms.ValidationError("Another team has this name.")
        return name

    def clean_email(self) -> str:
        return _unclaimed(self.cleaned_data["email"])

    def clean_members(self) -> list[Member]:
        lines = filter(str.strip, self.cleaned_data["members"].splitlines())
        members = [_member(Line().clean(line)) for line in lines]
        addresses = [member.email for member in members if member.email]
        if len(members) > _MOST_MEMBERS:
            raise forms.ValidationError(f"A team has at most {_MOST_MEMBERS} members.")
        if len(set(addresses)) < len(addresses):
            raise forms.ValidationError("Two members have the same address.")
        return members


def _member(line: str) -> Member:
    addresses = _ADDRESS.findall(line)
    name = re.sub(r"<\s*>|\(\s*\)", "", _ADDRESS.sub("", line)).strip(' ,;"')
    if len(addresses) > 1 or not name or len(name) > 120 or len(line) - len(name) > 254:
        raise forms.ValidationError(f"“{line[:80]}” should be one name, and at most one address.")
    for address in addresses:
        validate_email(address)
    return Member(name=name, email=_unclaimed(addresses[0]) if addresses else None)


def _unclaimed(address: str) -> str:
    address = address.lower()
    holders = Account.objects.filter(Q(email=address) | Q(team__members__email=address))
    if holders.filter(confirmed=True).exists():
        raise forms.ValidationError(
            f"{address} is already registered, and can be in one team only."
        )
    return address


class SignInForm(Form, auth_forms.AuthenticationForm):
    error_messages = {  # noqa: RUF012 (Django's own declaration)
        "invalid_login": "That address and password do not match, or the address is not confirmed."
    }


class ResetForm(Form, auth_forms.PasswordResetForm):
    def get_users(self, email: str) -> Any:
        return Account.objects.filter(email=email.lower(), confirmed=True)

    def send_mail(  # type: ignore[override]
        self, subject: str, body: str, context: dict[str, Any], sender: str, to: str, **_: object
    ) -> None:
        mail.send(to, "accounts/reset.txt", uid=context["uid"], token=context["token"])


class TokenForm(Form):
    label = Line(max_length=80)
