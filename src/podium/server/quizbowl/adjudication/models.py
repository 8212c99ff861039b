"""Guesses that points hang on, protests against their verdicts, and the log of decisions."""

from typing import Any, NoReturn

from django.db import models
from django.utils import timezone

from podium.server.accounts.models import Account, Team
from podium.server.competitions.models import Phase
from podium.server.services.fields import AnyText
from podium.server.submissions.models import Submission


class Guess(models.Model):
    phase = models.ForeignKey(Phase, models.PROTECT)
    case = models.CharField(max_length=64, db_index=True)
    """A hash of the question, the part and the folded guess: what one decision covers."""
    qid = AnyText()
    part = models.PositiveIntegerField()
    guess = AnyText()

    class Meta:
        abstract = True


class ScoredGuess(Guess):
    """A submission's `review.ScoredGuess`. One with no points is only evidence for the review."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="guesses")
    position = models.PositiveIntegerField(null=True)
    points = models.FloatField()
    verdict = models.CharField(max_length=10)
    reason = AnyText()
    doubtful = models.BooleanField()
    adjudicated = models.BooleanField()
    confidence = models.FloatField(null=True)
    last = models.BooleanField(default=True)

    class Meta:
        db_table = "server_stake"


def _append_only(*_: object, **__: object) -> NoReturn:
    raise TypeError("the log of adjudications is append-only")


class _Log(models.QuerySet["Decision"]):
    update = delete = _append_only


class Decision(Guess):
    """A line of the public log. It stands until a later line on the same case and last position."""

    verdict = models.CharField(max_length=10)
    """`accept`, `reject`, or `reversed`, which hands the case back to the matcher."""
    last_position = models.PositiveIntegerField(null=True)
    answer_line = AnyText()
    """As it stood then. If it is corrected, the case is open again."""
    reason = AnyText()
    decided_by = models.ForeignKey(Account, models.PROTECT, null=True)
    decided_at = models.DateTimeField(default=timezone.now)

    objects = _Log.as_manager()
    delete = _append_only

    class Meta:
        ordering = ("pk",)

    def save(self, **options: Any) -> None:
        if not self._state.adding:
            _append_only()
        super().save(**options)


class Protest(Guess):
    team = models.ForeignKey(Team, models.PROTECT, related_name="protests")
    reason = AnyText()
    made_at = models.DateTimeField(default=timezone.now)
    decision = models.ForeignKey(Decision, models.PROTECT, null=True, related_name="protests")

    class Meta:
        constraints = (models.UniqueConstraint("phase", "case", "team", name="protested_once"),)
