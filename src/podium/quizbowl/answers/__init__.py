"""Answer lines, and a moderator's ruling on a guess."""

from podium.quizbowl.answers.line import AnswerLine
from podium.quizbowl.answers.moderator import judge
from podium.quizbowl.answers.parser import parse_answer_line
from podium.quizbowl.answers.ruling import Ruling, Verdict
from podium.quizbowl.answers.version import matcher_version

__all__ = ["AnswerLine", "Ruling", "Verdict", "judge", "matcher_version", "parse_answer_line"]
