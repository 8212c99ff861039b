"""The Rules page, and the files with which a team scores an entry as a phase would."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render

from podium.server.competitions.access import phase_view
from podium.server.competitions.kinds import kind_of
from podium.server.competitions.models import Competition, Phase
from podium.server.competitions.rule_tables import ScoresLocally, rule_tables
from podium.server.leaderboards.awards import contests
from podium.server.rulebook.markdown import as_html
from podium.server.web import downloads
from podium.server.web.refusals import Refusal

T = TypeVar("T")


def rules(request: HttpRequest, competition: str) -> HttpResponse:
    found = get_object_or_404(Competition, slug=competition)
    phases = list(found.phases.select_related("edition"))
    kind = kind_of(phases[-1])
    local = isinstance(kind, ScoresLocally) and [(p, kind.recipe_for_phase(p)) for p in phases]
    values = {
        "competition": found,
        "text": as_html(found.rules),
        "phases": phases,
        "tables": _by_phase(phases, rule_tables),
        "awards": _by_phase(phases, _awards),
        "recipes": local,
    }
    return render(request, "rulebook/rules.html", values)


@phase_view
def scoring_file(request: HttpRequest, phase: Phase, name: str) -> StreamingHttpResponse:
    kind = kind_of(phase)
    files = kind.recipe_for_phase(phase).files if isinstance(kind, ScoresLocally) else {}
    if name not in files:
        raise Refusal("this phase has no such file to show", status=404)
    return downloads.written(files[name], name)


def _awards(phase: Phase) -> list[list[str]]:
    return [[each.title for each in contests(phase)]]


def _by_phase(phases: Sequence[Phase], of: Callable[[Phase], Sequence[T]]) -> list[tuple[T, str]]:
    """Each distinct part once, with the names of its phases unless it holds in all."""
    own = [(phase, of(phase)) for phase in phases]
    found: list[tuple[T, str]] = []
    for part in (part for _, parts in own for part in parts):
        titles = [phase.title for phase, parts in own if part in parts]
        if (named := (part, "" if len(titles) == len(phases) else ", ".join(titles))) not in found:
            found.append(named)
    return found
