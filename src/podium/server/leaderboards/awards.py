"""The awards that a phase's leaderboards decide."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple
from uuid import UUID

from podium.server.accounts.models import Division
from podium.server.competitions.kinds import Board, kind_of
from podium.server.competitions.models import Phase
from podium.server.leaderboards.boards import Leaderboard
from podium.server.leaderboards.models import ScoreRow
from podium.server.submissions.disclosure import Figures
from podium.server.submissions.models import Submission

_PLACES = {1: "Winner", 2: "Second place"}
_DIVISION_AWARDS = {
    Division.ACADEMIC: "Best system from an academic team",
    Division.UNDERGRADUATE: "Best system from undergraduates",
    Division.SECONDARY: "Best system from secondary education",
}


class Contest(NamedTuple):
    """An award on each track, for those with this rank on a board."""

    title: str
    board: Board
    rank: int = 1
    division: str = ""


class Winner(NamedTuple):
    submission: Submission
    figures: Figures

    @property
    def team(self) -> str:
        return self.submission.enrolment.team.name


@dataclass(frozen=True)
class Award:
    """Equals share it, and nobody may have entered."""

    track: str
    title: str
    board: str
    winners: list[Winner]
    lost_to_a_tie: bool = False
    """Those who share a higher place have taken this one too, as in ranks 1, 1, 3."""

    @property
    def teams(self) -> list[str]:
        return [each.team for each in self.winners]

    def to_stored(self) -> dict[str, Any]:
        """For `Phase.awards`. It names no team, since a team can change its name."""
        entries = [str(each.submission.pk) for each in self.winners]
        stored = {"track": self.track, "title": self.title, "board": self.board, "entries": entries}
        return stored | {"lost_to_a_tie": self.lost_to_a_tie}


def contests(phase: Phase, *, live: bool = True) -> list[Contest]:
    """A board that is scored by an estimate has none."""
    kind, edition = kind_of(phase), phase.edition_shown(live=live)
    found = [
        Contest(f"{place}, {board.title}", board, rank)
        for rank, place in _PLACES.items()
        for board in kind.boards(edition)
    ]
    if board := kind.division_board(edition):
        found += [Contest(title, board, 1, each) for each, title in _DIVISION_AWARDS.items()]
    return [each for each in found if not each.board.estimate]


def leading(phase: Phase, *, live: bool) -> Iterator[Award]:
    """Who would win now. `live` looks past a freeze, and gives intervals before a release."""
    tracks = phase.competition.track_titles
    for track, track_title in tracks.items():
        tables: dict[tuple[str, str], Leaderboard] = {}
        for title, board, rank, division in contests(phase, live=live):
            table = Leaderboard(phase, track, board, division, live)
            table = tables.setdefault((board.slug, division), table)
            placed = table.scores_of([each for each, own in table.ranks.items() if own == rank])
            yield Award(
                track,
                f"{track_title}: {title}" if len(tracks) > 1 else title,
                board.slug,
                _winners(placed, detailed=table.detailed),
                lost_to_a_tie=not placed and table.count() >= rank,
            )


def given(phase: Phase) -> Iterator[Award]:
    """A final phase's awards, whatever has since become of its tracks and teams."""
    entries = {entry for award in phase.awards for entry in award["entries"]}
    scores = phase.scores.filter(submission__in=entries)
    found = {
        (score.submission_id, score.board): score
        for score in scores.select_related("submission__enrolment__team")
    }
    for award in phase.awards:
        placed = [found[UUID(entry), award["board"]] for entry in award["entries"]]
        winners, tie = _winners(placed, detailed=True), award.get("lost_to_a_tie", False)
        yield Award(award["track"], award["title"], award["board"], winners, tie)


def shown(phase: Phase, *, live: bool) -> list[Award]:
    """For the awards page."""
    if not (live or phase.scores_public):
        return []
    if phase.finalised_at and (live or not phase.frozen_at):
        return list(given(phase))
    return list(leading(phase, live=live))


def won_on(board: Leaderboard) -> list[Award]:
    """The final awards that are listed above a board."""
    awards = given(board.phase) if board.current else ()
    return [each for each in awards if each.winners and each.track == board.track]


def _winners(scores: Sequence[ScoreRow], *, detailed: bool) -> list[Winner]:
    return [Winner(each.submission, each.figures((), detailed=detailed)) for each in scores]
