"""Guesses that points hang on, their totals, protests, and the log of decisions."""

from typing import Any, NoReturn

from django.db import models
from django.utils import timezone

from podium.server.accounts.models import Account, Team
from podium.server.competitions.models import Phase
from podium.server.services.fields import AnyText
from podium.server.submissions.models import Submission


class OfCase(models.Model):
    """Each of these tables has indexes of its own, which begin with the phase."""

    phase = models.ForeignKey(Phase, models.PROTECT, db_index=False)
    case = models.CharField(max_length=64)
    """A hash of the question, the part and the folded guess: what one decision covers."""

    class Meta:
        abstract = True


class Guess(OfCase):
    qid = AnyText()
    part = models.PositiveIntegerField()
    guess = AnyText()

    class Meta:
        abstract = True

    @property
    def naming(self) -> dict[str, Any]:
        """The fields that put another row on the same case."""
        return {name: getattr(self, name) for name in ("phase_id", "case", "qid", "part", "guess")}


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
    matcher_verdict = models.CharField(max_length=10, default="")
    track_record = models.FloatField(default=1)
    """Its `review.track_records` when it was scored, so that a question can be reviewed alone."""

    class Meta:
        db_table = "server_stake"
        indexes = (
            models.Index(fields=("phase", "case"), name="guesses_by_case"),
            models.Index(fields=("phase", "qid", "part"), name="guesses_by_question"),
        )


class Tally(models.Model):
    """The sums that a submission's scores are made from, to which a decision adds."""

    submission = models.OneToOneField(Submission, models.CASCADE, primary_key=True)
    columns = models.JSONField()
    """As they were when it was scored."""
    earned = models.BinaryField()
    """`Totals.earned`, with the decisions in force."""


class CaseTotal(OfCase):
    """What hangs on a case, over the submissions in the phase's `CaseIndex`."""

    millionths = models.BigIntegerField()
    """Of a point."""
    systems = models.PositiveIntegerField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=("phase", "case"), name="totalled_once"),)
        indexes = (models.Index(fields=("phase", "-millionths", "case"), name="cases_by_points"),)


class QueuedCase(OfCase):
    """A `review.ReviewRow`. One that is no longer open keeps its place, in case of an undo."""

    open = models.BooleanField()
    priority = models.FloatField()
    effect = models.FloatField()
    why = models.TextField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=("phase", "case"), name="queued_once"),)
        indexes = (
            models.Index(
                fields=("phase", "-priority", "id"), condition=models.Q(open=True), name="the_queue"
            ),
        )


class CaseIndex(models.Model):
    """What a phase's case totals and queue were worked out from. A rescore deletes all three."""

    phase = models.OneToOneField(Phase, models.PROTECT)
    totalled = models.JSONField(default=list)
    """The ids of the submissions that are in the totals, sorted."""
    queued = models.JSONField(null=True)
    """The same for the queue, or None if it is to be put in order again."""
    ordering = models.JSONField(null=True)
    """The queue's `review.Ordering`."""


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
    """As it stood then. If it is corrected, the decision is suspended."""
    answer_hash = models.CharField(max_length=64, default="")
    """It also covers the answer's further alternatives. Release 0.1.0 kept none."""
    reason = AnyText()
    suspends = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    """On a reversal that a correction caused: the decision that now waits to be confirmed."""
    undoes = models.OneToOneField("self", models.PROTECT, null=True, related_name="undone_by")
    decided_by = models.ForeignKey(Account, models.PROTECT, null=True)
    decided_at = models.DateTimeField(default=timezone.now)

    objects = _Log.as_manager()
    delete = _append_only

    class Meta:
        ordering = ("pk",)
        indexes = (models.Index(fields=("phase", "case"), name="decisions_by_case"),)

    def save(self, **options: Any) -> None:
        if not self._state.adding:
            _append_only()
        super().save(**options)


class Protest(Guess):
    team = models.ForeignKey(Team, models.PROTECT, related_name="protests")
    reason = AnyText()
    made_at = models.DateTimeField(default=timezone.now)
    decision = models.ForeignKey(Decision, models.PROTECT, null=True, related_name="protests")
    emailed = models.ForeignKey(Decision, models.PROTECT, null=True, related_name="+")
    """The decision that its team last heard of."""

    class Meta:
        constraints = (models.UniqueConstraint("phase", "case", "team", name="protested_once"),)
