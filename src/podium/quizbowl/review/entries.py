"""What the review needs to know of an entry."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple


class ScoredGuess(NamedTuple):
    """A commit, a bonus answer, or a last guess at a tossup, with the verdict in force.

    `points` is what hangs on its verdict: what it earns if it is right, plus any penalty if not.
    A last guess that was not the commit has none, and serves only as evidence. `last` says that
    the system did not go on to another answer.
    """

    qid: str
    part: int
    guess: str
    position: int | None
    points: float
    verdict: str
    reason: str
    doubtful: bool
    adjudicated: bool
    confidence: float | None
    last: bool
    matcher_verdict: str = ""
    """The verdict that would hold with no adjudication. `reason` is for this one."""


class Entry(NamedTuple):
    """A run or a submission. Its score is the points of its accepted guesses, less `penalties`.

    `boards` has the share of that score which it keeps on each board that it stands on. Of the
    entries of one `team`, the best is ranked.
    """

    team: str
    boards: Mapping[str, Fraction]
    guesses: Sequence[ScoredGuess]
    penalties: int = 0
    """What it would lose if every commit were wrong."""
