"""People playing beside the systems: rooms, and the records of what they did there."""

import hashlib
import secrets
from typing import Self

from django.db import models
from django.urls import reverse
from django.utils import timezone

from podium.server.competitions.models import Edition, Phase
from podium.server.services.fields import AnyText
from podium.server.submissions.models import Submission


def new_code() -> str:
    """About 59 bits, in letters that survive being read off a screen."""
    return "".join(secrets.choice("abcdefghjkmnpqrstuvwxyz23456789") for _ in range(12))


def record_id(room: "Room", *key: object) -> str:
    """A record's name in a CSV. It is a hash, since the room's code is its secret link."""
    return "r" + hashlib.sha256(repr((room.code, *key)).encode()).hexdigest()[:19]


class Rooms(models.QuerySet["Room"]):
    def counted(self) -> Self:
        return self.filter(practice=False, withdrawn=False)


class Room(models.Model):
    """A match, or an imported event, which has no script. Its row is the lock on every move."""

    code = models.SlugField(unique=True, default=new_code)
    phase = models.ForeignKey(Phase, models.CASCADE, related_name="rooms")
    edition = models.ForeignKey(Edition, models.PROTECT, related_name="+")
    name = models.CharField(max_length=80)
    practice = models.BooleanField()
    human_rules = models.BooleanField(default=False)
    withdrawn = models.BooleanField(default=False)
    by_organiser = models.BooleanField()
    opener = models.CharField(max_length=64, blank=True)
    """The browser that opened it, which moderates unless an organiser did."""
    opened_at = models.DateTimeField(default=timezone.now)

    # Both are JSON with a `format`, kept as text because PostgreSQL's JSON cannot hold a NUL.
    script = models.TextField(blank=True)
    state = models.TextField(blank=True)
    version = models.PositiveIntegerField(default=0)
    clock = models.FloatField(default=0)
    """Seconds of play, as of `ticked_at`."""
    ticked_at = models.FloatField(default=0)
    running = models.BooleanField(default=False)

    objects = Rooms.as_manager()

    class Meta:
        ordering = ("pk",)
        constraints = (
            models.UniqueConstraint(
                fields=("phase", "name"), condition=models.Q(practice=False), name="one_room"
            ),
        )

    def get_absolute_url(self) -> str:
        return reverse("room", args=[self.code])


class PlayedTurn(models.Model):
    """A finished tossup or bonus part, as JSON in the format of its room's state."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="turns")
    index = models.PositiveIntegerField()
    turn = models.TextField()

    class Meta:
        ordering = ("index",)
        constraints = (models.UniqueConstraint("room", "index", name="played_once"),)


class Record(models.Model):
    """Something that a team did. Its `uid` goes with it through any export, edit and import."""

    uid = models.CharField(max_length=80, default="")
    team = models.CharField(max_length=80)

    class Meta:
        abstract = True


class Consultation(Record):
    """A team's answers to a bonus part, before and after it saw suggestions, if it saw any.

    A `ruled` column is a moderator's word. Where it is null, the matcher and adjudications decide.
    """

    room = models.ForeignKey(Room, models.CASCADE, related_name="consultations")
    qid = AnyText()
    part = models.PositiveIntegerField()
    first = AnyText()
    first_ruled = models.BooleanField(null=True)
    final = AnyText()
    final_ruled = models.BooleanField(null=True)

    class Meta:
        ordering = ("pk",)
        constraints = (models.UniqueConstraint("room", "qid", "part", "team", name="heard_once"),)


class Suggestion(models.Model):
    """What one system offered, in the order shown."""

    consultation = models.ForeignKey(Consultation, models.CASCADE, related_name="suggestions")
    submission = models.ForeignKey(Submission, models.PROTECT, related_name="+")
    guess = AnyText()
    ruled = models.BooleanField(null=True)
    confidence = models.FloatField(null=True)
    explanation = AnyText()

    class Meta:
        ordering = ("pk",)


class DraftEntry(Record):
    """A system that was on offer in a draft. It has a team and a `pick`, from 1, if one took it."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="draft")
    submission = models.ForeignKey(Submission, models.PROTECT, related_name="+")
    pick = models.PositiveIntegerField(null=True)

    class Meta:
        ordering = ("pk",)


class TeamBuzz(Record):
    """A team's one buzz on a tossup, by a person or by the system that `submission` names."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="buzzes")
    qid = AnyText()
    position = models.PositiveIntegerField(null=True)
    submission = models.ForeignKey(Submission, models.PROTECT, null=True, related_name="+")
    guess = AnyText()
    correct = models.BooleanField()

    class Meta:
        ordering = ("pk",)


class TeamTotal(Record):
    """A team's points in a finished match of two teams. Wins and losses come from these."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="totals")
    points = models.FloatField()

    class Meta:
        ordering = ("pk",)
