"""Setting a phase's final ranks and awards."""

from collections.abc import Iterator

from django.db import transaction
from django.db.models import OuterRef, Subquery
from django.utils import timezone

from podium.server.accounts.models import Enrolment
from podium.server.competitions.kinds import kind_of
from podium.server.competitions.models import Phase
from podium.server.competitions.protocols import WarnsOfFinalising
from podium.server.leaderboards import awards, scores
from podium.server.submissions.models import UNFINISHED, Status
from podium.server.web.refusals import Refusal


def obstacles(phase: Phase) -> Iterator[str]:
    if phase.released_at is None:
        yield "The phase must be closed and released first."
    new = phase.submissions.standing().filter(status__in=UNFINISHED, scored_at=None)
    if count := new.count() + scores.outdated(phase).count():
        yield f"Submissions still being scored: {count:,}."


def warnings(phase: Phase) -> Iterator[str]:
    if not awards.contests(phase):
        yield "The scores are only estimates, so this phase will give no awards."
    if isinstance(kind := kind_of(phase), WarnsOfFinalising):
        yield from kind.finalising_warnings(phase)
    if count := phase.submissions.standing().filter(status=Status.FAILED).count():
        yield f"Evaluations that the site failed, which would go unranked: {count:,}."


def finalise(phase: Phase, *, despite_warnings: bool = False) -> None:
    with phase.unfinalised() as phase:
        # First, so that what is checked and awarded is what stands, whoever is reinstated now.
        own = Enrolment.objects.filter(pk=OuterRef("enrolment"))
        phase.submissions.update(
            final_division=Subquery(own.values("team__division")),
            final_team_disqualification=Subquery(own.values("disqualification")),
        )
        if reasons := [*obstacles(phase), *(() if despite_warnings else warnings(phase))]:
            raise Refusal(*reasons)
        phase.awards = [each.to_stored() for each in awards.leading(phase, live=True)]
        phase.finalised_at = timezone.now()
        phase.save()


@transaction.atomic
def reopen(phase: Phase) -> None:
    Phase.objects.filter(pk=phase.pk).update(finalised_at=None, awards=[])
    phase.submissions.update(final_division=None, final_team_disqualification=None)
