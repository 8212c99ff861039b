"""The desk, the list of verdicts, and the public log."""

from functools import partial

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from podium.server.accounts.access import team_of
from podium.server.competitions.access import phase_view
from podium.server.competitions.models import Phase
from podium.server.quizbowl.adjudication import desk
from podium.server.quizbowl.adjudication.access import with_public_log
from podium.server.quizbowl.adjudication.cases import case_totals, open_cases, summaries
from podium.server.quizbowl.adjudication.decisions import standing_decisions, write_log
from podium.server.quizbowl.adjudication.forms import DecisionForm, ProtestForm
from podium.server.quizbowl.adjudication.models import Decision, Protest
from podium.server.web import downloads
from podium.server.web.forms import cleaned
from podium.server.web.rate_limits import CHANGES
from podium.server.web.views import page_of

_DESK_PAGE = 20


@phase_view
def desk_page(request: HttpRequest, phase: Phase) -> HttpResponse:
    if request.method == "POST":
        given = cleaned(DecisionForm(request.POST))
        desk.decide(phase, by=request.user.pk, **given)
        return redirect(request.path)
    if one := request.GET.get("case"):
        totals = list(case_totals(phase, having={"case": one if one.isalnum() else ""}))
    else:
        totals = open_cases(phase)
    values = {
        "phase": phase,
        "one": one,
        "count": len(totals),
        "cases": summaries(phase, totals[:_DESK_PAGE]),
        "latest": next(reversed(standing_decisions(phase)), None),
    }
    return render(request, "adjudication/desk.html", values)


@phase_view
def log(request: HttpRequest, phase: Phase) -> HttpResponse:
    with_public_log(request, phase)
    decisions = Decision.objects.filter(phase=phase).order_by("-pk")
    page = page_of(request, decisions)
    values = {
        "phase": phase,
        "page": page,
        "standing": {each.pk for each in standing_decisions(phase)},
    }
    return render(request, "adjudication/log.html", values)


@phase_view
def log_csv(request: HttpRequest, phase: Phase) -> HttpResponse:
    with_public_log(request, phase)
    name = phase.file_name("-adjudications.csv")
    return downloads.table(partial(write_log, phase=phase), name)


@phase_view
def verdicts(request: HttpRequest, phase: Phase) -> HttpResponse:
    """Every guess that points hang on. A team protests from here."""
    with_public_log(request, phase)
    team, show = getattr(request.user, "team", None), request.GET.get("show")
    ours = {"submission__enrolment__team": team}
    filters = {"ours": ours, "lost": ours | {"verdict__in": ("reject", "prompt")}} if team else {}
    totals = case_totals(phase, having=filters.get(show or ""))
    page = page_of(request, totals)
    values = {
        "phase": phase,
        "page": page,
        "cases": summaries(phase, list(page)),
        "show": show,
        "protested": set(
            Protest.objects.filter(phase=phase, team=team).values_list("case", flat=True)
        ),
    }
    return render(request, "adjudication/verdicts.html", values)


@login_required
@require_POST
@phase_view
def protest(request: HttpRequest, phase: Phase) -> HttpResponse:
    team, given = team_of(request), cleaned(ProtestForm(request.POST))
    CHANGES.count(team.account_id)
    desk.protest(phase, given["case"], team, given["reason"])
    messages.info(request, "Your protest is at the desk. The decision will be in the public log.")
    return redirect(f"{reverse('verdicts', args=phase.slugs)}?{request.GET.urlencode()}")
