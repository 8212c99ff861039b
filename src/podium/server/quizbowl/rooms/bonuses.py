"""A bonus part in a room: first answers, the systems' suggestions, and final answers.

Every team plays every part, as every system does. They go in step, so that no team sees a
suggestion, on its own screen or a neighbour's, while it still owes a first answer.
"""

import random
from decimal import Decimal

from podium.quizbowl import Verdict
from podium.quizbowl.adjudications import folded
from podium.server.quizbowl.rooms.script import TurnQuestion
from podium.server.quizbowl.rooms.state import MOST_PROMPTS, BonusAnswers, Stage, State, Turn
from podium.server.web.refusals import Refusal

MOST_SUGGESTIONS = 3


def begin(state: State, question: TurnQuestion, now: float) -> None:
    state.turn.team_answers = {side: BonusAnswers() for side in state.playing}
    state.turn.position = 2
    words = len(f"{question.bonus.leadin} {question.part.text}".split())
    state.enter(
        Stage.FIRST, now, words * question.word_seconds + 2 * question.script.answer_seconds
    )


def answer(
    state: State, question: TurnQuestion, now: float, side: str, guess: str, prompts: int
) -> None:
    """`prompts` is how many the sender had seen, so that a repeat is no reply to a prompt."""
    if side not in state.owing or prompts != len(
        (answers := state.turn.team_answers[side]).prompted
    ):
        raise Refusal("your team has no answer to give")
    whole, verdict = question.judge_typed(guess, answers.prompted)
    if verdict is Verdict.PROMPT and len(answers.prompted) < MOST_PROMPTS:
        answers.prompted.append(guess)
        state.due = max(state.due or 0, now + question.script.answer_seconds)
    elif state.stage is Stage.FIRST:
        answers.first = whole
    else:
        answers.final = whole
    if not state.owing:
        expire(state, question, now)


def expire(state: State, question: TurnQuestion, now: float) -> None:
    turn = state.turn
    for answers in turn.team_answers.values():
        if state.stage is Stage.FIRST and answers.first is None and answers.prompted:
            answers.first = answers.prompted[-1]
        answers.prompted = []
    if state.stage is Stage.FIRST and question.recorded:
        _deal(state, list(question.recorded))
        state.enter(Stage.FINAL, now, 2 * question.script.answer_seconds)
        return
    guesses = [said.guess for said in question.recorded.values()]
    for side, answers in turn.team_answers.items():
        guesses += [answers.first or "", answers.standing]
        for system in () if answers.first is None else answers.shown:
            counts = state.shown.setdefault(side, {})
            counts[system] = counts.get(system, 0) + 1
    turn.verdicts = {folded(guess): question.verdict(guess) is Verdict.ACCEPT for guess in guesses}
    state.enter(Stage.REVIEW, now)


def overrule(state: State, guess: str, correct: bool) -> None:
    """A ruling is on the words, so it holds for every team and system that gave them."""
    if state.stage is not Stage.REVIEW or not guess or folded(guess) not in state.turn.verdicts:
        raise Refusal("there is no such answer to rule on")
    state.turn.overruled[folded(guess)] = correct


def is_correct(turn: Turn, guess: str) -> bool:
    return turn.overruled.get(folded(guess), turn.verdicts.get(folded(guess), False))


def points(turn: Turn, question: TurnQuestion) -> dict[str, Decimal]:
    """None until the part is over, since there are no verdicts till then."""
    guesses = {side: answers.standing for side, answers in turn.team_answers.items()}
    guesses |= {side: said.guess for side, said in question.recorded.items()}
    worth = question.rules.bonus_part
    return {side: worth for side, guess in guesses.items() if is_correct(turn, guess)}


def _deal(state: State, systems: list[str]) -> None:
    """Give each team the systems least shown in the room, and then to it, in a random order."""
    total = {each: sum(own.get(each, 0) for own in state.shown.values()) for each in systems}
    team_answers = list(state.turn.team_answers.items())
    # A team with no first answer leaves no record, so it goes last, not to upset the balance.
    for side, answers in sorted(
        team_answers, key=lambda pair: (pair[1].first is None, random.random())
    ):
        own = state.shown.get(side, {})
        order = {each: (total[each], own.get(each, 0), random.random()) for each in systems}
        answers.shown = sorted(systems, key=order.__getitem__)[:MOST_SUGGESTIONS]
        random.shuffle(answers.shown)
        for each in answers.shown:
            total[each] += 1
