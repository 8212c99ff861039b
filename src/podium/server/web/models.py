"""How much of each rate limit is used."""

from django.db import models


class RateLimitCounter(models.Model):
    key = models.CharField(primary_key=True, max_length=64)
    used = models.PositiveIntegerField(default=0)
    resets_at = models.DateTimeField()

    class Meta:
        db_table = "server_allowance"
