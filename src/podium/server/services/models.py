"""Email that is still to be sent."""

from django.db import models
from django.utils import timezone


class QueuedEmail(models.Model):
    to = models.EmailField()
    subject = models.TextField()
    body = models.TextField()
    due_at = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)

    class Meta:
        db_table = "server_letter"
