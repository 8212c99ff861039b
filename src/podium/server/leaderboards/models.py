"""Scores, and the copy of them that a frozen board shows."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from django.db import models

from podium.ranking import Resamples
from podium.server.accounts.models import Enrolment
from podium.server.competitions.kinds import Column
from podium.server.competitions.models import Phase
from podium.server.services.bulk import batches
from podium.server.submissions.disclosure import Figures
from podium.server.submissions.models import Submission, not_disqualified

_BEST_FIRST = ("-sort_key", "received_at", "submission_id")


class ScoreRows(models.QuerySet[Any]):
    def standing(self) -> Self:
        """Those that are not disqualified, the best first; of equals, the earliest."""
        return self.filter(not_disqualified("submission__")).order_by(*_BEST_FIRST)

    def best_of_each_team(self) -> models.QuerySet[Any]:
        """For the rows of one board. It costs one step in the index for each team."""
        own = self.standing().filter(enrolment=models.OuterRef("pk")).values("pk")
        # Without `distinct`, PostgreSQL folds this into the join and takes each step three times.
        best = Enrolment.objects.order_by().values(best=models.Subquery(own[:1])).distinct()
        rows: models.QuerySet[Any] = self.model.objects.filter(pk__in=best)
        return rows.order_by(*_BEST_FIRST)

    def copy_to(self, table: type["ScoreRow"]) -> None:
        for keys in batches(list(self.values_list("pk", flat=True))):
            rows = self.model.objects.filter(pk__in=keys).values()
            table.objects.bulk_create(table(**row | {"id": None}) for row in rows)


class ScoreRow(models.Model):
    """A submission on one board.

    Its phase, track, team and time, which never change, are here so that one index sorts it.
    """

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="%(class)ss")
    phase = models.ForeignKey(Phase, models.PROTECT, related_name="%(class)ss")
    enrolment = models.ForeignKey(Enrolment, models.PROTECT, related_name="+", db_index=False)
    track = models.SlugField(db_index=False)
    board = models.SlugField(db_index=False)
    received_at = models.DateTimeField()
    value = models.FloatField()
    sort_key = models.CharField(max_length=200)
    """The exact score and tie-break, as digits that sort as they do."""
    columns = models.JSONField()
    resamples = models.BinaryField()

    objects = ScoreRows.as_manager()

    class Meta:
        abstract = True
        indexes = (
            models.Index(
                fields=("enrolment", "phase", "track", "board", "-sort_key", "received_at"),
                name="best_%(class)s",
            ),
        )

    @property
    def bootstrap(self) -> Resamples:
        return Resamples(np.frombuffer(self.resamples, dtype="<f8"))

    def figures(self, columns: Sequence[Column], *, detailed: bool) -> Figures:
        shown = [(c, self.columns.get(c.key)) for c in columns if detailed or not c.secret]
        return Figures(self.value, self.bootstrap.interval() if detailed else None, shown)


class Score(ScoreRow):
    class Meta(ScoreRow.Meta):
        constraints = (models.UniqueConstraint("submission", "board", name="scored_once"),)


class FrozenScore(ScoreRow):
    """A score as it was at the freeze. No later submission, decision or rescore touches it."""


class LateScore(ScoreRow):
    """What a team sees of its entry that came too late for a frozen board. It too never changes."""

    class Meta:
        """No board is read from here, so it needs no index."""


class StagedScore(ScoreRow):
    """A new score during a rescore. Nothing shows it until all take the old ones' place at once."""
