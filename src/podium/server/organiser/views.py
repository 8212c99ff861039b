"""The organiser's pages. Every route here is guarded in urls.py."""

from collections.abc import Callable
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from podium.server.accounts import registration
from podium.server.accounts.models import Enrolment
from podium.server.competitions.access import phase_view
from podium.server.competitions.models import Competition, Phase
from podium.server.jobs import heartbeats, resuming
from podium.server.leaderboards import finalising
from podium.server.organiser import phases
from podium.server.services.models import QueuedEmail
from podium.server.submissions.access import own_submission
from podium.server.submissions.disclosure import disclose
from podium.server.submissions.models import UNFINISHED, Status, Submission
from podium.server.web.forms import ReasonForm, cleaned
from podium.server.web.views import health_fault, page_of

_ACTIONS: dict[str, tuple[Callable[[Phase], None], str]] = {
    "close": (phases.close, "The phase is closed."),
    "release": (phases.release, "The questions and answers are public."),
    "hide": (phases.hide, "The scores stay hidden until you show them."),
    "show": (phases.show, "You are no longer hiding the scores."),
    "freeze": (phases.freeze, "The board stays frozen until you unfreeze it."),
    "unfreeze": (phases.unfreeze, "The board is no longer frozen."),
    "rescore": (phases.rescore, "Every submission is being scored again."),
    "resume": (resuming.resume_all, "Every failed evaluation that still has a slot is resumed."),
    "reopen": (finalising.reopen, "The ranks can change again."),
}


def overview(request: HttpRequest) -> HttpResponse:
    workers = list(heartbeats.living())
    waiting = Submission.objects.filter(status__in=UNFINISHED).order_by("lane")
    served = {lane for worker in workers for lane in worker.lanes}
    values = {
        "competitions": Competition.objects.prefetch_related("phases"),
        "fault": health_fault(),
        "workers": workers,
        "lanes": [
            (lane, count, lane in served)
            for lane, count in waiting.values_list("lane").annotate(Count("pk"))
        ],
        "failed": Submission.objects.filter(status=Status.FAILED).select_related("enrolment__team"),
        "unsent": QueuedEmail.objects.exclude(error="").order_by("-pk"),
        "mail_folder": None if settings.SMTP_URL else settings.EMAIL_FILE_PATH,
        "unapproved": Enrolment.objects.filter(
            approved=False, declined="", team__account__confirmed=True
        ).count(),
    }
    return render(request, "organiser/overview.html", values)


def teams(request: HttpRequest) -> HttpResponse:
    enrolments = (
        Enrolment.objects.filter(team__account__confirmed=True)
        .select_related("team__account", "competition")
        .prefetch_related("team__members__account")
        .order_by("approved", "declined", "team__folded_name", "competition")
    )
    page = page_of(request, enrolments)
    return render(request, "organiser/teams.html", {"page": page})


@require_POST
def act_on_team(request: HttpRequest, pk: int) -> HttpResponse:
    enrolment = get_object_or_404(Enrolment, pk=pk)
    if request.POST.get("action") == "approve":
        registration.approve(enrolment, even_if_declined=True)
    elif request.POST.get("action") == "decline":
        registration.decline(enrolment, _reason(request))
    else:
        phases.disqualify_team(enrolment, _reason(request))
    return redirect("organise-teams")


@require_POST
def act_on_submission(request: HttpRequest, pk: UUID) -> HttpResponse:
    submission = own_submission(request, pk)
    if request.POST.get("action") == "resume":
        resuming.resume(submission)
    else:
        phases.disqualify(submission, _reason(request))
    return redirect(submission)


@phase_view
def manage_phase(request: HttpRequest, phase: Phase) -> HttpResponse:
    if request.method == "POST":
        if (action := request.POST.get("action", "")) not in _ACTIONS:
            raise Http404
        act, done = _ACTIONS[action]
        act(phase)
        messages.info(request, done)
        return redirect(request.path)
    entries = phase.submissions.with_phases().select_related("enrolment__team").reverse()
    page = page_of(request, entries)
    values = {
        "phase": phase,
        "failed": phase.submissions.filter(status=Status.FAILED).count(),
        "page": page,
        "submissions": [disclose(each, to_organiser=True) for each in page],
    }
    return render(request, "organiser/phase.html", values)


def _reason(request: HttpRequest) -> str:
    if request.POST.get("action") == "reinstate":
        return ""
    return str(cleaned(ReasonForm(request.POST))["reason"])
