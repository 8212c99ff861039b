"""Setting a phase's final ranks and awards."""

from collections.abc import Iterator

from django.db.models import Q
from django.utils import timezone

from podium.server import awards, scores
from podium.server.adjudicating import cases
from podium.server.kinds import kind_of
from podium.server.models import Phase, Status
from podium.server.models.submissions import UNFINISHED
from podium.server.phases import unfinalised
from podium.server.refusals import Refusal


def obstacles(phase: Phase) -> Iterator[str]:
    if phase.released_at is None:
        yield "The phase must be closed and released first."
    pending = phase.submissions.filter(Q(status__in=UNFINISHED) | Q(stale=True))
    if count := pending.filter(disqualification="").count():
        yield f"Submissions still being scored: {count:,}."


def warnings(phase: Phase) -> Iterator[str]:
    if count := cases(phase, only_open=True).count():
        yield f"Cases still open at the desk: {count:,}. The present verdicts on them would stand."
    if kind_of(phase).adjudicated and phase.protests_end and phase.takes_protests:
        yield f"Teams can protest until {phase.protests_end:%Y-%m-%d %H:%M} UTC."
    if count := phase.submissions.filter(status=Status.FAILED).count():
        yield f"Evaluations that the site failed, which would go unranked: {count:,}."
    if (judge := phase.edition.judge) and judge["estimate"]:
        yield f"The judge, {judge['name']}, gives only estimates. Prizes need a stronger one."


def finalise(phase: Phase, *, despite_warnings: bool = False) -> None:
    with unfinalised(phase) as phase:
        if reasons := [*obstacles(phase), *(() if despite_warnings else warnings(phase))]:
            raise Refusal(*reasons)
        phase.frozen_at, phase.hidden = None, None
        scores.choose_best(phase)
        phase.awards = [
            {"track": each.track, "title": each.title, "teams": each.teams}
            for each in awards.leading(phase, live=True)
            if each.winners
        ]
        phase.finalised_at = timezone.now()
        phase.save()


def reopen(phase: Phase) -> None:
    Phase.objects.filter(pk=phase.pk).update(finalised_at=None, awards=[])
