"""What keeps the site running."""

from django.db import models
from django.utils import timezone


class Worker(models.Model):
    """A heartbeat, by the database's clock."""

    id = models.CharField(primary_key=True, max_length=200)
    lanes = models.JSONField()
    seen_at = models.DateTimeField()


class Letter(models.Model):
    """An email that is still to be sent."""

    to = models.EmailField()
    subject = models.TextField()
    body = models.TextField()
    due_at = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)


class Allowance(models.Model):
    """How much of a rate limit is used."""

    key = models.CharField(primary_key=True, max_length=64)
    used = models.PositiveIntegerField(default=0)
    resets_at = models.DateTimeField()


class Memo(models.Model):
    """A costly answer that every worker shares, such as a judge's reply. The first one stands."""

    key = models.CharField(primary_key=True, max_length=64)
    value = models.JSONField()
