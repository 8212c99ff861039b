"""The organiser's pages. Every route here is guarded in urls.py."""

import tempfile
from collections.abc import Callable
from functools import partial
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from podium.server import (
    access,
    adjudicating,
    downloads,
    exporting,
    finalising,
    forms,
    phases,
    registration,
)
from podium.server.boards import PAGE_SIZE
from podium.server.decisions import standing_decisions
from podium.server.disclosure import disclose
from podium.server.jobs import heartbeats
from podium.server.models import Competition, Enrolment, Letter, Phase, Status, Submission
from podium.server.models.submissions import UNFINISHED

_DESK_PAGE = 20
_ACTIONS: dict[str, tuple[Callable[[Phase], None], str]] = {
    "close": (phases.close, "The phase is closed."),
    "release": (phases.release, "The questions, answers and reports are public."),
    "hide": (partial(phases.hide, hidden=True), "The scores are hidden."),
    "show": (partial(phases.hide, hidden=False), "The scores are shown."),
    "freeze": (partial(phases.freeze, frozen=True), "The board is frozen."),
    "unfreeze": (partial(phases.freeze, frozen=False), "The board is live."),
    "rescore": (phases.rescore, "Every submission is being scored again."),
    "resume": (phases.resume_all, "Every failed evaluation that still has a slot is resumed."),
    "reopen": (finalising.reopen, "The ranks can change again."),
}


def overview(request: HttpRequest) -> HttpResponse:
    workers = list(heartbeats.living())
    waiting = Submission.objects.filter(status__in=UNFINISHED).order_by("lane")
    served = {lane for worker in workers for lane in worker.lanes}
    values = {
        "competitions": Competition.objects.prefetch_related("phases"),
        "workers": workers,
        "lanes": [
            (lane, count, lane in served)
            for lane, count in waiting.values_list("lane").annotate(Count("pk"))
        ],
        "failed": Submission.objects.filter(status=Status.FAILED).select_related("enrolment__team"),
        "unsent": Letter.objects.exclude(error="").order_by("-pk"),
        "mail_folder": None if settings.SMTP_URL else settings.EMAIL_FILE_PATH,
        "unapproved": Enrolment.objects.filter(
            approved=False, team__account__confirmed=True
        ).count(),
    }
    return render(request, "organiser/overview.html", values)


def teams(request: HttpRequest) -> HttpResponse:
    enrolments = (
        Enrolment.objects.filter(team__account__confirmed=True)
        .select_related("team__account", "competition")
        .prefetch_related("team__members")
        .order_by("approved", "team__folded_name", "competition")
    )
    page = Paginator(enrolments, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "organiser/teams.html", {"page": page})


@require_POST
def act_on_team(request: HttpRequest, pk: int) -> HttpResponse:
    enrolment = get_object_or_404(Enrolment, pk=pk)
    if request.POST.get("action") == "approve":
        registration.approve(enrolment)
    else:
        phases.disqualify_team(enrolment, _reason(request))
    return redirect("organise-teams")


@require_POST
def act_on_submission(request: HttpRequest, pk: UUID) -> HttpResponse:
    submission = access.own_submission(request, pk)
    if request.POST.get("action") == "resume":
        phases.resume(submission)
    else:
        phases.disqualify(submission, _reason(request))
    return redirect(submission)


def phase(request: HttpRequest, competition: str, phase: str) -> HttpResponse:
    found = access.phase_named(competition, phase)
    if request.method == "POST":
        if (action := request.POST.get("action", "")) not in _ACTIONS:
            raise Http404
        act, done = _ACTIONS[action]
        act(found)
        messages.info(request, done)
        return redirect(request.path)
    entries = found.submissions.with_phases().select_related("enrolment__team").reverse()
    page = Paginator(entries, PAGE_SIZE).get_page(request.GET.get("page"))
    values = {
        "phase": found,
        "open_cases": adjudicating.cases(found, only_open=True).count(),
        "failed": found.submissions.filter(status=Status.FAILED).count(),
        "page": page,
        "submissions": [disclose(each, to_organiser=True) for each in page],
    }
    return render(request, "organiser/phase.html", values)


def desk(request: HttpRequest, competition: str, phase: str) -> HttpResponse:
    found = access.phase_named(competition, phase)
    if request.method == "POST":
        given = forms.cleaned(forms.DecisionForm(request.POST))
        adjudicating.decide(found, by=access.organiser_of(request), **given)
        return redirect(request.path)
    if one := request.GET.get("case"):
        totals = adjudicating.cases(found, having={"case": one if one.isalnum() else ""})
    else:
        totals = adjudicating.cases(found, only_open=True)
    values = {
        "phase": found,
        "one": one,
        "count": totals.count(),
        "files": adjudicating.case_files(found, list(totals[:_DESK_PAGE])),
        "latest": next(reversed(standing_decisions(found)), None),
    }
    return render(request, "organiser/desk.html", values)


def finalise(request: HttpRequest, competition: str, phase: str) -> HttpResponse:
    found = access.phase_named(competition, phase)
    if request.method == "POST":
        finalising.finalise(found, despite_warnings="despite" in request.POST)
        return redirect("leaderboard", competition, phase)
    values = {
        "phase": found,
        "obstacles": list(finalising.obstacles(found)),
        "warnings": list(finalising.warnings(found)),
    }
    return render(request, "organiser/finalise.html", values)


def export(request: HttpRequest, competition: str, phase: str) -> StreamingHttpResponse:
    found = access.phase_named(competition, phase)
    bundle = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    exporting.write_bundle(found, bundle)
    return downloads.attachment(bundle, f"{competition}-{phase}-export.zip")


def _reason(request: HttpRequest) -> str:
    if request.POST.get("action") == "reinstate":
        return ""
    return str(forms.cleaned(forms.ReasonForm(request.POST))["reason"])
