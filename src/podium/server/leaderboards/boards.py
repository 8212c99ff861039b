"""Reading a leaderboard: a page costs the same few queries however many teams there are."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import zip_longest
from typing import Any

from django.db.models import QuerySet

from podium import ranking
from podium.files import quote
from podium.server.accounts.models import Division, Team
from podium.server.competitions.kinds import Board, Column, kind_of
from podium.server.competitions.models import Phase
from podium.server.leaderboards.models import Score
from podium.server.submissions.disclosure import Figures
from podium.server.submissions.models import Submission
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
        boards = {each.slug: each for each in kind_of(phase).boards(phase.edition)}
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
    def choices(self) -> Sequence[Board]:
        return kind_of(self.phase).boards(self.phase.edition)

    @property
    def awards(self) -> list[dict[str, Any]]:
        return [each for each in self.phase.awards if self.visible and each["track"] == self.track]

    @property
    def visible(self) -> bool:
        return self.live or self.phase.scores_public

    @property
    def detailed(self) -> bool:
        return self.live or self.phase.questions_public

    @cached_property
    def columns(self) -> list[Column]:
        return [column for column in self.board.columns if self.detailed or not column.secret]

    def count(self) -> int:
        return self._standing().count()

    def rows(self, start: int = 0, size: int | None = None) -> list[Row]:
        """Of equals, the earlier is listed first. Ranks are within the division."""
        ranked = self._standing()
        # One more than the page, to test its last row against the next.
        end = None if size is None else start + size + 1
        keys = list(ranked.values_list("pk", flat=True)[start:end])
        found = Score.objects.select_related("submission__enrolment__team").in_bulk(keys)
        if not (scores := [found[key] for key in keys if key in found]):
            return []
        better = ranked.filter(sort_key__gt=scores[0].sort_key).count()
        ranks = ranking.ranks([score.sort_key for score in scores], start=start, better=better)
        close = ranking.close_to_next([s.bootstrap for s in scores]) if self.detailed else ()
        return [
            Row(
                rank,
                score.submission.enrolment.team,
                score.submission,
                score.figures(self.columns, detailed=self.detailed),
                close_to_next,
            )
            for score, rank, close_to_next in zip_longest(scores, ranks, close)
        ][:size]

    def leaders(self) -> list[Score]:
        ranked = self._standing()
        first = ranked.filter(sort_key=ranked.values("sort_key")[:1])
        return list(first.select_related("submission__enrolment__team"))

    def history(self, teams: Sequence[Team]) -> list[tuple[int, datetime, float]]:
        """The teams' scores in the order in which they were submitted."""
        scores = Score.objects.filter(
            submission__enrolment__team__in=teams,
            submission__phase=self.phase,
            submission__track=self.track,
            submission__disqualification="",
            board=self.board.slug,
        )
        if self.phase.frozen_at and not self.live:
            scores = scores.filter(received_at__lt=self.phase.frozen_at)
        fields = ("submission__enrolment__team", "received_at", "value")
        return list(scores.order_by("received_at").values_list(*fields))

    def _standing(self) -> QuerySet[Score]:
        scores = Score.objects.filter(phase=self.phase, track=self.track, board=self.board.slug)
        scores = scores.filter(best=True) if self.live else scores.filter(shown=True)
        if self.division:
            scores = scores.filter(submission__enrolment__team__division=self.division)
        ranked = scores.order_by("-sort_key", "received_at", "pk")
        return ranked if self.visible else ranked.none()
