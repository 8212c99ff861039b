"""The rows that await a decision, in the order that settles the ranks soonest."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import compress, groupby
from typing import NamedTuple

import numpy as np

from podium.quizbowl.adjudications import Case
from podium.quizbowl.review.entries import Entry, ScoredGuess
from podium.quizbowl.review.evidence import Evidence, assess
from podium.quizbowl.review.ranks import BoardRanks, PointsAtStake, RankRange
from podium.quizbowl.review.table import Bools, GuessTable
from podium.quizbowl.rules import DEFAULT_RULES, Rules

_RANKS_FIRST = 0.9
"""The share of the expected effect on ranks that is dealt with before anything else."""


class ReviewRow(NamedTuple):
    """An undecided case. `example` is one system's guess, with the matcher's verdict on it.

    `points`, `systems` and `positions` go over all the entries whose points hang on it.
    """

    case: Case
    example: ScoredGuess
    evidence: tuple[Evidence, ...]
    chance_wrong: float
    could_change_rank: bool
    points: float
    systems: int
    positions: tuple[int, ...]

    @property
    def why(self) -> str:
        return " ".join(self.evidence)


class Review:
    """What is left to decide among the entries of one competition, and the ranks that hang on it.

    `lines` has each answer line by qid and part. Ranges and rows are worked out when first read.
    """

    def __init__(
        self,
        entries: Sequence[Entry],
        lines: Mapping[tuple[str, int], str],
        rules: Rules = DEFAULT_RULES,
    ) -> None:
        self._table = GuessTable(entries)
        self._assessed = assess(self._table, lines, rules.longest_guess)
        stakes = PointsAtStake(self._table, self._assessed.is_open, len(entries))
        teams = [entry.team for entry in entries]
        names = dict.fromkeys(name for entry in entries for name in entry.boards)
        kept = {name: tuple(entry.boards.get(name) for entry in entries) for name in names}
        # Two names for one ranking are worked out, and weighed, once.
        self._distinct = {s: BoardRanks(stakes, teams, s) for s in dict.fromkeys(kept.values())}
        self._boards = {name: self._distinct[shares] for name, shares in kept.items()}

    @property
    def undecided(self) -> int:
        """How many rows there are."""
        return int(self._assessed.is_open.sum())

    @cached_property
    def rank_ranges(self) -> Mapping[str, Mapping[str, RankRange]]:
        """By board and team: the ranks that accepting or rejecting each row could lead to."""
        return {name: board.ranges() for name, board in self._boards.items()}

    @property
    def settled(self) -> bool:
        """Whether every rank on every board stays as it is, however the rows are decided."""
        return all(each.settled for board in self.rank_ranges.values() for each in board.values())

    @cached_property
    def rows(self) -> tuple[ReviewRow, ...]:
        """The rows by chance of a wrong verdict × effect on ranks.

        Once little of that is left they go by chance × points, so that a likely mistake that moves
        no rank does not wait behind every long shot that might.
        """
        effects = np.zeros(len(self._table.cases))
        for board in self._distinct.values():
            effects += board.effects()
        rows = self._rows(effects > 0)
        expected = (effects * self._assessed.chance_wrong)[self._assessed.is_open]
        order = np.argsort(-expected, kind="stable")
        before = expected[order].cumsum() - expected[order]
        first = int((before < _RANKS_FIRST * expected.sum()).sum())
        rows = [rows[index] for index in order.tolist()]
        return (*rows[:first], *sorted(rows[first:], key=lambda r: -r.chance_wrong * r.points))

    def _rows(self, moves_rank: Bools) -> list[ReviewRow]:
        """The rows in the order of the table's cases."""
        table, (is_open, evidence, chance_wrong) = self._table, self._assessed
        stakes = np.flatnonzero(table.at_stake & is_open[table.case])
        # A case's guesses lie together, with the verdict that is most in doubt first.
        keys = (table.accepted, ~table.doubtful, table.case)
        stakes = stakes[np.lexsort([key[stakes] for key in keys])]
        flags = np.column_stack(list(evidence.values())).tolist()
        rows = []
        for case, indices in groupby(stakes.tolist(), table.case.tolist().__getitem__):
            guesses = [table.guesses[index] for index in indices]
            rows.append(
                ReviewRow(
                    table.cases[case],
                    guesses[0],
                    tuple(compress(evidence, flags[case])),
                    float(chance_wrong[case]),
                    bool(moves_rank[case]),
                    round(sum([guess.points for guess in guesses]), 6),
                    len(guesses),
                    tuple(sorted({guess.position for guess in guesses if guess.position})),
                )
            )
        return rows
