"""What a reviewer compares a guess with."""

from podium.quizbowl.adjudications import TOSSUP
from podium.quizbowl.questions import Answer, Questions


def asked(questions: Questions, qid: str, part: int) -> tuple[str, Answer] | None:
    """The text and answer of a tossup or a bonus part."""
    if part == TOSSUP:
        tossup = questions.tossups.get(qid)
        return (tossup.text, tossup.answer) if tossup else None
    bonus = questions.bonuses.get(qid)
    for each in bonus.parts if bonus else ():
        if bonus and each.number == part:
            return f"{bonus.leadin} {each.text}".strip(), each.answer
    return None


def answer_lines(questions: Questions) -> dict[tuple[str, int], str]:
    """Every answer line, with its further alternatives, by qid and part."""
    answers = {(qid, TOSSUP): tossup.answer for qid, tossup in questions.tossups.items()}
    for qid, bonus in questions.bonuses.items():
        answers |= {(qid, part.number): part.answer for part in bonus.parts}
    return {key: with_alternatives(each) for key, each in answers.items()}


def with_alternatives(answer: Answer) -> str:
    return "; ".join((answer.line, *answer.alternatives))
