"""All the entries' guesses as flat arrays, since a large event has some hundred thousand."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import count
from operator import attrgetter
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from podium.quizbowl.adjudications import Case
from podium.quizbowl.answers import Verdict
from podium.quizbowl.review.entries import Entry
from podium.quizbowl.totals import MILLION

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]

K = TypeVar("K", bound=Hashable)


def factorize(keys: Iterable[K]) -> tuple[Ints, list[K]]:
    """A number for each key, the same for equal keys, and the key that each number stands for."""
    numbers: defaultdict[K, int] = defaultdict(count().__next__)
    return np.fromiter(map(numbers.__getitem__, keys), dtype=np.int64), list(numbers)


class GuessTable:
    """An array for each field of the guesses. `question` goes by case, `penalties` by entry."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.guesses = [guess for entry in entries for guess in entry.guesses]
        self.entry = np.arange(len(entries)).repeat([len(each.guesses) for each in entries])
        self.penalties: Ints = MILLION * np.array([each.penalties for each in entries], np.int64)
        self.team = factorize(entry.team for entry in entries)[0][self.entry]

        # Systems repeat each other, so each wording is folded once.
        wording, wordings = factorize(map(attrgetter("qid", "part", "guess"), self.guesses))
        case, self.cases = factorize(Case.of(*each) for each in wordings)
        self.case = case[wording]
        self.length = np.array([len(each[2].strip()) for each in wordings], dtype=int)[wording]
        self.question, self.questions = factorize(each[:2] for each in self.cases)

        verdict, verdicts = factorize(map(attrgetter("verdict"), self.guesses))
        self.accepted: Bools = np.array([v == Verdict.ACCEPT for v in verdicts], bool)[verdict]
        self.prompted: Bools = np.array([v == Verdict.PROMPT for v in verdicts], bool)[verdict]
        self.points: Ints = np.rint(self._column("points", float) * MILLION).astype(np.int64)
        self.doubtful: Bools = self._column("doubtful", bool)
        self.adjudicated: Bools = self._column("adjudicated", bool)
        self.last: Bools = self._column("last", bool)
        self.confidence: Floats = self._column("confidence", float)
        """NaN where none was given."""
        self.at_stake: Bools = (self.points > 0) & ~self.adjudicated
        """Whether points hang on a guess that nobody has decided."""

    def _column(self, field: str, dtype: type) -> NDArray[Any]:
        return np.fromiter(map(attrgetter(field), self.guesses), dtype, len(self.guesses))
