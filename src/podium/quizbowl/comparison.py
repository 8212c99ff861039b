"""Two runs side by side."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from podium.files import quote
from podium.quizbowl.referee import Call
from podium.quizbowl.scorecards import Scorecard, TossupResult
from podium.quizbowl.scoring import COLUMNS
from podium.ranking.comparison import Compared, Comparison, QuestionScore


def compare(first: Scorecard, second: Scorecard) -> Comparison:
    """Both scorecards come from one call to `score`, and are over the same questions."""
    return Comparison(_compared(first), _compared(second), "overall_human")


def _compared(card: Scorecard) -> Compared:
    totals = {column: float(getattr(card, column)) for column in COLUMNS}
    return Compared(card.name, card.overall_human, card.resamples, list(_scores(card)), totals)


def _scores(card: Scorecard) -> Iterator[QuestionScore]:
    for qid, result in card.tossups.items():
        yield QuestionScore(qid, Fraction(result.points_human), _commit(result))
    for qid, calls in card.bonuses.items():
        points = Fraction(card.rules.bonus_part) * sum(c.correct_human for c in calls if c)
        yield QuestionScore(f"{qid} (bonus)" if qid in card.tossups else qid, points, _parts(calls))


def _commit(result: TossupResult) -> str:
    if result.commit:
        return f"{quote(result.commit.output.guess, 24)} at {result.commit.position}"
    return "no commit" if result.outputs else "missing"


def _parts(calls: Sequence[Call | None]) -> str:
    right = sum(call.correct_human for call in calls if call)
    return f"({right} of {len(calls)} parts)" if any(calls) else "missing"
