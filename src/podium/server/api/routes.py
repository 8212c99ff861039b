"""The API's routes. Each is a thin call on what the pages also use."""

from dataclasses import asdict
from typing import Annotated, Any, cast
from uuid import UUID

from django.core.files.uploadedfile import TemporaryUploadedFile
from django.http import HttpRequest, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from ninja import Field, File, Form, Header, Query, Schema, Status, UploadedFile
from ninja.responses import codes_4xx

from podium.server import access, adjudicating, downloads, intake
from podium.server.api import schemas
from podium.server.api.setup import ANYONE, api
from podium.server.boards import Leaderboard
from podium.server.disclosure import disclose
from podium.server.models import Competition, Decision, Submission
from podium.server.rate_limits import Limit, spend

__all__ = ["api"]

_COMPETITION = "/competitions/{slug:competition}"
_PHASE = _COMPETITION + "/phases/{slug:phase}"


class Page(Schema):
    offset: int = Field(0, ge=0, le=10**9)
    limit: int = Field(1_000, ge=1, le=10_000)

    @property
    def rows(self) -> slice:
        return slice(self.offset, self.offset + self.limit)


def _gives(schema: Any, status: int = 200) -> dict[Any, Any]:
    return {status: schema, codes_4xx | {413, 422}: schemas.Errors}


@api.get("/competitions", response=list[schemas.CompetitionOut], auth=ANYONE)
def competitions(request: HttpRequest) -> Any:
    return Competition.objects.prefetch_related("phases")


@api.get(_COMPETITION + "/quota", response=_gives(list[schemas.QuotaOut]))
def quota(request: HttpRequest, competition: str) -> Any:
    """What the team has left in the open phase, on each of its tracks."""
    found = get_object_or_404(Competition, slug=competition)
    enrolment, now = intake.admitted(access.team_of(request), found), timezone.now()
    phase = intake.phase_at(found, now)
    return [
        {"phase": phase.slug, "track": track, **asdict(intake.quota(enrolment, phase, track, now))}
        for track in enrolment.tracks
    ]


@api.post(_COMPETITION + "/submissions", response=_gives(schemas.SubmissionOut, 201))
def submit(
    request: HttpRequest,
    competition: str,
    form: Form[schemas.SubmissionIn],
    entry: File[UploadedFile],
    logs: File[UploadedFile | None] = None,
    key: Annotated[str | None, Header(alias="Idempotency-Key", max_length=100)] = None,
) -> Any:
    """Submit to the open phase. A request with a key that was seen gets the first submission."""
    team = access.team_of(request)
    spend(Limit.UPLOADS, team.pk)
    upload = intake.Upload(
        track=form.track,
        entry=cast(TemporaryUploadedFile, entry),
        received_at=request.META["podium.received_at"],
        logs=cast(TemporaryUploadedFile | None, logs),
        name=form.name,
        request_key=key or None,
    )
    submission = intake.submit(team, get_object_or_404(Competition, slug=competition), upload)
    return Status(201, disclose(submission).to_json())


@api.get("/submissions", response=_gives(list[schemas.SubmissionOut]))
def submissions(request: HttpRequest, page: Query[Page]) -> Any:
    """The team's own, oldest first."""
    own = Submission.objects.filter(enrolment__team=access.team_of(request))
    return [disclose(each).to_json() for each in own.with_phases()[page.rows]]


@api.get("/submissions/{uuid:id}", response=_gives(schemas.SubmissionOut))
def submission(request: HttpRequest, id: UUID) -> Any:
    found = access.own_submission(request, id)
    return disclose(found, to_organiser=access.is_organiser(request)).to_json()


@api.get(_PHASE + "/files/{name}", response=_gives(None), auth=ANYONE)
def handout(request: HttpRequest, competition: str, phase: str, name: str) -> StreamingHttpResponse:
    """A phase's questions without their answers: `questions.jsonl` or `audio.zip`."""
    found = access.phase_named(competition, phase)
    return downloads.stored(access.handout(request, found, name), name)


@api.get(_PHASE + "/leaderboards", response=_gives(schemas.LeaderboardOut), auth=ANYONE)
def leaderboard(
    request: HttpRequest,
    competition: str,
    phase: str,
    page: Query[Page],
    track: str = "",
    board: str = "",
    division: str = "",
    live: bool = False,
) -> Any:
    """One board. `live`, for organisers, looks past any hiding or freeze."""
    found = access.phase_named(competition, phase)
    live = live and bool(access.organiser_of(request))
    chosen = Leaderboard.choose(found, track, board, division, live=live)
    rows = [
        {
            "rank": row.rank,
            "team": row.team.name,
            "affiliation": row.team.affiliation,
            "division": row.team.division,
            "entry": row.submission.name,
            "received_at": row.submission.received_at,
            "close_to_next": row.close_to_next,
            **row.figures.to_json(),
        }
        for row in chosen.rows(page.offset, page.limit)
    ]
    return {
        "track": chosen.track,
        "board": chosen.board.slug,
        "boards": [each.slug for each in chosen.choices],
        "hidden": not chosen.visible,
        "frozen_at": found.frozen_at,
        "final": found.finalised_at is not None,
        "teams": chosen.count(),
        "rows": rows,
        "awards": chosen.awards,
    }


@api.get(_PHASE + "/cases", response=_gives(list[schemas.CaseOut]), auth=ANYONE)
def cases(
    request: HttpRequest, competition: str, phase: str, page: Query[Page], open: bool = False
) -> Any:
    """The guesses that points hang on, most points first. `open` keeps those awaiting the desk."""
    found = access.with_public_verdicts(request, access.phase_named(competition, phase))
    totals = list(adjudicating.cases(found, only_open=open)[page.rows])
    shared = ("case", "qid", "part", "guess", "verdict", "reason")
    return [
        {"points": file.points, "systems": file.systems}
        | {name: getattr(file.stake, name) for name in shared}
        for file in adjudicating.case_files(found, totals)
    ]


@api.get(_PHASE + "/adjudications", response=_gives(list[schemas.DecisionOut]), auth=ANYONE)
def adjudications(request: HttpRequest, competition: str, phase: str) -> Any:
    """The whole log, oldest first."""
    found = access.with_public_log(request, access.phase_named(competition, phase))
    return Decision.objects.filter(phase=found)


@api.post(_PHASE + "/adjudications", response=_gives(schemas.DecisionOut, 201))
def adjudicate(request: HttpRequest, competition: str, phase: str, body: schemas.DecisionIn) -> Any:
    """Decide a case, or reverse the decision on it. For organisers."""
    by = access.organiser_of(request)
    found = access.phase_named(competition, phase)
    return Status(201, adjudicating.decide(found, by=by, **body.dict()))


@api.post(_PHASE + "/protests", response=_gives(schemas.ProtestIn, 201))
def protest(request: HttpRequest, competition: str, phase: str, body: schemas.ProtestIn) -> Any:
    team = access.team_of(request)
    spend(Limit.CHANGES, team.account_id)
    found = access.phase_named(competition, phase)
    return Status(201, adjudicating.protest(found, body.case, team, body.reason))
