"""Setting a phase's final ranks and awards."""

from collections.abc import Iterator

from django.db.models import Q
from django.utils import timezone

from podium.server.competitions.kinds import kind_of
from podium.server.competitions.models import Phase
from podium.server.competitions.protocols import WarnsOfFinalising
from podium.server.leaderboards import awards, scores
from podium.server.submissions.models import UNFINISHED, Status
from podium.server.web.refusals import Refusal


def obstacles(phase: Phase) -> Iterator[str]:
    if phase.released_at is None:
        yield "The phase must be closed and released first."
    pending = phase.submissions.filter(Q(status__in=UNFINISHED) | Q(stale=True))
    if count := pending.filter(disqualification="").count():
        yield f"Submissions still being scored: {count:,}."


def warnings(phase: Phase) -> Iterator[str]:
    if isinstance(kind := kind_of(phase), WarnsOfFinalising):
        yield from kind.finalising_warnings(phase)
    if count := phase.submissions.filter(status=Status.FAILED).count():
        yield f"Evaluations that the site failed, which would go unranked: {count:,}."


def finalise(phase: Phase, *, despite_warnings: bool = False) -> None:
    with phase.unfinalised() as phase:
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
