"""Which ranks the open cases could still change, and how much each case bears on them."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from podium.quizbowl.review.table import Bools, Floats, GuessTable, Ints
from podium.quizbowl.rules import kept_below_zero


class RankRange(NamedTuple):
    """No way of deciding the open cases puts a team above `best` or below `worst`."""

    best: int
    worst: int

    @property
    def settled(self) -> bool:
        return self.best == self.worst

    def __str__(self) -> str:
        return str(self.best) if self.settled else f"{self.best}–{self.worst}"


class PointsAtStake:
    """Each entry's points, and what it gains or loses when an open case is overturned.

    An entry has one guess that scores on a question, so the tables have a row for each question
    and a column for each entry. `case` holds the number of the open case there.
    """

    def __init__(self, table: GuessTable, is_open: Bools, entries: int) -> None:
        self.case_count = len(is_open)
        self.points = -table.penalties
        np.add.at(self.points, table.entry, table.points * table.accepted)
        stakes = table.at_stake & is_open[table.case]
        cells = table.question[table.case[stakes]], table.entry[stakes]
        self.case, self.swing = np.zeros((2, len(table.questions), entries), dtype=np.int64)
        self.case[cells] = table.case[stakes]
        self.swing[cells] = np.where(table.accepted, -table.points, table.points)[stakes]


class BoardRanks:
    """One leaderboard. `kept` is each entry's deflation, or None where it is not on the board."""

    def __init__(
        self, stakes: PointsAtStake, teams: Sequence[str], kept: Sequence[Fraction | None]
    ) -> None:
        # A team's entries lie side by side, so that one `reduceat` goes over each team.
        shares = {index: share for index, share in enumerate(kept) if share is not None}
        members = sorted(shares, key=teams.__getitem__)
        self._teams = list(dict.fromkeys(teams[index] for index in members))
        numbers = {team: number for number, team in enumerate(self._teams)}
        self._team = np.array([numbers[teams[index]] for index in members])
        self._starts = np.searchsorted(self._team, range(len(self._teams)))
        self._exact = [shares[index] for index in members]
        self._kept = np.array(self._exact, dtype=np.float64)
        self._case_count = stakes.case_count
        self._points = stakes.points[members]
        self._case, self._swing = (x.take(members, axis=1) for x in (stakes.case, stakes.swing))

    def ranges(self) -> dict[str, RankRange]:
        """Each team's range. It is found rival by rival, so its ends may be out of reach."""
        can_lead, must_lead = self._team_leads
        return {
            team: RankRange(1 + int(above), 1 + int(maybe))
            for team, above, maybe in zip(
                self._teams, must_lead.sum(axis=0), can_lead.sum(axis=0), strict=True
            )
        }

    def effects(self) -> Floats:
        """For each case, how far overturning it moves the pairs whose order is still open.

        A pair counts by the share of the distance between the two that the case covers. A case
        that can change no rank gets exactly 0.
        """
        can_lead, must_lead = self._team_leads
        unsettled = (can_lead != must_lead) | (can_lead != must_lead).T
        outclassed = (self._entry_leads[1] & (self._team[:, None] == self._team)).any(axis=0)
        contested = unsettled[np.ix_(self._team, self._team)] & ~outclassed & ~outclassed[:, None]
        scores = self._points * self._kept
        best = np.maximum.reduceat(scores, self._starts)[self._team]
        behind = best - scores
        distance = abs(best[:, None] - best) + behind[:, None] + behind
        # Other cases will move the scores too, so no two entries count as nearer than a question.
        question = abs(self._swing).max(initial=1) * self._kept
        weights = contested / (distance + question[:, None] + question)
        effects = np.zeros(self._case_count)
        for entry, cases, swings in self._shared_swings():
            moved = swings * self._kept
            effects[cases] += np.einsum("ce,e->c", abs(moved[:, [entry]] - moved), weights[entry])
        return effects

    def _shared_swings(self) -> Iterator[tuple[int, Ints, Ints]]:
        """Each entry, its open cases, and the swing of every entry that moves with it on each."""
        # Where the verdicts on a guess differ by position, its two sides move apart.
        sides = (np.sign(self._swing) * (self._case + 1)).astype(np.int32)
        for entry in range(len(self._points)):
            rows = np.flatnonzero(sides[:, entry])
            together = sides[rows] == sides[rows, entry, None]
            yield entry, self._case[rows, entry], self._swing[rows] * together

    @cached_property
    def _entry_leads(self) -> tuple[Bools, Bools]:
        """Whether entry i can end above entry j, and whether it must.

        Size weighs on two negative scores by other factors, so a pair that may end either side of
        zero is tried under both.
        """
        can_lead, must_lead = self._leads_under(self._exact)
        may_sink = self._points + np.minimum(self._swing, 0).sum(axis=0) < 0
        if not may_sink.any():
            return can_lead, must_lead
        may_rise = self._points + np.maximum(self._swing, 0).sum(axis=0) > 0
        below = np.outer(may_sink, may_sink)
        above = np.outer(may_rise, may_rise) | ~below
        can_below, must_below = self._leads_under(list(map(kept_below_zero, self._exact)))
        return (
            (can_lead & above) | (can_below & below),
            (must_lead | ~above) & (must_below | ~below),
        )

    def _leads_under(self, shares: Sequence[Fraction]) -> tuple[Bools, Bools]:
        """The same, when each entry's points are multiplied by its share."""
        kept = np.array(shares, dtype=np.float64)
        count = len(self._points)
        own, rival = np.empty((2, count, count), dtype=np.int64)
        lowest = self._points + np.minimum(self._swing, 0).sum(axis=0)
        # The points of both when every case goes the way that most favours i over j.
        for entry, _, swings in self._shared_swings():
            moved = swings * kept
            overturned = moved[:, [entry]] > moved
            own[entry] = self._points[entry] + np.einsum("c,ce->e", swings[:, entry], overturned)
            # `lowest` took every loss of the rival's, but those that it shares depend on i.
            rival[entry] = lowest + np.einsum("ce,ce->e", swings, overturned)
            rival[entry] -= swings[swings[:, entry] < 0].sum(axis=0)
        # Python's integers, because these products overflow 64 bits and floats would break ties.
        ratios = np.array([share.as_integer_ratio() for share in shares], dtype=object)
        scale = np.outer(ratios[:, 0], ratios[:, 1])
        margin = own.astype(object) * scale - rival.astype(object) * scale.T
        return margin > 0, (margin < 0).T

    @cached_property
    def _team_leads(self) -> tuple[Bools, Bools]:
        """The same for teams. One leads when its best entry is above all of the other's."""
        can_lead, must_lead = self._entry_leads
        every, some, starts = np.logical_and.reduceat, np.logical_or.reduceat, self._starts
        return (
            some(every(can_lead, starts, axis=1), starts, axis=0),
            every(some(must_lead, starts, axis=0), starts, axis=1),
        )
