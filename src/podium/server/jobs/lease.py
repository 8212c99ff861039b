"""The right to work on a submission. Every write checks it, so two workers never both succeed.

DBOS guards only its own tables: a worker that was wrongly given up for dead runs its step on.
Checkpoints are the site's own too, since they come from inside a step and belong in backups.
"""

import threading
import uuid
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Protocol, Self, runtime_checkable

from django.db import transaction
from django.db.models import F

from podium.server.competitions.models import Edition
from podium.server.jobs.models import Checkpoint
from podium.server.services import storage
from podium.server.submissions.models import UNFINISHED, Submission

STOPPING = threading.Event()
"""Set when this process has been asked to stop."""


class LeaseLost(Exception):
    """The submission is finished, or in other hands."""


class Paused(Exception):
    """The work was put down at a point where nothing is lost."""


class GaveUp(Exception):
    """The work keeps meeting one fault of the host, so another try must wait for an organiser."""


class Lease:
    def __init__(self, submission: Submission) -> None:
        self.submission = submission

    @classmethod
    def take(cls, submission_id: str, turn: int) -> Self:
        rows = Submission.objects.filter(pk=submission_id, turn=turn, status__in=UNFINISHED)
        with transaction.atomic():
            if not rows.update(lease=uuid.uuid4(), attempts=F("attempts") + 1):
                raise LeaseLost
            return cls(rows.select_related("phase__competition").get())

    def reload(self) -> None:
        """Forget any change that a failed transaction took back."""
        mine = Submission.objects.filter(pk=self.submission.pk, lease=self.submission.lease)
        if (found := mine.select_related("phase__competition").first()) is None:
            raise LeaseLost
        self.submission = found

    def write(self, **fields: object) -> None:
        """Change the submission. In a transaction, this also holds the lease until the end."""
        mine = Submission.objects.filter(pk=self.submission.pk, lease=self.submission.lease)
        if not mine.update(**{"lease": self.submission.lease, **fields}):
            raise LeaseLost
        for name, value in fields.items():
            if name != "lease":
                setattr(self.submission, name, value)

    def advance(self, progress: float) -> None:
        """Note the share of the work that is done. More than before forgives earlier attempts."""
        if progress > self.submission.progress:
            self.write(progress=progress, attempts=1)

    def pause_if_stopping(self) -> None:
        if STOPPING.is_set():
            raise Paused

    def begun_edition(self, current: Edition) -> Edition:
        if self.submission.begun_edition is None or not self.submission.checkpoints.exists():
            self.write(begun_edition=current)
        return self.submission.begun_edition or current

    def checkpoint(self, name: str, data: bytes) -> None:
        with transaction.atomic():
            self.write()
            Checkpoint.objects.create(submission=self.submission, name=name, data=data)

    def checkpoints(self) -> Iterator[tuple[str, bytes]]:
        for saved in self.submission.checkpoints.order_by("pk"):
            yield saved.name, bytes(saved.data)

    def save_record(self, folder: Path) -> None:
        """Store the finished work in place of its checkpoints."""
        record = storage.store_folder(folder, "records")
        with transaction.atomic():
            self.write(record=record)
            self.submission.checkpoints.all().delete()


@runtime_checkable
class Evaluates(Protocol):
    """A kind of competition whose entries need slow work before they can be scored."""

    def evaluate(self, lease: Lease, edition: Edition) -> Generator[float]:
        """Do the work that is still to do, and yield the share done after each batch."""
