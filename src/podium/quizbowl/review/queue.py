"""The rows that await a decision, in the order that settles the ranks soonest."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import compress, groupby
from typing import NamedTuple

import numpy as np

from podium.quizbowl.adjudications import Case
from podium.quizbowl.review.entries import Entry, ScoredGuess
from podium.quizbowl.review.evidence import Assessment, Evidence, assess, records_of
from podium.quizbowl.review.ranks import BoardRanks, PointsAtStake, RankRange
from podium.quizbowl.review.table import Floats, GuessTable
from podium.quizbowl.rules import DEFAULT_RULES, Rules

_RANKS_FIRST = 0.9
"""The share of the expected effect on ranks that is dealt with before anything else."""


class ReviewRow(NamedTuple):
    """An undecided case. `example` is one system's guess, with the matcher's verdict on it.

    `points`, `systems` and `positions` go over all the entries whose points hang on it. `effect`
    is how far overturning it would move entries whose order is still open.
    """

    case: Case
    example: ScoredGuess
    evidence: tuple[Evidence, ...]
    chance_wrong: float
    effect: float
    points: float
    systems: int
    positions: tuple[int, ...]

    @property
    def why(self) -> str:
        return " ".join(self.evidence)

    @property
    def could_change_rank(self) -> bool:
        return self.effect > 0


class Ordering(NamedTuple):
    """What a whole review learned of its rows, by which a later row finds its place among them."""

    least_first: float
    """The least expected effect of the rows that go first."""
    effect_of_a_point: float
    """The mean, which stands in for the effect of a case that the review did not weigh."""

    def priority(self, row: ReviewRow) -> float:
        """Rows go by chance of a wrong verdict × effect on ranks, highest first.

        Once little of that is left they go by chance × points, so that a likely mistake that moves
        no rank does not wait behind every long shot that might.
        """
        expected = row.chance_wrong * row.effect
        if expected > 0 and expected >= self.least_first:
            return expected
        return -1 / (row.chance_wrong * row.points)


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
        self._assessed = assess(self._table, records_of(self._table), lines, rules.longest_guess)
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
        """In the order of their priority."""
        return tuple(sorted(self._by_expected_effect, key=self.ordering.priority, reverse=True))

    @cached_property
    def ordering(self) -> Ordering:
        if not (rows := self._by_expected_effect):
            return Ordering(0, 0)
        expected = np.array([row.chance_wrong * row.effect for row in rows])
        first = expected[expected.cumsum() - expected < _RANKS_FIRST * expected.sum()]
        return Ordering(
            float(first[-1]) if len(first) else 0,
            sum(row.effect for row in rows) / sum(row.points for row in rows),
        )

    @cached_property
    def _by_expected_effect(self) -> list[ReviewRow]:
        effects = np.zeros(len(self._table.cases))
        for board in self._distinct.values():
            effects += board.effects()
        rows = _rows(self._table, self._assessed, effects)
        return sorted(rows, key=lambda row: -row.chance_wrong * row.effect)


def track_records(guesses: Sequence[ScoredGuess]) -> list[float]:
    """What `review_question` needs to know of each guess of an entry, from the entry's others."""
    return list(records_of(GuessTable([Entry("", {}, guesses)])).tolist())


def review_question(
    guesses: Sequence[tuple[str, ScoredGuess, float]],
    line: str,
    effects: Mapping[Case, float],
    ordering: Ordering,
    rules: Rules,
) -> list[ReviewRow]:
    """The rows of one question after a decision on it, which is evidence on no other.

    Each guess comes with its team and its track record. `effects` and `ordering` are those of the
    last whole review.
    """
    table = GuessTable([Entry(team, {}, [guess]) for team, guess, _ in guesses])
    records = np.array([record for _, _, record in guesses])
    assessed = assess(table, records, dict.fromkeys(table.questions, line), rules.longest_guess)
    return [
        row._replace(effect=effects.get(row.case, row.points * ordering.effect_of_a_point))
        for row in _rows(table, assessed, np.zeros(len(table.cases)))
    ]


def _rows(table: GuessTable, assessed: Assessment, effects: Floats) -> list[ReviewRow]:
    """The rows in the order of the table's cases."""
    is_open, evidence, chance_wrong = assessed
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
                float(effects[case]),
                round(sum([guess.points for guess in guesses]), 6),
                len(guesses),
                tuple(sorted({guess.position for guess in guesses if guess.position})),
            )
        )
    return rows
