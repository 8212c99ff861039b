"""What a team may learn of its own submission. Pages and the API both go through here."""

from collections.abc import Iterable, Sequence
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
}
_RESCORING = "The phase is being rescored. The new scores show when all of them are ready."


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

    @property
    def stands(self) -> bool:
        """Whether it is its team's best on some board, as far as the team may know."""
        own, phase = self.submission, self.submission.phase
        if not self.scores:
            return False
        scores = phase.frozenscores if phase.frozen_at else phase.scores
        rivals = scores.filter(enrolment=own.enrolment_id, track=own.track).standing()
        return own.pk in dict(rivals.reverse().values_list("board", "submission")).values()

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
            "disqualification": submission.why_disqualified,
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
    # Of the failures, only those that came after a secret question keep their slot.
    past_trial |= status == Status.FAILED and submission.counted
    if phase.under_seal and not to_organiser and (past_trial or submission.scored_at):
        return Disclosure(submission, "accepted", _MESSAGES["accepted"])
    # A rescore that is held back does not show either.
    has_score = status == Status.SCORED or submission.scored_at
    frozen: Iterable[Any] = ()
    if has_score and not to_organiser:
        if phase.frozen_at:
            frozen = submission.frozenscores.all() or submission.latescores.all()
        if not phase.scores_public or (phase.frozen_at and not frozen):
            return Disclosure(submission, Status.SCORED.value, "Scores are hidden for now.")
    if frozen or status == Status.SCORED:
        return _scored(submission, to_organiser, frozen)
    waiting = status in (Status.TRIAL, Status.QUEUED)
    return Disclosure(
        submission,
        status.value,
        _failure(submission) if status == Status.FAILED else _MESSAGES.get(status, ""),
        # The site's own errors can quote a secret question; a trial's cannot.
        error=submission.error if to_organiser or status == Status.REJECTED else "",
        queue_place=_queue_place(submission) if waiting else None,
        progress=submission.progress if status == Status.RUNNING else None,
    )


def _scored(submission: Submission, to_organiser: bool, frozen: Iterable[Any]) -> Disclosure:
    """Under a freeze, a team is given the `frozen` scores in place of the present ones."""
    phase, kind = submission.phase, kind_of(submission.phase)
    detailed = to_organiser or phase.questions_public
    own = {score.board: score for score in frozen or submission.scores.all()}
    scores = [
        (board, own[board.slug].figures(board.columns, detailed=detailed))
        for board in kind.boards(phase.edition_shown(live=not frozen))
        if board.slug in own
    ]
    if phase.rescoring and not frozen:
        return Disclosure(submission, Status.SCORED.value, _RESCORING, scores=scores)
    has_report = (to_organiser or phase.verdicts_public) and isinstance(kind, Reports)
    return Disclosure(submission, Status.SCORED.value, scores=scores, has_report=has_report)


def _failure(submission: Submission) -> str:
    cause = submission.public_cause and f": {submission.public_cause}"
    return f"The site failed to evaluate it{cause}. The organiser can resume it."


def _queue_place(submission: Submission) -> int:
    ahead = Submission.objects.filter(
        lane=submission.lane, status=submission.status, received_at__lt=submission.received_at
    )
    return ahead.count() + 1
