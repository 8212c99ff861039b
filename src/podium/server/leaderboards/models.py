"""Scores."""

from collections.abc import Sequence

import numpy as np
from django.db import models

from podium.ranking import Resamples
from podium.server.competitions.kinds import Column
from podium.server.competitions.models import Phase
from podium.server.submissions.disclosure import Figures
from podium.server.submissions.models import Submission


class Score(models.Model):
    """A submission on one board. Its phase, track and time are here so that one index sorts it."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="scores")
    phase = models.ForeignKey(Phase, models.PROTECT, related_name="scores")
    track = models.SlugField(db_index=False)
    board = models.SlugField(db_index=False)
    received_at = models.DateTimeField()
    value = models.FloatField()
    sort_key = models.CharField(max_length=200)
    """The exact score and tie-break, as digits that sort as they do."""
    columns = models.JSONField()
    resamples = models.BinaryField()
    best = models.BooleanField(default=False)
    """It is its team's best on this board."""
    shown = models.BooleanField(default=False)
    """It is its team's best from before any freeze."""

    class Meta:
        constraints = (models.UniqueConstraint("submission", "board", name="scored_once"),)
        indexes = tuple(
            models.Index(
                fields=("phase", "track", "board", "-sort_key", "received_at"),
                condition=models.Q((flag, True)),
                name=f"{flag}_scores",
            )
            for flag in ("best", "shown")
        )

    @property
    def bootstrap(self) -> Resamples:
        return Resamples(np.frombuffer(self.resamples, dtype="<f8"))

    def figures(self, columns: Sequence[Column], *, detailed: bool) -> Figures:
        shown = [(c, self.columns[c.key]) for c in columns if detailed or not c.secret]
        return Figures(self.value, self.bootstrap.interval() if detailed else None, shown)
