"""The awards that a phase's leaderboards decide."""

from collections.abc import Iterator
from dataclasses import dataclass

from podium.server.boards import Figures
from podium.server.kinds import kind_of
from podium.server.models import Division, Phase, Submission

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
    standing = phase.scores.filter(best=True) if live else phase.scores.filter(shown=True)
    detailed = live or phase.questions_public
    for track, track_title in tracks.items():
        ranked = standing.filter(track=track).order_by("-merit", "received_at")
        contests = [(f"Winner, {board.title}", ranked.filter(board=board.slug)) for board in boards]
        contests += [
            (title, ranked.filter(board=board.slug, submission__enrolment__team__division=division))
            for board in boards
            if board.division_awards
            for division, title in _DIVISION_AWARDS.items()
        ]
        for title, entries in contests:
            equals = entries.filter(merit=entries.values("merit")[:1])
            winners = [
                Winner(
                    score.submission.enrolment.team.name,
                    score.submission,
                    Figures.of(score, (), detailed=detailed),
                )
                for score in equals.select_related("submission__enrolment__team")
            ]
            yield Award(track, f"{track_title}: {title}" if len(tracks) > 1 else title, winners)


def shown(phase: Phase, *, live: bool) -> Iterator[Award]:
    """Once a phase is final its awards stand as given, even if a team's details then change."""
    given = {each["title"]: each["teams"] for each in phase.awards}
    for award in leading(phase, live=live):
        teams = given.get(award.title, []) if phase.finalised_at else award.teams
        winners = award.winners if teams == award.teams else list(map(Winner, teams))
        yield Award(award.track, award.title, winners)
