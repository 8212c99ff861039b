"""Finding the phase that a route names, and who may see its questions."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from podium.server.competitions.models import Phase
from podium.server.web.access import is_organiser
from podium.server.web.refusals import Refusal

COMPETITION = "competitions/<slug:competition>/"
PHASE = COMPETITION + "phases/<slug:phase>/"
API_COMPETITION = "/competitions/{slug:competition}"
API_PHASE = API_COMPETITION + "/phases/{slug:phase}"


def phase_named(competition: str, phase: str) -> Phase:
    phases = Phase.objects.select_related("competition", "edition")
    phases = phases.defer("edition__fingerprints", "edition__subjects")
    return get_object_or_404(phases, competition__slug=competition, slug=phase)


def phase_view(view: Callable[..., Any]) -> Callable[..., Any]:
    """Give a view under `PHASE` its Phase, in place of the two slugs."""

    def wrapped(request: HttpRequest, competition: str, phase: str, **arguments: Any) -> Any:
        return view(request, phase_named(competition, phase), **arguments)

    return wrapped


def of_kind(kind: str, phase: Phase) -> Phase:
    """For a page that only one kind of competition has."""
    if phase.competition.kind != kind:
        raise Refusal("this competition has no such page", status=404)
    return phase


def with_public_questions(request: HttpRequest, phase: Phase) -> Phase:
    if not (phase.questions_public or is_organiser(request)):
        raise Refusal("this opens when the organiser releases the questions", status=403)
    return phase
