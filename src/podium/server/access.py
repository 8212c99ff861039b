"""Who may reach what. Pages and the API both ask here."""

from uuid import UUID

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from podium.server import intake
from podium.server.kinds import kind_of
from podium.server.models import Account, Phase, Submission, Team
from podium.server.refusals import Refusal


def address_of(request: HttpRequest) -> str:
    """Behind a trusted proxy, the ASGI server has already put the client's own address here."""
    return str(request.META.get("REMOTE_ADDR"))


def is_organiser(request: HttpRequest) -> bool:
    return isinstance(request.user, Account) and request.user.is_organiser


def organiser_of(request: HttpRequest) -> Account:
    if not isinstance(request.user, Account) or not request.user.is_organiser:
        raise Refusal("this is for organisers", status=403)
    return request.user


def team_of(request: HttpRequest) -> Team:
    team: Team | None = getattr(request.user, "team", None)
    if team is None:
        raise Refusal("this is for a team that is signed in", status=403)
    return team


def phase_named(competition: str, phase: str) -> Phase:
    phases = Phase.objects.select_related("competition", "edition")
    phases = phases.defer("edition__fingerprints", "edition__subjects")
    return get_object_or_404(phases, competition__slug=competition, slug=phase)


def with_public_questions(request: HttpRequest, phase: Phase) -> Phase:
    if not (phase.questions_public or is_organiser(request)):
        raise Refusal("this opens when the organiser releases the questions", status=403)
    return phase


def with_public_verdicts(request: HttpRequest, phase: Phase) -> Phase:
    if not (phase.verdicts_public or is_organiser(request)):
        raise Refusal("this opens when the phase's questions and scores are public", status=403)
    return phase


def with_public_log(request: HttpRequest, phase: Phase) -> Phase:
    if not kind_of(phase).adjudicated:
        raise Refusal("this competition has no adjudications", status=404)
    return with_public_questions(request, phase)


def playable(request: HttpRequest, phase: Phase) -> Phase:
    if not kind_of(phase).playable:
        raise Refusal("this competition has no play room", status=404)
    return with_public_questions(request, phase)


def handout(request: HttpRequest, phase: Phase, name: str) -> str:
    """The stored name of a file of questions without answers."""
    if not (is_organiser(request) or phase.questions_public):
        intake.admitted(team_of(request), phase.competition)
        if not phase.has_opened:
            raise Refusal("the questions come when the phase opens", status=403)
    if name not in phase.edition.handouts:
        raise Refusal("this phase has no such file", status=404)
    return str(phase.edition.handouts[name])


def own_submission(request: HttpRequest, pk: UUID) -> Submission:
    """Another team's is not found, just as if it were not there."""
    visible = Submission.objects.select_related("phase__competition", "enrolment__team")
    if not is_organiser(request):
        visible = visible.filter(enrolment__team=team_of(request))
    return get_object_or_404(visible, pk=pk)
