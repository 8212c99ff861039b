"""Writing scores, and keeping track of which of a team's stands on each board."""

from collections import defaultdict
from fractions import Fraction

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from podium.server.decisions import case_key, in_force
from podium.server.jobs.lanes import lane_for
from podium.server.jobs.lease import Lease
from podium.server.kinds import kind_of
from podium.server.kinds.interface import Outcome
from podium.server.models import Edition, Phase, Score, Stake, Status, Submission

# Two different fractions with denominators under 10^40 differ within this many decimals.
_DIGITS = 80


def settle(lease: Lease, edition: Edition) -> bool:
    """Give an evaluated submission its score, unless its edition has been replaced."""
    submission = lease.submission
    while (phase := _phase_of(submission)).edition_id == edition.pk:
        outcome = kind_of(phase).score(submission, phase.edition, in_force(phase))
        with transaction.atomic():
            if (held := phase.locked()).revision == phase.revision:
                lease.write(status=Status.SCORED, scored_at=timezone.now(), error="", lease=None)
                _write(submission, held, outcome)
                return True
    return False


def refresh(submission: Submission) -> None:
    """Bring a scored submission up to date with the adjudications."""
    stale = Submission.objects.filter(pk=submission.pk, status=Status.SCORED, stale=True)
    while stale.exists():
        phase = _phase_of(submission)
        outcome = kind_of(phase).score(submission, phase.edition, in_force(phase))
        with transaction.atomic():
            if (held := phase.locked()).revision == phase.revision and stale.exists():
                _write(submission, held, outcome)


def start_again(phase: Phase, edition: Edition) -> int:
    """Put a locked phase on a new edition. Old scores go at once, so that no board mixes two."""
    Phase.objects.filter(pk=phase.pk).update(edition=edition, revision=F("revision") + 1)
    phase.scores.all().delete()
    Stake.objects.filter(phase=phase).delete()
    had_a_score = phase.submissions.filter(status__in=(Status.SCORED, Status.FAILED)).exclude(
        scored_at=None
    )
    return had_a_score.update(
        status=Status.QUEUED,
        lane=lane_for(phase, Status.QUEUED),
        turn=F("turn") + 1,
        attempts=0,
        progress=0,
        stale=False,
    )


def choose_best(phase: Phase, **only: object) -> None:
    """Flag each team's best on each board of a locked phase; of equals, the earliest."""
    scores = phase.scores.filter(**only)
    eligible = scores.filter(submission__disqualification="").order_by("-merit", "received_at")
    chosen: defaultdict[str, dict[tuple[object, ...], int]] = defaultdict(dict)
    for pk, received_at, *place in eligible.values_list(
        "pk", "received_at", "submission__enrolment", "track", "board"
    ):
        chosen["best"].setdefault(tuple(place), pk)
        if phase.frozen_at is None or received_at < phase.frozen_at:
            chosen["shown"].setdefault(tuple(place), pk)
    for flag in ("best", "shown"):
        before = set(scores.filter(**{flag: True}).values_list("pk", flat=True))
        after = set(chosen[flag].values())
        Score.objects.filter(pk__in=before - after).update(**{flag: False})
        Score.objects.filter(pk__in=after - before).update(**{flag: True})


def merit(score: Fraction, tie_break: Fraction) -> str:
    """Digits that sort exactly as (score, tie-break) does, for values from 0 to 1."""
    return "".join(f"{int(value * 10**_DIGITS):0{_DIGITS + 1}}" for value in (score, tie_break))


def _phase_of(submission: Submission) -> Phase:
    return Phase.objects.select_related("competition", "edition").get(pk=submission.phase_id)


def _write(submission: Submission, phase: Phase, outcome: Outcome) -> None:
    """`phase` is the row as it was read under the lock, since a freeze raises no revision."""
    columns = {
        key: float(value) if isinstance(value, Fraction) else value
        for key, value in outcome.columns.items()
    }
    submission.scores.all().delete()
    Score.objects.bulk_create(
        Score(
            submission=submission,
            phase=phase,
            track=submission.track,
            board=board,
            received_at=submission.received_at,
            value=float(place.score),
            merit=merit(place.score, place.tie_break),
            columns=columns,
            resamples=place.resamples.scores.astype("<f8").tobytes(),
        )
        for board, place in outcome.boards.items()
    )
    submission.stakes.all().delete()
    Stake.objects.bulk_create(
        Stake(
            submission=submission,
            phase=phase,
            case=case_key(call.case),
            qid=call.qid,
            part=call.part,
            guess=call.output.guess,
            position=call.position,
            points=float(worth),
            verdict=(call.adjudication or call.ruling).verdict,
            reason=(call.adjudication or call.ruling).reason,
            doubtful=call.doubtful,
            adjudicated=call.adjudication is not None,
        )
        for call, worth in outcome.stakes
        if call.output.guess.strip()
    )
    Submission.objects.filter(pk=submission.pk).update(stale=False)
    choose_best(phase, submission__enrolment=submission.enrolment_id)
