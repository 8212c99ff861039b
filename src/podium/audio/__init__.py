"""The rules of the audio reasoning competition: files, answers, five runs and ranks."""

from podium.audio.benchmark import Benchmark, Criterion, Item, read_benchmark
from podium.audio.choices import Pick, matcher_version, pick_choice
from podium.audio.comparison import compare
from podium.audio.judging import Case, Judge, JudgeError, JudgeInfo
from podium.audio.results import ItemResult, Results, Scorecard, Totals
from podium.audio.rules import Rules, read_rules
from podium.audio.scoring import assess, score
from podium.audio.submission import Prediction, Submission, read_submission, read_submissions

__all__ = [
    "Benchmark",
    "Case",
    "Criterion",
    "Item",
    "ItemResult",
    "Judge",
    "JudgeError",
    "JudgeInfo",
    "Pick",
    "Prediction",
    "Results",
    "Rules",
    "Scorecard",
    "Submission",
    "Totals",
    "assess",
    "compare",
    "matcher_version",
    "pick_choice",
    "read_benchmark",
    "read_rules",
    "read_submission",
    "read_submissions",
    "score",
]
