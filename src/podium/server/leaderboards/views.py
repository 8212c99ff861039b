"""The pages of leaderboards and awards, and the organiser's finalising and export."""

import tempfile
from functools import partial

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render

from podium.server.accounts.models import Division
from podium.server.competitions.access import phase_view
from podium.server.competitions.models import Phase
from podium.server.leaderboards import awards, exporting, finalising
from podium.server.leaderboards.boards import Leaderboard
from podium.server.leaderboards.plots import size_plot, time_plot
from podium.server.services.snapshots import snapshot
from podium.server.submissions.models import Status
from podium.server.web import downloads
from podium.server.web.access import asks_live
from podium.server.web.views import PAGE_SIZE, page_of


@snapshot()
@phase_view
def leaderboard(request: HttpRequest, phase: Phase) -> HttpResponse:
    board = _chosen_board(request, phase)
    page = page_of(request, range(board.count()))
    rows = board.rows((page.number - 1) * PAGE_SIZE, PAGE_SIZE)
    waiting = phase.submissions.filter(status__in=(Status.QUEUED, Status.RUNNING))
    values = {
        "phase": phase,
        "board": board,
        "page": page,
        "rows": rows,
        "divisions": Division.choices,
        "waiting": waiting.filter(track=board.track).count() if board.current else 0,
        "awards": awards.won_on(board),
        "size_plot": size_plot(board, rows),
        "time_plot": time_plot(board, rows),
    }
    return render(request, "leaderboards/leaderboard.html", values)


@snapshot()
@phase_view
def leaderboard_csv(request: HttpRequest, phase: Phase) -> HttpResponse:
    board = _chosen_board(request, phase)
    name = phase.file_name(f"-{board.track}-{board.board.slug}.csv")
    return downloads.table(partial(exporting.write_board, board=board), name)


@snapshot()
@phase_view
def awards_page(request: HttpRequest, phase: Phase) -> HttpResponse:
    live = asks_live(request)
    values = {"phase": phase, "live": live, "awards": awards.shown(phase, live=live)}
    return render(request, "leaderboards/awards.html", values)


@phase_view
def finalise(request: HttpRequest, phase: Phase) -> HttpResponse:
    if request.method == "POST":
        finalising.finalise(phase, despite_warnings="despite" in request.POST)
        return redirect("leaderboard", *phase.slugs)
    values = {
        "phase": phase,
        "obstacles": list(finalising.obstacles(phase)),
        "warnings": list(finalising.warnings(phase)),
    }
    return render(request, "leaderboards/finalise.html", values)


@phase_view
def export(request: HttpRequest, phase: Phase) -> StreamingHttpResponse:
    bundle = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    exporting.write_bundle(phase, bundle)
    return downloads.attachment(bundle, phase.file_name("-export.zip"))


def _chosen_board(request: HttpRequest, phase: Phase) -> Leaderboard:
    choices = (request.GET.get(name, "") for name in ("track", "board", "division"))
    return Leaderboard.choose(phase, *choices, live=asks_live(request))
