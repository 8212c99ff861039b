"""The Rules page, and the files with which a team scores an entry as a phase would."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.safestring import mark_safe
from markdown_it import MarkdownIt

from podium.server.competitions.access import phase_view
from podium.server.competitions.kinds import kind_of
from podium.server.competitions.models import Competition, Phase
from podium.server.competitions.rule_tables import ScoresLocally, rule_tables
from podium.server.leaderboards.awards import contests
from podium.server.web import downloads
from podium.server.web.refusals import Refusal

# The site's pages load nothing from other hosts, so a picture becomes a link to it.
_MARKDOWN = MarkdownIt("js-default", {"html": False}).disable("image")

T = TypeVar("T")


def rules(request: HttpRequest, competition: str) -> HttpResponse:
    found = get_object_or_404(Competition, slug=competition)
    phases = list(found.phases.select_related("edition"))
    kind = kind_of(phases[-1])
    local = isinstance(kind, ScoresLocally) and [(p, kind.recipe_for_phase(p)) for p in phases]
    values = {
        "competition": found,
        "text": _as_html(found.rules),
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


def _as_html(markdown: str) -> str:
    """Its headings go under the page's own."""
    tokens = _MARKDOWN.parse(markdown)
    headings = [token for token in tokens if token.type in ("heading_open", "heading_close")]
    top = min((int(token.tag[1]) for token in headings), default=1)
    for token in headings:
        token.tag = f"h{min(6, int(token.tag[1]) - top + 2)}"
    html: str = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    return mark_safe(html)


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
