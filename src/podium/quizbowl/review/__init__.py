"""The human review: which verdicts may be wrong, in what order, and which ranks hang on them.

All of it is computed from plain values that can be stored in rows, so the site needs no runs.
"""

from podium.quizbowl.review.answer_lines import answer_lines, asked, with_alternatives
from podium.quizbowl.review.entries import Entry, ScoredGuess
from podium.quizbowl.review.evidence import Evidence
from podium.quizbowl.review.queue import Ordering, Review, ReviewRow, review_question, track_records
from podium.quizbowl.review.ranks import RankRange

__all__ = [
    "Entry",
    "Evidence",
    "Ordering",
    "RankRange",
    "Review",
    "ReviewRow",
    "ScoredGuess",
    "answer_lines",
    "asked",
    "review_question",
    "track_records",
    "with_alternatives",
]
