"""Competitions and their phases, with the rules on what may be seen when."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Self

from django.db import models, transaction
from django.utils import timezone

from podium.server.web.refusals import Refusal


class Competition(models.Model):
    slug = models.SlugField(unique=True)
    kind = models.CharField(max_length=50)
    title = models.CharField(max_length=200)
    description = models.TextField(blank=True)
    rules = models.TextField(blank=True)
    """The organiser's own, in Markdown."""
    prizes = models.JSONField(default=list)
    """A list of {award, prize}."""
    tracks = models.JSONField()
    """A list of {slug, title, instructions, logs}."""
    approval = models.BooleanField()
    upload_bytes = models.BigIntegerField()

    class Meta:
        ordering = ("pk",)

    def __str__(self) -> str:
        return self.title

    @property
    def track_titles(self) -> dict[str, str]:
        return {track["slug"]: track["title"] for track in self.tracks}

    @property
    def is_over(self) -> bool:
        return all(phase.has_ended for phase in self.phases.all())


class Edition(models.Model):
    """All that decides a phase's scores, at one time. A correction makes a new one."""

    key = models.CharField(max_length=200)
    """The stored folder of questions and answers."""
    handouts = models.JSONField()
    """Stored files that teams may have, by file name."""
    digest = models.CharField(max_length=64)
    settings = models.JSONField()
    fingerprints = models.JSONField()
    """A hash of each question exactly as an entry sees it, which is without its answer."""
    subjects = models.JSONField()
    """Looser hashes, by which the same question is known in another phase."""
    scorer = models.JSONField(null=True)
    """What gave its first score, where workers could differ. No other may score beside it."""


class Phase(models.Model):
    """Its row is the lock under which scores change."""

    competition = models.ForeignKey(Competition, models.PROTECT, related_name="phases")
    edition = models.ForeignKey(Edition, models.PROTECT, related_name="+")
    slug = models.SlugField()
    title = models.CharField(max_length=200)
    opens = models.DateTimeField()
    closes = models.DateTimeField()
    """The start of its last second."""
    per_day = models.PositiveIntegerField(null=True)
    total = models.PositiveIntegerField(null=True)
    question_count = models.PositiveIntegerField()
    public = models.BooleanField()
    sealed = models.BooleanField()
    """Entries are programs that see secret questions, so all that they control is secret too."""
    board = models.CharField(max_length=20)
    protest_days = models.PositiveIntegerField()

    hidden = models.BooleanField(default=False)
    """The organiser holds the scores back, even once `board` would show them."""
    closed_at = models.DateTimeField(null=True)
    frozen_at = models.DateTimeField(null=True)
    frozen_edition = models.ForeignKey(Edition, models.PROTECT, null=True, related_name="+")
    """The edition at the freeze, whose boards the frozen scores are on."""
    released_at = models.DateTimeField(null=True)
    announced_at = models.DateTimeField(null=True)
    """When it was first released with nothing hidden or frozen. The days for protests start."""
    finalised_at = models.DateTimeField(null=True)
    awards = models.JSONField(default=list)
    """As given when it was finalised: a list of what `Award.to_stored` gives."""
    revision = models.PositiveIntegerField(default=0)
    """Goes up with anything that outdates a score that is being worked out."""
    scored_edition = models.ForeignKey(Edition, models.PROTECT, null=True, related_name="+")
    """During a rescore, the edition of the old scores that the boards still show."""
    matchers = models.JSONField(default=list)
    """The versions of the matcher that have scored its edition. The last gave today's scores."""

    class Meta:
        ordering = ("opens",)
        constraints = (models.UniqueConstraint("competition", "slug", name="one_phase"),)

    def __str__(self) -> str:
        return f"{self.competition.title}: {self.title}"

    def locked(self) -> Self:
        """The phase as it is now, held until the transaction ends."""
        return type(self).objects.select_for_update(no_key=True).get(pk=self.pk)

    @contextmanager
    def unfinalised(self) -> Iterator[Self]:
        """The phase, locked, for a change that could move a rank."""
        with transaction.atomic():
            phase = self.locked()
            if phase.finalised_at:
                raise Refusal(f"{phase} is final; reopen it first")
            yield phase

    @property
    def slugs(self) -> tuple[str, str]:
        return self.competition.slug, self.slug

    def file_name(self, ending: str) -> str:
        return "-".join(self.slugs) + ending

    @property
    def ends(self) -> datetime:
        """The first moment that is outside it: the last second counts whole."""
        planned = self.closes + timedelta(seconds=1)
        return min(filter(None, (planned, self.closed_at, self.released_at)))

    @property
    def last_second(self) -> datetime:
        return self.ends - timedelta(microseconds=1)

    def is_open(self, moment: datetime) -> bool:
        return self.opens <= moment < self.ends

    @property
    def has_opened(self) -> bool:
        return self.opens <= timezone.now()

    @property
    def has_ended(self) -> bool:
        return self.ends <= timezone.now()

    @property
    def state(self) -> str:
        if self.finalised_at:
            return "final"
        if self.released_at:
            return "released"
        return "closed" if self.has_ended else "open" if self.has_opened else "upcoming"

    @property
    def questions_public(self) -> bool:
        return self.released_at is not None or (self.public and self.has_opened)

    @property
    def under_seal(self) -> bool:
        return self.sealed and self.released_at is None

    @property
    def scores_due(self) -> bool:
        """Whether the time has come that the competition file sets for showing scores."""
        due = {"live": True, "after_close": self.has_ended, "after_release": False}
        return self.released_at is not None or (due[self.board] and not self.sealed)

    @property
    def scores_wait_for(self) -> str:
        """What makes them due, in words."""
        at_close = self.board == "after_close" and not self.sealed
        return "the phase closes" if at_close else "the organiser releases the questions"

    @property
    def scores_public(self) -> bool:
        """Whether boards and a team's own totals are shown: under a freeze, as they were then."""
        return self.scores_due and not self.hidden

    @property
    def verdicts_public(self) -> bool:
        """Whether anything else that tells of results may be shown: answers, decisions, reports.

        This is the one rule of hiding and freezing. Each holds until the organiser lifts it.
        """
        return self.questions_public and self.scores_public and self.frozen_at is None

    @property
    def rescoring(self) -> bool:
        return self.scored_edition_id is not None

    def edition_shown(self, *, live: bool) -> Edition:
        return (None if live else self.frozen_edition) or self.scored_edition or self.edition

    @property
    def protests_end(self) -> datetime | None:
        return self.announced_at and self.announced_at + timedelta(days=self.protest_days)

    @property
    def in_days_for_protests(self) -> bool:
        in_window = self.protests_end is None or timezone.now() < self.protests_end
        return in_window and self.finalised_at is None

    @property
    def takes_protests(self) -> bool:
        return self.verdicts_public and self.in_days_for_protests
