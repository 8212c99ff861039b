"""A team's page, its uploads, and each submission's page."""

import uuid
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone

from podium.files import InputError
from podium.server.accounts.access import admitted, team_of
from podium.server.accounts.forms import TracksForm
from podium.server.accounts.models import Enrolment
from podium.server.competitions.access import phase_view
from podium.server.competitions.kinds import kind_of
from podium.server.competitions.models import Competition, Phase
from podium.server.competitions.protocols import Reports
from podium.server.competitions.rule_tables import Recipe, ScoresLocally
from podium.server.services import disk, storage
from podium.server.submissions import quotas, uploads
from podium.server.submissions.access import own_submission, stored_handout
from podium.server.submissions.disclosure import disclose
from podium.server.submissions.forms import UploadForm
from podium.server.submissions.models import Status, Submission
from podium.server.web import downloads
from podium.server.web.access import is_organiser
from podium.server.web.forms import cleaned
from podium.server.web.rate_limits import RateLimit
from podium.server.web.refusals import Refusal, status_of
from podium.server.web.views import page_of

# The report is made of what entries wrote. It is escaped, and is also given no rights on this site.
_REPORT_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"


_REPORTS = RateLimit("reports", 30, 1)
_SCORING_FILES = RateLimit("downloads", 60, 1)


class UploadSlot(NamedTuple):
    """A track's upload form."""

    id: str
    track: dict[str, Any]
    quota: quotas.Quota
    request_key: str


class CompetitionPanel(NamedTuple):
    """A competition on the team's page: the open phase and its forms, or why there is none."""

    competition: Competition
    phase: Phase | None = None
    slots: tuple[UploadSlot, ...] = ()
    closed: str = ""


@login_required
def dashboard(request: HttpRequest, refused: InputError | None = None) -> HttpResponse:
    if is_organiser(request):
        return redirect("organise")
    team = team_of(request)
    own = Submission.objects.filter(enrolment__team=team).with_phases().reverse()
    page = page_of(request, own, 20)
    shown = [disclose(submission) for submission in page]
    values = {
        "team": team,
        "panels": [_panel(each) for each in team.enrolments.order_by("competition")],
        "page": page,
        "submissions": shown,
        "changing": any(each.changing for each in shown),
        "join": TracksForm(team=team),
        "problems": refused.problems if refused else (),
    }
    return render(
        request, "submissions/team.html", values, status=status_of(refused) if refused else 200
    )


@login_required
def submit(request: HttpRequest, competition: str) -> HttpResponse:
    if request.method != "POST":  # A refused upload shows the team's page at this address.
        return dashboard(request)
    team, found = team_of(request), get_object_or_404(Competition, slug=competition)
    try:
        uploads.UPLOADS.count(team.pk)
        given = cleaned(UploadForm(request.POST, request.FILES))
        upload = uploads.Upload(received_at=request.META["podium.received_at"], **given)
        return redirect(uploads.submit(team, found, upload))
    except InputError as error:
        if disk.ran_out(error):
            raise
        return dashboard(request, error)


@login_required
def submission(request: HttpRequest, pk: uuid.UUID) -> HttpResponse:
    found = own_submission(request, pk)
    kind, now = kind_of(found.phase), timezone.now()
    can_submit = found.phase.is_open(now) and not is_organiser(request)
    quota = quotas.quota(found.enrolment, found.phase, found.track, now) if can_submit else None
    values = {
        "submission": found,
        "phase": found.phase,
        "shown": disclose(found, to_organiser=is_organiser(request)),
        "track": found.phase.competition.track_titles[found.track],
        "files": list(_files(request, found)),
        "left": quota and quota.left,
        "recipe": _recipe(request, found),
        "reports": isinstance(kind, Reports),
        "one_board": len(kind.boards(found.phase.edition)) == 1,
    }
    return render(request, "submissions/submission.html", values)


@login_required
def report(request: HttpRequest, pk: uuid.UUID) -> HttpResponse:
    found = own_submission(request, pk)
    if not isinstance(kind := kind_of(found.phase), Reports):
        raise Refusal("this competition has no reports", status=404)
    if not disclose(found, to_organiser=is_organiser(request)).has_report:
        raise Refusal("the report opens with the phase's questions and its live board", status=403)
    _REPORTS.count(request.user.pk)
    with storage.scratch() as folder:
        kind.write_report(found.phase, found, folder / "report.html")
        page = (folder / "report.html").read_bytes()
    return HttpResponse(page, headers={"Content-Security-Policy": _REPORT_POLICY})


@login_required
def file(request: HttpRequest, pk: uuid.UUID, role: str) -> StreamingHttpResponse:
    found = own_submission(request, pk)
    if role not in _files(request, found):
        raise Refusal("this submission has no such file to show", status=404)
    name = getattr(found, role)
    return downloads.stored(name, role + "".join(PurePosixPath(name).suffixes))


@login_required
def scoring_file(request: HttpRequest, pk: uuid.UUID, name: str) -> StreamingHttpResponse:
    if (recipe := _recipe(request, own_submission(request, pk))) is None:
        raise Refusal("these files come with the score, once verdicts are public", status=403)
    if name not in recipe.files:
        raise Refusal("this submission has no such file to show", status=404)
    _SCORING_FILES.count(request.user.pk)
    return downloads.written(recipe.files[name], name)


@phase_view
def handout(request: HttpRequest, phase: Phase, name: str) -> StreamingHttpResponse:
    return downloads.stored(stored_handout(request, phase, name), name)


def _recipe(request: HttpRequest, submission: Submission) -> Recipe | None:
    phase, organiser = submission.phase, is_organiser(request)
    # During a rescore, the files would give another score than the one that is shown.
    is_scored = submission.status == Status.SCORED and not phase.rescoring
    if not (is_scored and (phase.verdicts_public or organiser)):
        return None
    kind = kind_of(phase)
    return (
        kind.recipe_for_submission(phase, submission) if isinstance(kind, ScoresLocally) else None
    )


def _files(request: HttpRequest, submission: Submission) -> Iterator[str]:
    yield from (role for role in ("entry", "logs") if getattr(submission, role))
    if submission.record and (submission.phase.verdicts_public or is_organiser(request)):
        yield "record"


def _panel(enrolment: Enrolment) -> CompetitionPanel:
    competition, now = enrolment.competition, timezone.now()
    try:
        admitted(enrolment.team, competition)
        phase = quotas.phase_at(competition, now)
    except Refusal as refusal:
        return CompetitionPanel(competition, closed=str(refusal))
    slots = tuple(
        UploadSlot(
            f"quota_{competition.slug}_{track['slug']}",
            track,
            quotas.quota(enrolment, phase, track["slug"], now),
            uuid.uuid4().hex,
        )
        for track in competition.tracks
        if track["slug"] in enrolment.tracks
    )
    return CompetitionPanel(competition, phase, slots)
