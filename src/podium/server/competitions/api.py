"""The API's list of competitions."""

from datetime import datetime
from typing import Any, Literal

from django.http import HttpRequest
from ninja import Field, Router, Schema

from podium.server.competitions.models import Competition
from podium.server.web.api import ANYONE

router = Router()


class TrackOut(Schema):
    slug: str
    title: str
    logs: bool


class PhaseOut(Schema):
    slug: str
    title: str
    state: Literal["upcoming", "open", "closed", "released", "final"]
    opens: datetime
    ends: datetime = Field(description="The first moment that is outside the phase.")
    per_day: int | None
    total: int | None
    question_count: int


class CompetitionOut(Schema):
    slug: str
    title: str
    kind: str
    tracks: list[TrackOut]
    phases: list[PhaseOut]


@router.get("/competitions", response=list[CompetitionOut], auth=ANYONE)
def competitions(request: HttpRequest) -> Any:
    return Competition.objects.prefetch_related("phases")
