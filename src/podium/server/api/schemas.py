"""What the API takes and gives."""

from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from ninja import Field, Schema

Line = Annotated[str, Field(max_length=80, pattern=r"^[^\x00]*$")]
Reason = Annotated[str, Field(max_length=2_000)]
CaseKey = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


class Errors(Schema):
    errors: list[str]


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


class RowOut(FiguresOut):
    rank: int
    team: str
    affiliation: str
    division: str
    entry: str
    received_at: datetime
    close_to_next: bool | None


class AwardOut(Schema):
    track: str
    title: str
    teams: list[str]


class LeaderboardOut(Schema):
    track: str
    board: str
    boards: list[str]
    hidden: bool
    frozen_at: datetime | None
    final: bool
    teams: int
    rows: list[RowOut]
    awards: list[AwardOut]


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
    last_position: int | None = Field(None, ge=1, le=1_000_000)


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


class ProtestIn(Schema):
    case: CaseKey
    reason: Reason = Field(min_length=1)
