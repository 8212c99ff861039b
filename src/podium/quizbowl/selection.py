"""Which of the questions are played and counted."""

from dataclasses import replace

from podium.files import InputError
from podium.quizbowl.questions import Questions
from podium.quizbowl.rules import Rules

NO_TOSSUPS = "the rules say `tossups_only`, and these questions have no tossup"


def in_play(questions: Questions, rules: Rules) -> Questions:
    """The questions that count under the rules."""
    if not rules.tossups_only:
        return questions
    if not questions.tossups:
        raise InputError(NO_TOSSUPS)
    return replace(questions, bonuses={})
