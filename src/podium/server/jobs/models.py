"""Workers, and their evaluations in progress."""

from django.db import models

from podium.server.submissions.models import Submission


class Worker(models.Model):
    """A heartbeat, by the database's clock."""

    id = models.CharField(primary_key=True, max_length=200)
    lanes = models.JSONField()
    seen_at = models.DateTimeField()


class Checkpoint(models.Model):
    """A piece of an evaluation in progress, from which any worker can carry on."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="checkpoints")
    name = models.CharField(max_length=100)
    data = models.BinaryField()
