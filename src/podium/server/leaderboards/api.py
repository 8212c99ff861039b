"""The API for leaderboards."""

from datetime import datetime
from typing import Any

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema

from podium.server.competitions.access import API_PHASE, phase_named
from podium.server.leaderboards import awards
from podium.server.leaderboards.boards import Leaderboard
from podium.server.services.snapshots import snapshot
from podium.server.submissions.api import FiguresOut
from podium.server.web.access import require_organiser
from podium.server.web.api import ANYONE, Page, gives

router = Router()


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
    estimate: bool = Field(description="The scores are only estimates, and give no awards.")
    teams: int
    rows: list[RowOut]
    awards: list[AwardOut]


@router.get(API_PHASE + "/leaderboards", response=gives(LeaderboardOut), auth=ANYONE)
@snapshot()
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
    found = phase_named(competition, phase)
    if live:
        require_organiser(request)
    chosen = Leaderboard.choose(found, track, board, division, live=live)
    rows = [
        {
            "rank": row.rank,
            "team": row.team.name,
            "affiliation": row.team.affiliation,
            "division": row.submission.division,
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
        "estimate": chosen.board.estimate,
        "teams": chosen.count(),
        "rows": rows,
        "awards": awards.won_on(chosen),
    }
