"""Reading a leaderboard: a page costs the same few queries however many teams there are."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import zip_longest
from uuid import UUID

from podium import ranking
from podium.files import quote
from podium.server.accounts.models import Division, Team
from podium.server.competitions.kinds import Board, Column, kind_of
from podium.server.competitions.models import Edition, Phase
from podium.server.leaderboards.models import FrozenScore, Score, ScoreRow, ScoreRows
from podium.server.submissions.disclosure import Figures
from podium.server.submissions.models import Submission, in_divisions
from podium.server.web.refusals import Refusal


@dataclass(frozen=True)
class Row:
    rank: int
    team: Team
    submission: Submission
    figures: Figures
    close_to_next: bool | None


@dataclass(frozen=True)
class Leaderboard:
    """`live` is the organiser's view, which no hiding or freezing touches."""

    phase: Phase
    track: str
    board: Board
    division: str
    live: bool

    @classmethod
    def choose(
        cls, phase: Phase, track: str = "", board: str = "", division: str = "", *, live: bool
    ) -> "Leaderboard":
        """An empty choice means the first track, the first board and every division."""
        boards = {each.slug: each for each in kind_of(phase).boards(phase.edition_shown(live=live))}
        tracks = phase.competition.track_titles
        choices = (
            ("track", track, tracks),
            ("board", board, boards),
            ("division", division, Division.values),
        )
        for what, chosen, known in choices:
            if chosen and chosen not in known:
                choice = ", ".join(known)
                raise Refusal(
                    f"there is no {what} {quote(chosen)}; choose from {choice}", status=404
                )
        track, board = track or next(iter(tracks)), board or next(iter(boards))
        return cls(phase, track, boards[board], division, live)

    @property
    def edition(self) -> Edition:
        return self.phase.edition_shown(live=self.live)

    @property
    def choices(self) -> Sequence[Board]:
        return kind_of(self.phase).boards(self.edition)

    @property
    def visible(self) -> bool:
        return self.live or self.phase.scores_public

    @property
    def current(self) -> bool:
        """Whether it shows the scores as they are now."""
        return self.live or (self.visible and not self.phase.frozen_at)

    @property
    def detailed(self) -> bool:
        return self.live or self.phase.questions_public

    @cached_property
    def columns(self) -> list[Column]:
        return [column for column in self.board.columns if self.detailed or not column.secret]

    def count(self) -> int:
        return len(self.ranks)

    @cached_property
    def ranks(self) -> dict[UUID, int]:
        """Each team's best submission, in order, and its rank within the division."""
        scores = self._scores()
        if self.division:
            divisions = [self.division]
            if self.division == Division.ACADEMIC:
                divisions.append(Division.UNDERGRADUATE)
            scores = scores.filter(in_divisions(divisions, "submission__"))
        keys = dict(scores.best_of_each_team().values_list("submission", "sort_key"))
        return dict(zip(keys, ranking.ranks(list(keys.values())), strict=True))

    def rows(self, start: int = 0, size: int | None = None) -> list[Row]:
        """Of equals, the earlier is listed first."""
        # One more than the page, to test its last row against the next.
        end = None if size is None else start + size + 1
        scores = self.scores_of(list(self.ranks)[start:end])
        close = ranking.close_to_next([s.bootstrap for s in scores]) if self.detailed else ()
        return [
            Row(
                self.ranks[score.submission_id],
                score.submission.enrolment.team,
                score.submission,
                score.figures(self.columns, detailed=self.detailed),
                close_to_next,
            )
            for score, close_to_next in zip_longest(scores, close)
        ][:size]

    def scores_of(self, submissions: Sequence[UUID]) -> list[ScoreRow]:
        """In the order given, less any that a rescore has just taken away."""
        rows = self._scores().filter(submission__in=submissions)
        found = {
            row.submission_id: row for row in rows.select_related("submission__enrolment__team")
        }
        return [found[each] for each in submissions if each in found]

    def history(self, teams: Sequence[Team]) -> list[tuple[int, datetime, float]]:
        """The teams' scores in the order in which they were submitted."""
        scores = self._scores().standing().filter(enrolment__team__in=teams)
        fields = ("enrolment__team", "received_at", "value")
        return list(scores.order_by("received_at").values_list(*fields))

    def _scores(self) -> ScoreRows:
        """All that a board shows comes from here."""
        table = Score if self.current else FrozenScore
        rows = table.objects.filter(phase=self.phase, track=self.track, board=self.board.slug)
        return rows if self.visible else rows.none()


def ranks_of(phase: Phase, submission: UUID) -> dict[str, int]:
    """A submission's present rank on each board on which it is its team's best."""
    track = phase.submissions.get(pk=submission).track
    return {
        board.slug: rank
        for board in kind_of(phase).boards(phase.edition)
        if (rank := Leaderboard(phase, track, board, "", live=True).ranks.get(submission))
    }


def on_the_boards(phase: Phase) -> set[UUID]:
    """The submissions that the public sees on some board."""
    return {
        submission
        for board in kind_of(phase).boards(phase.edition_shown(live=False))
        for track in phase.competition.track_titles
        for submission in Leaderboard(phase, track, board, "", live=False).ranks
    }
