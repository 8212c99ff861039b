"""Who takes part."""

import hashlib
import secrets
import unicodedata
from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models, transaction
from django.utils import timezone

from podium.server.accounts import addresses
from podium.server.competitions.models import Competition
from podium.server.services import mail


class Accounts(BaseUserManager["Account"]):
    def get_by_natural_key(self, username: str | None) -> "Account":
        if (account := self.holder_of(username)) is None:
            raise self.model.DoesNotExist
        return account

    def holder_of(self, address: str | None) -> "Account | None":
        """The account that has confirmed an address."""
        found = self.filter(email__in=addresses.spellings(address), confirmed=True)
        return found.filter(email=(address or "").lower()).first() or found.first()

    def with_token(self, secret: str) -> "Account | None":
        return self.filter(tokens__digest=_digest(secret), confirmed=True).first()

    def pending(self) -> "models.QuerySet[Account]":
        """Those of registrations whose link has not been followed."""
        return self.filter(confirmed=False, last_login=None)


class Account(AbstractBaseUser):
    """The sign-in of a team's contact, of one of its members, or of an organiser."""

    email = models.EmailField()
    confirmed = models.BooleanField(default=False)
    is_organiser = models.BooleanField(default=False)
    member = models.OneToOneField("Member", models.CASCADE, null=True, editable=False)

    USERNAME_FIELD = "email"
    objects: ClassVar[Accounts] = Accounts()

    class Meta:
        # Anyone can type an address into a form, so only its owner's confirmation takes it.
        constraints = (
            models.UniqueConstraint(
                fields=("email",),
                condition=models.Q(confirmed=True),
                name="one_confirmed_address",
                violation_error_message="Another account has confirmed this address.",
            ),
        )

    def clean(self) -> None:
        self.email = addresses.fold(self.email)

    @transaction.atomic
    def save(self, **options: Any) -> None:
        """A new password ends the account's API tokens. Django itself ends its other sessions."""
        if self.pk and getattr(self, "_password", None) is not None:
            self.tokens.all().delete()
        super().save(**options)

    @property
    def team(self) -> "Team | None":
        return self.member.team if self.member else getattr(self, "registered_team", None)

    # What Django's sign-in and admin ask of a user.
    @property
    def is_active(self) -> bool:  # type: ignore[override]
        return self.confirmed

    @property
    def is_staff(self) -> bool:
        return self.is_organiser

    def has_perm(self, *_: object) -> bool:
        return self.is_organiser

    has_module_perms = has_perm


class Division(models.TextChoices):
    ACADEMIC = "academic"
    UNDERGRADUATE = "undergraduate"
    SECONDARY = "secondary"
    OTHER = "other"


class Team(models.Model):
    account = models.OneToOneField(
        Account, models.CASCADE, related_name="registered_team", related_query_name="team"
    )
    """Its contact's."""
    name = models.CharField(max_length=80)
    folded_name = models.TextField(unique=True, editable=False)
    affiliation = models.CharField(max_length=120, blank=True)
    division = models.CharField(max_length=20, choices=Division)
    registered_at = models.DateTimeField(default=timezone.now, editable=False)

    def __str__(self) -> str:
        return self.name

    def save(self, **options: Any) -> None:
        self.folded_name = self.fold(self.name)
        super().save(**options)

    def send_mail(self, template: str, **values: object) -> None:
        """Email the contact, and each member who has confirmed an address."""
        members = Account.objects.filter(member__team=self, confirmed=True).order_by("pk")
        for account in (self.account, *members):
            mail.send(account.email, template, **{"team": self, **values})

    @staticmethod
    def fold(name: str) -> str:
        visible = "".join(letter for letter in name if unicodedata.category(letter) != "Cf")
        return " ".join(unicodedata.normalize("NFKC", visible).casefold().split())


class Member(models.Model):
    """A person on a team. One who confirms their address gets an account of their own."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="members")
    name = models.CharField(max_length=120)
    email = models.EmailField(null=True, blank=True)

    class Meta:
        ordering = ("pk",)

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        self.email = self.email and addresses.fold(self.email)

    @transaction.atomic
    def save(self, **options: Any) -> None:
        super().save(**options)
        own = addresses.spellings(self.email)
        Account.objects.filter(member=self).exclude(email__in=own).delete()

    @property
    def unconfirmed(self) -> bool:
        """Whether they have an address with which they cannot yet sign in."""
        is_the_contacts = self.team.account.email in addresses.spellings(self.email)
        return bool(self.email) and not is_the_contacts and not hasattr(self, "account")


class Enrolment(models.Model):
    """A team in a competition. Its row is the lock under which quota is taken."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="enrolments")
    competition = models.ForeignKey(Competition, models.PROTECT, related_name="enrolments")
    tracks = models.JSONField(default=list)
    approved = models.BooleanField(default=False)
    declined = models.TextField(blank=True)
    """The organiser's reason for not approving it. Without one, it is approved or waiting."""
    disqualification = models.TextField(blank=True)

    class Meta:
        constraints = (models.UniqueConstraint("team", "competition", name="one_enrolment"),)


class Token(models.Model):
    """An API token. Only its hash is kept."""

    account = models.ForeignKey(Account, models.CASCADE, related_name="tokens")
    label = models.CharField(max_length=80)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    @classmethod
    def issue(cls, account: Account, label: str) -> str:
        secret = f"podium_{secrets.token_urlsafe(32)}"
        cls.objects.create(account=account, label=label, digest=_digest(secret))
        return secret


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
