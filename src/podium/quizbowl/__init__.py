"""Quiz bowl by the rules of QANTA 2026: read questions and runs, score them, rank them."""

from podium.quizbowl.adjudications import Adjudication, read_adjudications
from podium.quizbowl.answers import Ruling, Verdict, judge, parse_answer_line
from podium.quizbowl.packets import read_questions
from podium.quizbowl.questions import Questions
from podium.quizbowl.review_file import write_review
from podium.quizbowl.rules import Rules
from podium.quizbowl.run_files import read_runs
from podium.quizbowl.runs import Run
from podium.quizbowl.scorecards import Scorecard
from podium.quizbowl.scoring import Results, score

__all__ = [
    "Adjudication",
    "Questions",
    "Results",
    "Rules",
    "Ruling",
    "Run",
    "Scorecard",
    "Verdict",
    "match",
    "read_adjudications",
    "read_questions",
    "read_runs",
    "score",
    "write_review",
]


def match(
    answer_line: str, guess: str, *, question: str = "", revealed: str | None = None
) -> Ruling:
    """Judge one guess as a moderator would. `revealed` is the text that has been read so far."""
    return judge(parse_answer_line(answer_line), guess, question=question, revealed=revealed)
