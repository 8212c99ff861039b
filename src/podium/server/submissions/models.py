"""Submissions. The row is the truth, whatever the queue says."""

import uuid
from collections.abc import Sequence
from typing import Self

from django.db import models
from django.urls import reverse

from podium.server.accounts.models import Enrolment
from podium.server.competitions.models import Edition, Phase
from podium.server.services.fields import AnyText


class Status(models.TextChoices):
    TRIAL = "trial"
    """Waiting to be tried on a public question."""
    QUEUED = "queued"
    RUNNING = "running"
    SCORED = "scored"
    REJECTED = "rejected"
    """The entry failed its trial."""
    FAILED = "failed"
    """The site failed. An organiser can resume it."""


UNFINISHED = (Status.TRIAL, Status.QUEUED, Status.RUNNING)


def not_disqualified(path: str = "") -> models.Q:
    """The condition that a submission, at the end of `path`, stands and so does its team."""
    team = _once_final(path, "final_team_disqualification", "enrolment__disqualification", [""])
    return models.Q((f"{path}disqualification", "")) & team


def in_divisions(divisions: Sequence[str], path: str = "") -> models.Q:
    return _once_final(path, "final_division", "enrolment__team__division", divisions)


def _once_final(path: str, final: str, present: str, among: Sequence[str]) -> models.Q:
    """A condition on a team as it is now, or as it was when the submission's phase became final."""
    now = models.Q((path + final, None), (f"{path}{present}__in", among))
    return now | models.Q((f"{path}{final}__in", among))


class Submissions(models.QuerySet["Submission"]):
    def standing(self) -> Self:
        return self.filter(not_disqualified())

    def with_phases(self) -> Self:
        """Ready to be listed, in a number of queries that does not grow with the list."""
        return self.prefetch_related("phase__competition", "phase__edition", "enrolment", "scores")


class Submission(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    enrolment = models.ForeignKey(Enrolment, models.PROTECT, related_name="submissions")
    phase = models.ForeignKey(Phase, models.PROTECT, related_name="submissions")
    track = models.SlugField(db_index=False)
    name = models.CharField(max_length=80)
    received_at = models.DateTimeField()
    request_key = models.CharField(max_length=100, null=True)
    """The client's name for the upload, so that sending it again takes no second slot."""
    entry = models.CharField(max_length=200, blank=True)
    sha256 = models.CharField(max_length=64, blank=True)
    logs = models.CharField(max_length=200, blank=True)
    record = models.CharField(max_length=200, blank=True)
    """The stored folder of what evaluating it produced."""
    warnings = models.JSONField(default=list)
    counted = models.BooleanField(default=True)
    """Whether it uses a slot of the quota."""
    disqualification = models.TextField(blank=True)
    """Its own. Its team's is on the enrolment."""
    # Its team, as it was when the phase was finalised. Both are null while the phase is not final.
    final_division = models.CharField(max_length=20, null=True)
    final_team_disqualification = models.TextField(null=True)

    status = models.CharField(max_length=20, choices=Status, db_index=True)
    lane = models.CharField(max_length=60)
    turn = models.PositiveIntegerField(default=0)
    """Goes up each time that it joins a queue. With the id, it names the workflow."""
    lease = models.UUIDField(null=True)
    """Held by the one evaluation that may write. A worker that was given up for dead loses it."""
    attempts = models.PositiveIntegerField(default=0)
    """Starts since it last made progress."""
    progress = models.FloatField(default=0)
    begun_edition = models.ForeignKey(Edition, models.PROTECT, null=True, related_name="+")
    """The edition in force when its first checkpoint was written."""
    error = AnyText(blank=True)
    public_cause = models.CharField(max_length=200, blank=True)
    """The kind of the site's last error, in fixed words that its team may read."""
    scored_at = models.DateTimeField(null=True)

    objects = Submissions.as_manager()

    class Meta:
        ordering = ("received_at", "id")
        constraints = (models.UniqueConstraint("enrolment", "request_key", name="sent_once"),)

    def get_absolute_url(self) -> str:
        return reverse("submission", args=[self.pk])

    @property
    def division(self) -> str:
        return self.final_division or self.enrolment.team.division

    @property
    def why_disqualified(self) -> str:
        """Empty if it stands."""
        team = self.final_team_disqualification
        return self.disqualification or (self.enrolment.disqualification if team is None else team)
