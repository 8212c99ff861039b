"""The awards that a phase's leaderboards decide."""

from collections.abc import Iterator
from dataclasses import dataclass

from podium.server.accounts.models import Division
from podium.server.competitions.kinds import kind_of
from podium.server.competitions.models import Phase
from podium.server.leaderboards.boards import Leaderboard
from podium.server.submissions.disclosure import Figures
from podium.server.submissions.models import Submission

_DIVISION_AWARDS = {
    Division.ACADEMIC: "Best system from an academic team",
    Division.UNDERGRADUATE: "Best system from undergraduates",
    Division.SECONDARY: "Best system from secondary education",
}


@dataclass(frozen=True)
class Winner:
    team: str
    submission: Submission | None = None
    figures: Figures | None = None


@dataclass(frozen=True)
class Award:
    """Equals share it, and nobody may have entered."""

    track: str
    title: str
    winners: list[Winner]

    @property
    def teams(self) -> list[str]:
        return [each.team for each in self.winners]


def leading(phase: Phase, *, live: bool) -> Iterator[Award]:
    """Who would win now. `live` looks past a freeze, and gives intervals before a release."""
    tracks, boards = phase.competition.track_titles, kind_of(phase).boards(phase.edition)
    contests = [(f"Winner, {board.title}", board, "") for board in boards]
    contests += [
        (title, board, division)
        for board in boards
        if board.division_awards
        for division, title in _DIVISION_AWARDS.items()
    ]
    for track, track_title in tracks.items():
        for title, board, division in contests:
            contest = Leaderboard(phase, track, board, division, live)
            winners = [
                Winner(
                    score.submission.enrolment.team.name,
                    score.submission,
                    score.figures((), detailed=contest.detailed),
                )
                for score in contest.leaders()
            ]
            yield Award(track, f"{track_title}: {title}" if len(tracks) > 1 else title, winners)


def shown(phase: Phase, *, live: bool) -> Iterator[Award]:
    """Once a phase is final its awards stand as given, even if a team's details then change."""
    given = {each["title"]: each["teams"] for each in phase.awards}
    for award in leading(phase, live=live):
        teams = given.get(award.title, []) if phase.finalised_at else award.teams
        winners = award.winners if teams == award.teams else list(map(Winner, teams))
        yield Award(award.track, award.title, winners)
