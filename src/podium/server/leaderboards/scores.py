"""Writing scores."""

from collections.abc import Callable
from fractions import Fraction

from django.db import transaction
from django.db.models import F, Q, QuerySet

from podium.server.competitions.kinds import Outcome, kind_named, kind_of
from podium.server.competitions.models import Edition, Phase
from podium.server.competitions.protocols import Adjudicated, HasMatcher
from podium.server.leaderboards.models import Score
from podium.server.submissions.lanes import lane_for
from podium.server.submissions.models import UNFINISHED, Status, Submission
from podium.server.web.refusals import Refusal


def save_score(submission: Submission, phase: Phase, confirm: Callable[[], bool]) -> bool:
    """Score a submission, and save that unless `phase` has been revised since it was read.

    `confirm` runs under the phase's lock, and can call the saving off.
    """
    kind = kind_of(phase)
    outcome = kind.score(phase, submission)
    with transaction.atomic():
        held = phase.locked()
        if held.revision != phase.revision or _change_matcher(held) or not confirm():
            return False
        if isinstance(kind, Adjudicated):
            kind.save_cases(held, submission, outcome)
        _write(submission, held, outcome)
        return True


def refresh(submission: Submission) -> None:
    """Bring a stale score up to date."""
    stale = Submission.objects.filter(pk=submission.pk, status=Status.SCORED, stale=True)
    while stale.exists():
        save_score(submission, current_phase(submission), stale.exists)


def start_again(phase: Phase, edition: Edition) -> list[str]:
    """Put a locked phase on a new edition. Old scores go at once, so that no board mixes two."""
    Phase.objects.filter(pk=phase.pk).update(
        edition=edition, revision=F("revision") + 1, matchers=[]
    )
    phase.scores.all().delete()
    had_a_score = phase.submissions.filter(status__in=(Status.SCORED, Status.FAILED)).exclude(
        scored_at=None
    )
    count = had_a_score.update(
        status=Status.QUEUED,
        lane=lane_for(phase, Status.QUEUED),
        turn=F("turn") + 1,
        attempts=0,
        progress=0,
        stale=False,
    )
    notes = kind.reset_cases(phase) if isinstance(kind := kind_of(phase), Adjudicated) else []
    return [f"rescoring {count:,} submissions", *notes]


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
                _change_matcher(held)


def outdated(phase: Phase) -> QuerySet[Submission]:
    """The standing submissions that had a score, and are waiting for their new one."""
    had_a_score = phase.submissions.standing().exclude(scored_at=None)
    return had_a_score.filter(Q(status__in=UNFINISHED) | Q(stale=True))


def current_phase(submission: Submission) -> Phase:
    return Phase.objects.select_related("competition", "edition").get(pk=submission.phase_id)


def _change_matcher(phase: Phase) -> bool:
    """Make this process's matcher that of a locked phase, and say whether that began a rescore.

    It never goes back to an earlier one, or two unlike workers would take turns for ever.
    """
    if not isinstance(kind := kind_of(phase), HasMatcher):
        return False
    if [version := kind.matcher_version()] == phase.matchers[-1:]:
        return False
    if version in phase.matchers:
        raise Refusal(
            "this machine has an earlier matcher than the board. Install the same Podium on the "
            "server and every worker, and rescore the phase"
        )
    if phase.matchers:
        start_again(phase, phase.edition)
    Phase.objects.filter(pk=phase.pk).update(matchers=[*phase.matchers, version])
    return bool(phase.matchers)


def _write(submission: Submission, phase: Phase, outcome: Outcome) -> None:
    columns = {
        key: float(value) if isinstance(value, Fraction) else value
        for key, value in outcome.columns.items()
    }
    submission.scores.all().delete()
    Score.objects.bulk_create(
        Score(
            submission=submission,
            phase=phase,
            enrolment_id=submission.enrolment_id,
            track=submission.track,
            board=board,
            received_at=submission.received_at,
            value=float(place.score),
            sort_key=place.sort_key,
            columns=columns,
            resamples=place.resamples.scores.astype("<f8").tobytes(),
        )
        for board, place in outcome.boards.items()
    )
    Submission.objects.filter(pk=submission.pk).update(stale=False)
