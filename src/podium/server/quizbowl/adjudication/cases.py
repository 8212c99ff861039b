"""Cases as people see them: one guess at one question, over all the systems that made it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from django.db.models import Count, Min

from podium.server.competitions.models import Phase
from podium.server.quizbowl.adjudication.case_totals import counted
from podium.server.quizbowl.adjudication.decisions import (
    answer_hash,
    answer_to,
    log_of,
    standing_decisions,
    suspensions,
)
from podium.server.quizbowl.adjudication.models import (
    Decision,
    Guess,
    OfCase,
    Protest,
    QueuedCase,
    ScoredGuess,
)
from podium.server.quizbowl.adjudication.question_html import question_html
from podium.server.web.refusals import Refusal

Row = TypeVar("Row", bound=OfCase)


class Stake(NamedTuple):
    """The guesses of a case that came at one position. `example` is the id of one."""

    position: int | None
    points: float
    verdict: str
    adjudicated: bool
    doubtful: bool
    systems: int
    example: int


@dataclass(frozen=True)
class CaseSummary:
    """It names no system. A case that only a protest or a decision keeps open has no `stakes`."""

    phase: Phase
    guess: Guess
    stakes: Sequence[Stake]
    decisions: Sequence[Decision]

    @property
    def key(self) -> str:
        return self.guess.case

    @property
    def points(self) -> float:
        return round(sum(each.points * each.systems for each in self.stakes), 6)

    @property
    def systems(self) -> int:
        return sum(each.systems for each in self.stakes)

    @property
    def positions(self) -> list[int]:
        return sorted({each.position for each in self.stakes if each.position})

    @property
    def undecided(self) -> ScoredGuess | None:
        """A guess on which the matcher's verdict holds, if there is one."""
        guess = self.guess
        return guess if isinstance(guess, ScoredGuess) and not guess.adjudicated else None

    @property
    def ruling(self) -> ScoredGuess | Decision | None:
        """What gives the case its one verdict and reason in the API."""
        return self.undecided or next(reversed(self.decisions), None)

    @property
    def answer_line(self) -> str:
        answer = answer_to(self.phase, self.guess)
        return answer.line if answer else ""

    @property
    def answer_hash(self) -> str:
        answer = answer_to(self.phase, self.guess)
        return answer_hash(answer) if answer else ""

    @property
    def question(self) -> str:
        commits = Counter[tuple[int, str]]()
        for each in self.stakes:
            if each.position:
                commits[each.position, each.verdict] += each.systems
        return question_html(self.phase, self.guess, commits)


class DeskCase(NamedTuple):
    """A case, with what only an organiser sees. `suspended` decisions wait to be confirmed."""

    case: CaseSummary
    queued: QueuedCase | None
    protests: Sequence[Protest]
    suspended: Sequence[Decision]


def guess_of(phase: Phase, case: str) -> Guess:
    """Some row that names the case."""
    made = ScoredGuess.objects.filter(phase=phase, case=case, points__gt=0)
    for rows in (
        log_of(phase).filter(case=case),
        made,
        Protest.objects.filter(phase=phase, case=case),
    ):
        for guess in rows[:1]:
            return guess
    raise Refusal("no submission in this phase made that guess", status=404)


def summaries(phase: Phase, keys: Sequence[str]) -> list[CaseSummary]:
    guesses = ScoredGuess.objects.filter(
        phase=phase, case__in=keys, points__gt=0, submission__in=counted(phase)
    )
    stakes = defaultdict(list)
    grouped = guesses.values_list("case", *Stake._fields[:-2]).annotate(
        n=Count("pk"), first=Min("pk")
    )
    for key, *stake in grouped:
        stakes[key].append(Stake._make(stake))
    # Of each case, the guess whose verdict is most in doubt.
    shown = {key: min(own, key=_certainty).example for key, own in stakes.items()}
    examples = {guess.case: guess for guess in ScoredGuess.objects.in_bulk(shown.values()).values()}
    decisions = _by_case(standing_decisions(phase).filter(case__in=keys))
    return [
        CaseSummary(phase, examples.get(key) or guess_of(phase, key), stakes[key], decisions[key])
        for key in keys
    ]


def desk_cases(phase: Phase, keys: Sequence[str]) -> list[DeskCase]:
    rows = QueuedCase.objects.filter(phase=phase, case__in=keys, open=True)
    queued = {row.case: row for row in rows}
    protests = _by_case(Protest.objects.filter(phase=phase, case__in=keys, decision=None))
    held = suspensions(phase).filter(case__in=keys).select_related("suspends")
    suspended = _by_case(line.suspends for line in held if line.suspends)
    return [
        DeskCase(case, queued.get(case.key), protests[case.key], suspended[case.key])
        for case in summaries(phase, keys)
    ]


def _certainty(stake: Stake) -> tuple[bool, bool, int]:
    return stake.adjudicated, not stake.doubtful, stake.position or 0


def _by_case(rows: Iterable[Row]) -> defaultdict[str, list[Row]]:
    found = defaultdict(list)
    for row in rows:
        found[row.case].append(row)
    return found
