"""Ranks, ties and intervals, shared by every competition."""

from podium.ranking.bootstrap import Interval, Resamples, resample
from podium.ranking.standings import Contender, Standing, close_to_next, leaders, ranks, standings

__all__ = [
    "Contender",
    "Interval",
    "Resamples",
    "Standing",
    "close_to_next",
    "leaders",
    "ranks",
    "resample",
    "standings",
]
