"""The API's list of competitions."""

from datetime import datetime
from typing import Any, Literal

from django.db.models import Prefetch
from django.http import HttpRequest
from ninja import Field, Router, Schema

from podium.server.competitions.models import Competition, Edition, Phase
from podium.server.competitions.rule_tables import scoring_of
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
    scoring: dict[str, Any] = Field(description="A final phase keeps the settings that it had.")

    @staticmethod
    def resolve_scoring(phase: Phase) -> dict[str, Any]:
        return scoring_of(phase)


class PrizeOut(Schema):
    award: str
    prize: str


class CompetitionOut(Schema):
    slug: str
    title: str
    kind: str
    tracks: list[TrackOut]
    phases: list[PhaseOut]
    prizes: list[PrizeOut]
    scoring: dict[str, Any] = Field(description="Every setting, under its name in the file.")

    @staticmethod
    def resolve_scoring(competition: Competition) -> dict[str, Any]:
        phases = list(competition.phases.all())
        return scoring_of(next((each for each in phases if not each.finalised_at), phases[-1]))


@router.get("/competitions", response=list[CompetitionOut], auth=ANYONE)
def competitions(request: HttpRequest) -> Any:
    editions = Edition.objects.only("settings")
    return Competition.objects.prefetch_related(Prefetch("phases__edition", editions))
