"""A bonus part in a room: first answers, the systems' suggestions, and final answers.

In the practice game every team plays every part, as every system does. They go in step, so that no
team sees a suggestion, on its own screen or a neighbour's, while it still owes a first answer.
Under the Human Rules one team plays, and sees its own systems' answers only if it chooses to look.
"""

import random

from podium.files import quote
from podium.quizbowl import Verdict
from podium.quizbowl.adjudications import folded
from podium.server.quizbowl.rooms.script import TurnQuestion
from podium.server.quizbowl.rooms.state import MOST_PROMPTS, BonusAnswers, Stage, State, Turn
from podium.server.web.refusals import Refusal

MOST_SUGGESTIONS = 3


def begin(state: State, question: TurnQuestion, now: float) -> None:
    teams = [state.bonus_team] if question.script.human_rules else state.playing
    state.turn.team_answers = {side: BonusAnswers() for side in teams if side}
    state.turn.position = 2
    reading = len(f"{question.bonus.leadin} {question.part.text}".split()) * question.word_seconds
    thinking = 0 if teams == [state.automatic] else 2 * question.script.answer_seconds
    state.enter(Stage.FIRST, now, reading + thinking)


def answer(
    state: State, question: TurnQuestion, now: float, side: str, guess: str, prompts: int
) -> None:
    """`prompts` is how many the sender had seen, so that a repeat is no reply to a prompt."""
    if side not in state.owing or prompts != len(
        (answers := state.turn.team_answers[side]).prompted
    ):
        raise Refusal(f"your team has no answer to give, so {quote(guess)} does not count")
    whole, verdict = question.judge_typed(guess, answers.prompted)
    if verdict is Verdict.PROMPT and len(answers.prompted) < MOST_PROMPTS and not state.hurried:
        answers.prompted.append(guess)
        state.due = max(state.due or 0, now + question.script.answer_seconds)
    elif state.stage is Stage.FIRST:
        answers.first = whole
    else:
        answers.final = whole
    if not state.owing:
        expire(state, question, now)


def choose(state: State, question: TurnQuestion, now: float, side: str, *, look: bool) -> None:
    if state.stage is not Stage.CHOICE or side not in state.owing:
        raise Refusal("your team has no choice to make")
    if look:
        state.turn.team_answers[side].shown = state.systems_of(side)
        state.enter(Stage.FINAL, now, 2 * question.script.answer_seconds)
    else:
        _finish(state, question, now)


def take_back(state: State, question: TurnQuestion, now: float) -> None:
    """Ask for a first answer again, which is safe while the team has seen nothing more."""
    if state.stage is not Stage.CHOICE:
        raise Refusal("an answer can be taken back only until the team stands by it or looks")
    state.turn.team_answers = {side: BonusAnswers() for side in state.turn.team_answers}
    state.enter(Stage.FIRST, now, 2 * question.script.answer_seconds)


def expire(state: State, question: TurnQuestion, now: float) -> None:
    for answers in state.turn.team_answers.values():
        if state.stage is Stage.FIRST and answers.first is None and answers.prompted:
            answers.first = answers.prompted[-1]
        answers.prompted = []
    if state.stage is not Stage.FIRST or not question.recorded:
        _finish(state, question, now)
    elif question.script.human_rules:
        _offer_a_look(state, question, now)
    else:
        _deal(state, list(question.recorded))
        state.enter(Stage.FINAL, now, 2 * question.script.answer_seconds)


def overrule(turn: Turn, guess: str, correct: bool | None) -> None:
    """A ruling is on the words, so it holds for every team and system that gave them."""
    if not guess or folded(guess) not in turn.verdicts:
        raise Refusal("there is no such answer to rule on")
    if correct is None:
        turn.overruled.pop(folded(guess), None)
    else:
        turn.overruled[folded(guess)] = correct


def is_correct(turn: Turn, guess: str) -> bool:
    return turn.overruled.get(folded(guess), turn.verdicts.get(folded(guess), False))


def _offer_a_look(state: State, question: TurnQuestion, now: float) -> None:
    """A team with no people has no answer of its own. It looks, and takes its surest system's."""
    [(side, answers)] = state.turn.team_answers.items()
    answers.first = answers.first or ""
    if side != state.automatic:
        state.enter(Stage.CHOICE, now, question.script.answer_seconds)
        return
    answers.shown = state.systems_of(side)
    offered = (question.recorded[system] for system in answers.shown)
    answers.final = max(offered, key=lambda said: (bool(said.guess), said.confidence or 0)).guess
    _finish(state, question, now)


def _finish(state: State, question: TurnQuestion, now: float) -> None:
    turn, all_play = state.turn, not question.script.human_rules
    guesses = [said.guess for said in question.recorded.values() if all_play]
    for side, answers in turn.team_answers.items():
        guesses += [answers.first or "", answers.standing]
        guesses += [question.recorded[system].guess for system in answers.shown]
        for system in () if answers.first is None else answers.shown:
            counts = state.shown.setdefault(side, {})
            counts[system] = counts.get(system, 0) + 1
    turn.verdicts = {folded(guess): question.verdict(guess) is Verdict.ACCEPT for guess in guesses}
    state.enter(Stage.REVIEW, now)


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
