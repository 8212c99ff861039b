"""What a team may learn of its own submission. Pages and the API both go through here."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from podium.ranking import Interval
from podium.server.competitions.kinds import Board, Column, kind_of
from podium.server.competitions.protocols import Reports
from podium.server.submissions.models import Status, Submission


@dataclass(frozen=True)
class Figures:
    """What may be shown of one score. An interval is per-question knowledge, so it may be None."""

    score: float
    interval: Interval | None
    columns: Sequence[tuple[Column, float | None]]

    def to_json(self) -> dict[str, Any]:
        columns = {column.key: value for column, value in self.columns}
        return {"score": self.score, "interval": self.interval, "columns": columns}


_MESSAGES = {
    "accepted": "It started on a public question. Nothing more is shown until the release.",
    Status.TRIAL: "It will be tried on a public question.",
    Status.REJECTED: "It failed its trial on a public question, and used no quota.",
    Status.FAILED: "The site failed to evaluate it, and the organiser can resume it.",
}


@dataclass(frozen=True)
class Disclosure:
    submission: Submission
    status: str
    message: str = ""
    error: str = ""
    queue_place: int | None = None
    progress: float | None = None
    scores: list[tuple[Board, Figures]] = field(default_factory=list)
    has_report: bool = False

    @property
    def changing(self) -> bool:
        return self.status in (Status.TRIAL, Status.QUEUED, Status.RUNNING)

    def to_json(self) -> dict[str, Any]:
        submission = self.submission
        return {
            "id": submission.pk,
            "competition": submission.phase.competition.slug,
            "phase": submission.phase.slug,
            "track": submission.track,
            "name": submission.name,
            "received_at": submission.received_at,
            "sha256": submission.sha256,
            "uses_quota": submission.counted,
            "warnings": submission.warnings,
            "disqualification": submission.disqualification,
            "status": self.status,
            "message": self.message,
            "error": self.error,
            "queue_place": self.queue_place,
            "progress": self.progress,
            "scores": {board.slug: figures.to_json() for board, figures in self.scores},
            "has_report": self.has_report,
        }


def disclose(submission: Submission, *, to_organiser: bool = False) -> Disclosure:
    phase, status = submission.phase, Status(submission.status)
    past_trial = status in (Status.QUEUED, Status.RUNNING, Status.SCORED)
    # Of the failures, only those that came after the trial keep their slot.
    past_trial |= status == Status.FAILED and submission.counted
    if phase.under_seal and not to_organiser and (past_trial or submission.scored_at):
        return Disclosure(submission, "accepted", _MESSAGES["accepted"])
    if status == Status.SCORED:
        return _scored(submission, to_organiser)
    waiting = status in (Status.TRIAL, Status.QUEUED)
    return Disclosure(
        submission,
        status.value,
        _MESSAGES.get(status, ""),
        # The site's own errors can quote a secret question; a trial's cannot.
        error=submission.error if to_organiser or status == Status.REJECTED else "",
        queue_place=_queue_place(submission) if waiting else None,
        progress=submission.progress if status == Status.RUNNING else None,
    )


def _scored(submission: Submission, to_organiser: bool) -> Disclosure:
    phase, kind = submission.phase, kind_of(submission.phase)
    if not (to_organiser or phase.scores_public):
        return Disclosure(submission, Status.SCORED.value, "Scores are hidden for now.")
    detailed = to_organiser or phase.questions_public
    own = {score.board: score for score in submission.scores.all()}
    scores = [
        (board, own[board.slug].figures(board.columns, detailed=detailed))
        for board in kind.boards(phase.edition)
        if board.slug in own
    ]
    has_report = detailed and isinstance(kind, Reports)
    return Disclosure(submission, Status.SCORED.value, scores=scores, has_report=has_report)


def _queue_place(submission: Submission) -> int:
    ahead = Submission.objects.filter(
        lane=submission.lane, status=submission.status, received_at__lt=submission.received_at
    )
    return ahead.count() + 1
