"""The API for quotas, uploads and submissions."""

from dataclasses import asdict
from datetime import datetime
from typing import Annotated, Any, Literal, cast
from uuid import UUID

from django.core.files.uploadedfile import TemporaryUploadedFile
from django.http import HttpRequest, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from ninja import Field, File, Form, Header, Query, Router, Schema, Status, UploadedFile

from podium.server.accounts.access import admitted, team_of
from podium.server.competitions.access import API_COMPETITION, API_PHASE, phase_named
from podium.server.competitions.models import Competition
from podium.server.submissions import quotas, uploads
from podium.server.submissions.access import own_submission, stored_handout
from podium.server.submissions.disclosure import disclose
from podium.server.submissions.models import Submission
from podium.server.web import downloads
from podium.server.web.access import is_organiser
from podium.server.web.api import ANYONE, Page, gives

router = Router()


Line = Annotated[str, Field(max_length=80, pattern=r"^[^\x00]*$")]


class FiguresOut(Schema):
    score: float
    interval: tuple[float, float] | None = Field(description="Null while the questions are secret.")
    columns: dict[str, int | float | None]


class SubmissionIn(Schema):
    track: Line = Field("", description="It may be left out by a team that has joined only one.")
    name: Line = ""


class SubmissionOut(Schema):
    id: UUID
    competition: str
    phase: str
    track: str
    name: str
    received_at: datetime
    sha256: str
    uses_quota: bool
    warnings: list[str]
    disqualification: str
    status: Literal["trial", "queued", "running", "accepted", "scored", "rejected", "failed"]
    message: str
    error: str
    queue_place: int | None
    progress: float | None
    scores: dict[str, FiguresOut] = Field(description="By board. Empty while scores are hidden.")
    has_report: bool


class QuotaOut(Schema):
    phase: str
    track: str
    left: int | None
    resets_at: datetime | None


@router.get(API_COMPETITION + "/quota", response=gives(list[QuotaOut]))
def quota(request: HttpRequest, competition: str) -> Any:
    """What the team has left in the open phase, on each of its tracks."""
    found = get_object_or_404(Competition, slug=competition)
    enrolment, now = admitted(team_of(request), found), timezone.now()
    phase = quotas.phase_at(found, now)
    return [
        {"phase": phase.slug, "track": track, **asdict(quotas.quota(enrolment, phase, track, now))}
        for track in enrolment.tracks
    ]


@router.post(API_COMPETITION + "/submissions", response=gives(SubmissionOut, 201))
def submit(
    request: HttpRequest,
    competition: str,
    form: Form[SubmissionIn],
    entry: File[UploadedFile],
    logs: File[UploadedFile | None] = None,
    key: Annotated[str | None, Header(alias="Idempotency-Key", max_length=100)] = None,
) -> Any:
    """Submit to the open phase. A request with a key that was seen gets the first submission."""
    team = team_of(request)
    uploads.UPLOADS.count(team.pk)
    upload = uploads.Upload(
        track=form.track,
        entry=cast(TemporaryUploadedFile, entry),
        received_at=request.META["podium.received_at"],
        logs=cast(TemporaryUploadedFile | None, logs),
        name=form.name,
        request_key=key or None,
    )
    submission = uploads.submit(team, get_object_or_404(Competition, slug=competition), upload)
    return Status(201, disclose(submission).to_json())


@router.get("/submissions", response=gives(list[SubmissionOut]))
def submissions(request: HttpRequest, page: Query[Page]) -> Any:
    """The team's own, oldest first."""
    own = Submission.objects.filter(enrolment__team=team_of(request))
    return [disclose(each).to_json() for each in own.with_phases()[page.rows]]


@router.get("/submissions/{uuid:id}", response=gives(SubmissionOut))
def submission(request: HttpRequest, id: UUID) -> Any:
    found = own_submission(request, id)
    return disclose(found, to_organiser=is_organiser(request)).to_json()


@router.get(API_PHASE + "/files/{name}", response=gives(None), auth=ANYONE)
def handout(request: HttpRequest, competition: str, phase: str, name: str) -> StreamingHttpResponse:
    """A phase's questions without their answers, in a file that the competition's page names."""
    found = phase_named(competition, phase)
    return downloads.stored(stored_handout(request, found, name), name)
