"""Who takes part."""

import hashlib
import secrets
import unicodedata
from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils import timezone

from podium.server.competitions.models import Competition


class Accounts(BaseUserManager["Account"]):
    def get_by_natural_key(self, username: str | None) -> "Account":
        return self.get(email=(username or "").strip().lower())

    def with_token(self, secret: str) -> "Account | None":
        return self.filter(tokens__digest=_digest(secret), confirmed=True).first()


class Account(AbstractBaseUser):
    """A team's sign-in, or an organiser's."""

    email = models.EmailField(unique=True)
    confirmed = models.BooleanField(default=False)
    is_organiser = models.BooleanField(default=False)

    USERNAME_FIELD = "email"
    objects: ClassVar[Accounts] = Accounts()

    def clean(self) -> None:
        self.email = self.email.lower()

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
    account = models.OneToOneField(Account, models.CASCADE)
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

    @staticmethod
    def fold(name: str) -> str:
        visible = "".join(letter for letter in name if unicodedata.category(letter) != "Cf")
        return " ".join(unicodedata.normalize("NFKC", visible).casefold().split())


class Member(models.Model):
    team = models.ForeignKey(Team, models.CASCADE, related_name="members")
    name = models.CharField(max_length=120)
    email = models.EmailField(null=True, blank=True, unique=True)

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        self.email = self.email and self.email.lower()


class Enrolment(models.Model):
    """A team in a competition. Its row is the lock under which quota is taken."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="enrolments")
    competition = models.ForeignKey(Competition, models.PROTECT, related_name="enrolments")
    tracks = models.JSONField(default=list)
    approved = models.BooleanField(default=False)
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
