"""Writing scores. Every change is one transaction, so a board never mixes old scores and new."""

from collections.abc import Callable, Mapping
from uuid import UUID

from django.db import transaction
from django.db.models import F, QuerySet

from podium.ranking import Contender
from podium.server.competitions.kinds import Outcome, kind_named, kind_of
from podium.server.competitions.models import Edition, Phase
from podium.server.competitions.protocols import Adjudicated, HasMatcher
from podium.server.leaderboards.models import LateScore, Score, ScoreRow, StagedScore
from podium.server.services.bulk import update_rows
from podium.server.submissions.lanes import lane_for
from podium.server.submissions.models import Status, Submission
from podium.server.web.refusals import Refusal

_FIGURES = ("value", "sort_key", "resamples", "columns")


def save_score(submission: Submission, phase: Phase, confirm: Callable[[], bool]) -> bool:
    """Score a submission, and save that unless `phase` has been revised since it was read.

    `confirm` runs under the phase's lock, and can call the saving off.
    """
    kind = kind_of(phase)
    outcome = as_frozen = kind.score(phase, submission)
    late = phase.frozen_at and not (
        submission.frozenscores.exists() or submission.latescores.exists()
    )
    if late and isinstance(kind, Adjudicated):
        as_frozen = kind.score_as_frozen(phase, submission)
    with transaction.atomic():
        held = phase.locked()
        revised = (held.revision, held.frozen_at) != (phase.revision, phase.frozen_at)
        if revised or change_matcher(held) or not confirm():
            return False
        if isinstance(kind, Adjudicated):
            kind.save_cases(held, submission, outcome)
        if late:
            _write(LateScore, submission, as_frozen)
        _write(_table(held), submission, outcome)
        _swap_if_ready(held)
        return True


def revise(phase: Phase, outcomes: Mapping[UUID, Outcome]) -> None:
    """Change some submissions' scores in a locked phase. They stay on the same boards."""
    rows = (
        (*_figures(place), outcome.json_columns, submission, board)
        for submission, outcome in outcomes.items()
        for board, place in outcome.boards.items()
    )
    update_rows(_table(phase), _FIGURES, ("submission", "board"), rows)


def start_again(phase: Phase, edition: Edition, *, before: Edition | None = None) -> list[str]:
    """Put a locked phase on a new edition. Its old scores show until all the new ones are ready.

    `before` is their edition, if the phase has already left it.
    """
    if not phase.rescoring and phase.scores.exists():
        phase.scored_edition_id = before.pk if before else phase.edition_id
    phase.edition, phase.matchers, phase.revision = edition, [], phase.revision + 1
    phase.save(update_fields=("edition", "scored_edition", "matchers", "revision"))
    phase.stagedscores.all().delete()
    had_a_score = phase.submissions.filter(status__in=(Status.SCORED, Status.FAILED)).exclude(
        scored_at=None
    )
    count = had_a_score.update(
        status=Status.QUEUED,
        lane=lane_for(phase, Status.QUEUED),
        turn=F("turn") + 1,
        attempts=0,
        progress=0,
    )
    notes = kind.reset_cases(phase) if isinstance(kind := kind_of(phase), Adjudicated) else []
    _swap_if_ready(phase)
    return [f"rescoring {count:,} submissions", *notes]


def finish_rescores() -> None:
    """Swap the scores of any phase that waited only for a submission that is now disqualified."""
    for phase in Phase.objects.exclude(scored_edition=None):
        if not _awaited(phase).exists():
            with transaction.atomic():
                _swap_if_ready(phase.locked())


def follow_upgrade(kind: str) -> None:
    """Rescore each phase that is not final, if this process has a newer matcher than its board.

    A phase with a judge waits for its next score, which proves that the judge is still to be had.
    """
    if not isinstance(matching := kind_named(kind), HasMatcher):
        return
    phases = Phase.objects.filter(
        competition__kind=kind, finalised_at=None, edition__scorer__isnull=True
    )
    for phase in phases:
        if phase.matchers and matching.matcher_version() not in phase.matchers:
            with phase.unfinalised() as held:
                change_matcher(held)


def outdated(phase: Phase) -> QuerySet[Submission]:
    """The standing submissions that had a score, and are waiting for their new one."""
    awaited = _awaited(phase)
    if not phase.rescoring:
        return awaited.exclude(status=Status.FAILED)
    return awaited if awaited.exists() else phase.submissions.standing().exclude(scored_at=None)


def current_phase(submission: Submission) -> Phase:
    return Phase.objects.select_related("competition", "edition").get(pk=submission.phase_id)


def change_matcher(phase: Phase) -> bool:
    """Make this process's matcher that of a locked phase, and say whether that began a rescore.

    It never goes back to an earlier one, or two unlike workers would take turns for ever.
    """
    if phase.finalised_at or not isinstance(kind := kind_of(phase), HasMatcher):
        return False
    if [version := kind.matcher_version()] == phase.matchers[-1:]:
        return False
    if version in phase.matchers:
        raise Refusal(
            "this machine has an earlier matcher than the board. Install the same Podium on the "
            "server and every worker, and rescore the phase"
        )
    if earlier := phase.matchers:
        start_again(phase, phase.edition)
    Phase.objects.filter(pk=phase.pk).update(matchers=[*earlier, version])
    return bool(earlier)


def _write(table: type[ScoreRow], submission: Submission, outcome: Outcome) -> None:
    table.objects.filter(submission=submission).delete()
    for board, place in outcome.boards.items():
        table.objects.create(
            submission=submission,
            phase_id=submission.phase_id,
            enrolment_id=submission.enrolment_id,
            track=submission.track,
            board=board,
            received_at=submission.received_at,
            **dict(zip(_FIGURES, (*_figures(place), outcome.json_columns), strict=True)),
        )


def _figures(place: Contender) -> tuple[float, str, bytes]:
    return float(place.score), place.sort_key, place.resamples.scores.astype("<f8").tobytes()


def _table(phase: Phase) -> type[Score | StagedScore]:
    return StagedScore if phase.rescoring else Score


def _awaited(phase: Phase) -> QuerySet[Submission]:
    """One whose rescoring failed holds the others up, or the new board would lack it."""
    return phase.submissions.standing().exclude(scored_at=None).exclude(status=Status.SCORED)


def _swap_if_ready(phase: Phase) -> None:
    """Put the new scores of a locked phase in place of the old, once none is missing."""
    if not phase.rescoring or _awaited(phase).exists():
        return
    phase.scores.all().delete()
    phase.stagedscores.copy_to(Score)
    phase.stagedscores.all().delete()
    phase.scored_edition = None
    phase.save(update_fields=["scored_edition"])
