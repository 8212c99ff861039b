"""What anyone can see."""

from functools import partial

from django.core.paginator import Paginator
from django.db import connection
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render

from podium.server import access, adjudicating, demo, downloads, exporting
from podium.server.boards import PAGE_SIZE, Leaderboard
from podium.server.decisions import standing_decisions
from podium.server.kinds import kind_of
from podium.server.models import Competition, Decision, Division, Protest, Status
from podium.server.views.plots import size_plot, time_plot


def home(request: HttpRequest) -> HttpResponse:
    competitions = Competition.objects.prefetch_related("phases")
    return render(request, "home.html", {"competitions": competitions, "opponent": demo.opponent()})


def health(request: HttpRequest) -> HttpResponse:
    connection.ensure_connection()
    return HttpResponse("ok", content_type="text/plain")


def competition(request: HttpRequest, competition: str) -> HttpResponse:
    found = get_object_or_404(Competition, slug=competition)
    phases = list(found.phases.select_related("edition"))
    how = kind_of(phases[-1]).instructions(phases[-1].edition)
    return render(request, "competition.html", {"competition": found, "phases": phases, "how": how})


def leaderboard(request: HttpRequest, competition: str, phase: str) -> HttpResponse:
    board = _chosen_board(request, competition, phase)
    page = Paginator(range(board.count()), PAGE_SIZE).get_page(request.GET.get("page"))
    rows = board.rows((page.number - 1) * PAGE_SIZE, PAGE_SIZE)
    waiting = board.phase.submissions.filter(status__in=(Status.QUEUED, Status.RUNNING))
    values = {
        "phase": board.phase,
        "board": board,
        "page": page,
        "rows": rows,
        "divisions": Division.choices,
        "waiting": waiting.filter(track=board.track).count() if board.visible else 0,
        "size_plot": size_plot(board, rows),
        "time_plot": time_plot(board, rows),
    }
    return render(request, "leaderboard.html", values)


def leaderboard_csv(request: HttpRequest, competition: str, phase: str) -> HttpResponse:
    board = _chosen_board(request, competition, phase)
    name = f"{competition}-{phase}-{board.track}-{board.board.slug}.csv"
    return downloads.table(partial(exporting.write_board, board=board), name)


def log(request: HttpRequest, competition: str, phase: str) -> HttpResponse:
    found = access.with_public_log(request, access.phase_named(competition, phase))
    decisions = Decision.objects.filter(phase=found).order_by("-pk")
    page = Paginator(decisions, PAGE_SIZE).get_page(request.GET.get("page"))
    values = {
        "phase": found,
        "page": page,
        "standing": {each.pk for each in standing_decisions(found)},
    }
    return render(request, "log.html", values)


def log_csv(request: HttpRequest, competition: str, phase: str) -> HttpResponse:
    found = access.with_public_log(request, access.phase_named(competition, phase))
    name = f"{competition}-{phase}-adjudications.csv"
    return downloads.table(partial(exporting.write_log, phase=found), name)


def verdicts(request: HttpRequest, competition: str, phase: str) -> HttpResponse:
    """Every guess that points hang on. A team protests from here."""
    found = access.with_public_log(request, access.phase_named(competition, phase))
    access.with_public_verdicts(request, found)
    team, show = getattr(request.user, "team", None), request.GET.get("show")
    ours = {"submission__enrolment__team": team}
    filters = {"ours": ours, "lost": ours | {"verdict__in": ("reject", "prompt")}} if team else {}
    totals = adjudicating.cases(found, having=filters.get(show or ""))
    page = Paginator(totals, PAGE_SIZE).get_page(request.GET.get("page"))
    values = {
        "phase": found,
        "page": page,
        "files": adjudicating.case_files(found, list(page)),
        "show": show,
        "protested": set(
            Protest.objects.filter(phase=found, team=team).values_list("case", flat=True)
        ),
    }
    return render(request, "verdicts.html", values)


def key(request: HttpRequest, competition: str, phase: str) -> StreamingHttpResponse:
    found = access.with_public_questions(request, access.phase_named(competition, phase))
    return downloads.stored(found.edition.key, f"{competition}-{phase}.zip")


def handout(request: HttpRequest, competition: str, phase: str, name: str) -> StreamingHttpResponse:
    found = access.phase_named(competition, phase)
    return downloads.stored(access.handout(request, found, name), name)


def _chosen_board(request: HttpRequest, competition: str, phase: str) -> Leaderboard:
    choices = (request.GET.get(name, "") for name in ("track", "board", "division"))
    live = request.GET.get("live") == "1" and bool(access.organiser_of(request))
    return Leaderboard.choose(access.phase_named(competition, phase), *choices, live=live)
