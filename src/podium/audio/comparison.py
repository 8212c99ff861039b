"""Two submissions side by side."""

from podium.audio.results import ItemResult, Scorecard
from podium.files import quote
from podium.ranking.comparison import Compared, Comparison, QuestionScore


def compare(first: Scorecard, second: Scorecard) -> Comparison:
    """Both scorecards come from one call to `score`."""
    measure = "accuracy" if first.totals.reasoning is None else "reasoning"
    return Comparison(_compared(first), _compared(second), measure)


def _compared(card: Scorecard) -> Compared:
    scores = [QuestionScore(each.item.id, each.score, _said(each)) for each in card.items]
    return Compared(card.name, card.totals.score, card.resamples, scores, card.totals.to_json())


def _said(result: ItemResult) -> str:
    return quote(result.prediction.answer, 30) if result.prediction else "missing"
