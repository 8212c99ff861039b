"""The public pages of competitions."""

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render

from podium.server.competitions.access import phase_view, with_public_questions
from podium.server.competitions.kinds import kind_of
from podium.server.competitions.models import Competition, Phase
from podium.server.web import downloads


def home(request: HttpRequest) -> HttpResponse:
    competitions = Competition.objects.prefetch_related("phases")
    values = {"competitions": competitions, "registering": any(not c.is_over for c in competitions)}
    return render(request, "competitions/home.html", values)


def competition(request: HttpRequest, competition: str) -> HttpResponse:
    found = get_object_or_404(Competition, slug=competition)
    phases = list(found.phases.select_related("edition"))
    how = kind_of(phases[-1]).instructions(phases[-1].edition)
    return render(
        request,
        "competitions/competition.html",
        {"competition": found, "phases": phases, "how": how},
    )


@phase_view
def key(request: HttpRequest, phase: Phase) -> StreamingHttpResponse:
    with_public_questions(request, phase)
    return downloads.stored(phase.edition.key, "key.zip")
