"""Who may have a submission, or the questions from which to make one."""

from uuid import UUID

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from podium.server.accounts.access import admitted, team_of
from podium.server.competitions.models import Phase
from podium.server.submissions.models import Submission
from podium.server.web.access import is_organiser
from podium.server.web.refusals import Refusal


def own_submission(request: HttpRequest, pk: UUID) -> Submission:
    """Another team's is not found, just as if it were not there."""
    visible = Submission.objects.select_related("phase__competition", "enrolment__team")
    if not is_organiser(request):
        visible = visible.filter(enrolment__team=team_of(request))
    return get_object_or_404(visible, pk=pk)


def stored_handout(request: HttpRequest, phase: Phase, name: str) -> str:
    """The stored name of a file of questions without answers."""
    if not (is_organiser(request) or phase.questions_public):
        admitted(team_of(request), phase.competition)
        if not phase.has_opened:
            raise Refusal("the questions come when the phase opens", status=403)
    if name not in phase.edition.handouts:
        raise Refusal("this phase has no such file", status=404)
    return str(phase.edition.handouts[name])
