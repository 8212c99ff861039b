"""The judge's replies."""

from django.db import models


class JudgeReply(models.Model):
    """Every worker shares them, and the first for a key stands."""

    key = models.CharField(primary_key=True, max_length=64)
    value = models.JSONField()

    class Meta:
        db_table = "server_memo"
