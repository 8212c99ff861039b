"""Reading a leaderboard: a page costs the same few queries however many teams there are."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import zip_longest
from typing import Any

import numpy as np
from django.db.models import QuerySet

from podium.files import quote
from podium.ranking import Interval, Resamples
from podium.server.kinds import kind_of
from podium.server.kinds.interface import Board, Column
from podium.server.models import Division, Phase, Score, Submission, Team
from podium.server.refusals import Refusal

PAGE_SIZE = 50


@dataclass(frozen=True)
class Figures:
    """What may be shown of one score. An interval is per-question knowledge, so it may be None."""

    score: float
    interval: Interval | None
    columns: Sequence[tuple[Column, float | None]]

    @classmethod
    def of(cls, score: Score, columns: Sequence[Column], *, detailed: bool) -> "Figures":
        shown = [(c, score.columns[c.key]) for c in columns if detailed or not c.secret]
        return cls(score.value, resamples(score).interval() if detailed else None, shown)

    def to_json(self) -> dict[str, Any]:
        columns = {column.key: value for column, value in self.columns}
        return {"score": self.score, "interval": self.interval, "columns": columns}


@dataclass(frozen=True)
class Row:
    rank: int
    team: Team
    submission: Submission
    figures: Figures
    close_to_next: bool | None


def resamples(score: Score) -> Resamples:
    return Resamples(np.frombuffer(score.resamples, dtype="<f8"))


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
        columns = kind_of(self.phase).columns(self.phase.edition)
        return [column for column in columns if self.detailed or not column.secret]

    def count(self) -> int:
        return self._standing().count()

    def rows(self, start: int = 0, size: int | None = None) -> list[Row]:
        """Equals share a rank, and the earlier is listed first. Ranks are within the division."""
        ranked = self._standing()
        ordered = ranked.order_by("-merit", "received_at", "pk").values_list("pk", flat=True)
        # One more than the page, to test its last row against the next.
        keys = list(ordered[start : None if size is None else start + size + 1])
        found = Score.objects.select_related("submission__enrolment__team").in_bulk(keys)
        scores = [found[key] for key in keys if key in found]
        if not scores:
            return []
        ranks = {scores[0].merit: 1 + ranked.filter(merit__gt=scores[0].merit).count()}
        return [
            Row(
                ranks.setdefault(score.merit, place),
                score.submission.enrolment.team,
                score.submission,
                Figures.of(score, self.columns, detailed=self.detailed),
                self._close(score, below),
            )
            for place, (score, below) in enumerate(zip_longest(scores, scores[1:]), start + 1)
        ][:size]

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
        return scores if self.visible else scores.none()

    def _close(self, score: Score, below: Score | None) -> bool | None:
        if not self.detailed:
            return None
        return below is not None and not resamples(score).differs_from(resamples(below))
