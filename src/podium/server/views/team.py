"""A team's own pages."""

import uuid
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from podium.files import InputError
from podium.server import access, adjudicating, downloads, forms, intake, registration, storage
from podium.server.decisions import in_force
from podium.server.disclosure import disclose
from podium.server.kinds import kind_of
from podium.server.models import Competition, Enrolment, Phase, Submission
from podium.server.rate_limits import Limit, spend
from podium.server.refusals import Refusal, status_of

# The report is made of what entries wrote. It is escaped, and is also given no rights on this site.
_REPORT_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"


class Slot(NamedTuple):
    """A track's upload form."""

    track: dict[str, Any]
    quota: intake.Quota
    request_key: str


class Entrance(NamedTuple):
    """A competition on the team's page: the open phase and its forms, or why there is none."""

    competition: Competition
    phase: Phase | None = None
    slots: tuple[Slot, ...] = ()
    closed: str = ""


@login_required
def dashboard(request: HttpRequest, refused: InputError | None = None) -> HttpResponse:
    if access.is_organiser(request):
        return redirect("organise")
    team = access.team_of(request)
    own = Submission.objects.filter(enrolment__team=team).with_phases().reverse()
    page = Paginator(own, 20).get_page(request.GET.get("page"))
    shown = [disclose(submission) for submission in page]
    values = {
        "team": team,
        "entrances": [_entrance(each) for each in team.enrolments.order_by("competition")],
        "page": page,
        "submissions": shown,
        "changing": any(each.changing for each in shown),
        "join": forms.TracksForm(team=team),
        "problems": refused.problems if refused else (),
    }
    return render(request, "team.html", values, status=status_of(refused) if refused else 200)


@login_required
@require_POST
def join(request: HttpRequest) -> HttpResponse:
    team = access.team_of(request)
    registration.join(team, forms.cleaned(forms.TracksForm(request.POST, team=team))["tracks"])
    return redirect("team")


@login_required
@require_POST
def submit(request: HttpRequest, competition: str) -> HttpResponse:
    team, found = access.team_of(request), get_object_or_404(Competition, slug=competition)
    try:
        spend(Limit.UPLOADS, team.pk)
        given = forms.cleaned(forms.UploadForm(request.POST, request.FILES))
        upload = intake.Upload(received_at=request.META["podium.received_at"], **given)
        return redirect(intake.submit(team, found, upload))
    except InputError as error:
        return dashboard(request, error)


@login_required
def submission(request: HttpRequest, pk: uuid.UUID) -> HttpResponse:
    found = access.own_submission(request, pk)
    values = {
        "submission": found,
        "phase": found.phase,
        "shown": disclose(found, to_organiser=access.is_organiser(request)),
        "track": found.phase.competition.track_titles[found.track],
        "files": list(_files(request, found)),
        "adjudicated": kind_of(found.phase).adjudicated,
    }
    return render(request, "submission.html", values)


@login_required
def report(request: HttpRequest, pk: uuid.UUID) -> HttpResponse:
    found = access.own_submission(request, pk)
    if not disclose(found, to_organiser=access.is_organiser(request)).has_report:
        raise Refusal("the report comes with the score, once the questions are public", status=403)
    spend(Limit.REPORTS, request.user.pk)
    phase = found.phase
    with storage.scratch() as folder:
        kind_of(phase).report(found, phase.edition, in_force(phase), folder / "report.html")
        page = (folder / "report.html").read_bytes()
    return HttpResponse(page, headers={"Content-Security-Policy": _REPORT_POLICY})


@login_required
def file(request: HttpRequest, pk: uuid.UUID, role: str) -> StreamingHttpResponse:
    found = access.own_submission(request, pk)
    if role not in _files(request, found):
        raise Refusal("this submission has no such file to show", status=404)
    name = getattr(found, role)
    return downloads.stored(name, role + "".join(PurePosixPath(name).suffixes))


@login_required
@require_POST
def protest(request: HttpRequest, competition: str, phase: str) -> HttpResponse:
    team, given = access.team_of(request), forms.cleaned(forms.ProtestForm(request.POST))
    spend(Limit.CHANGES, team.account_id)
    adjudicating.protest(
        access.phase_named(competition, phase), given["case"], team, given["reason"]
    )
    messages.info(request, "Your protest is at the desk. The decision will be in the public log.")
    return redirect(f"{reverse('verdicts', args=[competition, phase])}?{request.GET.urlencode()}")


def _files(request: HttpRequest, submission: Submission) -> Iterator[str]:
    yield from (role for role in ("entry", "logs") if getattr(submission, role))
    if submission.record and (submission.phase.results_public or access.is_organiser(request)):
        yield "record"


def _entrance(enrolment: Enrolment) -> Entrance:
    competition, now = enrolment.competition, timezone.now()
    try:
        intake.admitted(enrolment.team, competition)
        phase = intake.phase_at(competition, now)
    except Refusal as refusal:
        return Entrance(competition, closed=str(refusal))
    slots = tuple(
        Slot(track, intake.quota(enrolment, phase, track["slug"], now), uuid.uuid4().hex)
        for track in competition.tracks
        if track["slug"] in enrolment.tracks
    )
    return Entrance(competition, phase, slots)
