"""The API for cases, adjudications and protests."""

from datetime import datetime
from typing import Annotated, Any, Literal

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema, Status

from podium.server.accounts.access import team_of
from podium.server.competitions.access import API_PHASE, phase_named
from podium.server.quizbowl.adjudication import desk, protests
from podium.server.quizbowl.adjudication.access import with_public_verdicts
from podium.server.quizbowl.adjudication.case_totals import case_totals
from podium.server.quizbowl.adjudication.cases import summaries
from podium.server.quizbowl.adjudication.models import Decision
from podium.server.quizbowl.adjudication.queue import OpenCases, put_in_order
from podium.server.web.access import is_organiser, require_organiser
from podium.server.web.api import ANYONE, Page, gives
from podium.server.web.rate_limits import CHANGES

router = Router()

Reason = Annotated[str, Field(max_length=desk.LONGEST_REASON)]
CaseKey = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


class CaseOut(Schema):
    case: str
    qid: str
    part: int
    guess: str
    verdict: str
    reason: str
    points: float
    systems: int


class DecisionIn(Schema):
    case: CaseKey
    verdict: Literal["accept", "reject", "reversed"]
    reason: Reason = ""
    last_position: int | None = Field(None, ge=1, le=desk.LAST_POSITION)


class DecisionOut(Schema):
    id: int
    decided_at: datetime
    case: str
    qid: str
    part: int
    answer_line: str
    guess: str
    last_position: int | None
    verdict: str
    reason: str
    suspends: int | None = Field(
        description="The id of the decision that this line holds back until it is made again."
    )

    @staticmethod
    def resolve_suspends(line: Decision) -> int | None:
        return line.suspends_id


class ProtestIn(Schema):
    case: CaseKey
    reason: Reason = Field(min_length=1)


@router.get(API_PHASE + "/cases", response=gives(list[CaseOut]), auth=ANYONE)
def cases(
    request: HttpRequest, competition: str, phase: str, page: Query[Page], open: bool = False
) -> Any:
    """The guesses that points hang on, most points first. `open` gives the desk's, in its order."""
    found = with_public_verdicts(request, phase_named(competition, phase))
    if open:
        put_in_order(found, hurried=not is_organiser(request))
    keys = OpenCases(found) if open else case_totals(found).values_list("case", flat=True)
    return [
        CaseOut(
            case=each.key,
            qid=each.guess.qid,
            part=each.guess.part,
            guess=each.guess.guess,
            verdict=each.ruling.verdict if each.ruling else "",
            reason=each.ruling.reason if each.ruling else "",
            points=each.points,
            systems=each.systems,
        )
        for each in summaries(found, list(keys[page.rows]))
    ]


@router.get(API_PHASE + "/adjudications", response=gives(list[DecisionOut]), auth=ANYONE)
def adjudications(request: HttpRequest, competition: str, phase: str) -> Any:
    """The whole log, oldest first."""
    found = with_public_verdicts(request, phase_named(competition, phase))
    return Decision.objects.filter(phase=found)


@router.post(API_PHASE + "/adjudications", response=gives(DecisionOut, 201))
def adjudicate(request: HttpRequest, competition: str, phase: str, body: DecisionIn) -> Any:
    """Decide a case, or reverse the decision on it. For organisers."""
    require_organiser(request)
    found = phase_named(competition, phase)
    return Status(201, desk.decide(found, by=request.user.pk, **body.dict()))


@router.post(API_PHASE + "/protests", response=gives(ProtestIn, 201))
def protest(request: HttpRequest, competition: str, phase: str, body: ProtestIn) -> Any:
    team = team_of(request)
    CHANGES.count(team.account_id)
    found = phase_named(competition, phase)
    return Status(201, protests.protest(found, body.case, team, body.reason))
