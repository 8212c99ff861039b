"""A bonus part in a room: first answers, the systems' suggestions, and final answers.

Every team plays every part, as every system does. They go in step, so that no team sees a
suggestion, on its own screen or a neighbour's, while it still owes a first answer.
"""

import random
from decimal import Decimal

from podium.quizbowl import Verdict
from podium.quizbowl.adjudications import folded
from podium.server.refusals import Refusal
from podium.server.rooms.script import Reading
from podium.server.rooms.state import MOST_PROMPTS, Paper, Stage, State, Turn

MOST_SUGGESTIONS = 3


def begin(state: State, reading: Reading, now: float) -> None:
    state.turn.papers = {side: Paper() for side in state.playing}
    state.turn.position = 2
    words = len(f"{reading.bonus.leadin} {reading.part.text}".split())
    state.enter(Stage.FIRST, now, words * reading.word_seconds + 2 * reading.script.answer_seconds)


def answer(state: State, reading: Reading, now: float, side: str, guess: str, prompts: int) -> None:
    """`prompts` is how many the sender had seen, so that a repeat is no reply to a prompt."""
    if side not in state.owing or prompts != len((paper := state.turn.papers[side]).prompted):
        raise Refusal("your team has no answer to give")
    whole, verdict = reading.hear(guess, paper.prompted)
    if verdict is Verdict.PROMPT and len(paper.prompted) < MOST_PROMPTS:
        paper.prompted.append(guess)
        state.due = max(state.due or 0, now + reading.script.answer_seconds)
    elif state.stage is Stage.FIRST:
        paper.first = whole
    else:
        paper.final = whole
    if not state.owing:
        expire(state, reading, now)


def expire(state: State, reading: Reading, now: float) -> None:
    turn = state.turn
    for paper in turn.papers.values():
        if state.stage is Stage.FIRST and paper.first is None and paper.prompted:
            paper.first = paper.prompted[-1]
        paper.prompted = []
    if state.stage is Stage.FIRST and reading.recorded:
        _deal(state, list(reading.recorded))
        state.enter(Stage.FINAL, now, 2 * reading.script.answer_seconds)
        return
    guesses = [said.guess for said in reading.recorded.values()]
    for side, paper in turn.papers.items():
        guesses += [paper.first or "", paper.standing]
        for system in () if paper.first is None else paper.shown:
            counts = state.shown.setdefault(side, {})
            counts[system] = counts.get(system, 0) + 1
    turn.verdicts = {folded(guess): reading.verdict(guess) is Verdict.ACCEPT for guess in guesses}
    state.enter(Stage.REVIEW, now)


def overrule(state: State, guess: str, correct: bool) -> None:
    """A ruling is on the words, so it holds for every team and system that gave them."""
    if state.stage is not Stage.REVIEW or not guess or folded(guess) not in state.turn.verdicts:
        raise Refusal("there is no such answer to rule on")
    state.turn.overruled[folded(guess)] = correct


def is_correct(turn: Turn, guess: str) -> bool:
    return turn.overruled.get(folded(guess), turn.verdicts.get(folded(guess), False))


def points(turn: Turn, reading: Reading) -> dict[str, Decimal]:
    """None until the part is over, since there are no verdicts till then."""
    guesses = {side: paper.standing for side, paper in turn.papers.items()}
    guesses |= {side: said.guess for side, said in reading.recorded.items()}
    worth = reading.rules.bonus_part
    return {side: worth for side, guess in guesses.items() if is_correct(turn, guess)}


def _deal(state: State, systems: list[str]) -> None:
    """Give each team the systems least shown in the room, and then to it, in a random order."""
    total = {each: sum(own.get(each, 0) for own in state.shown.values()) for each in systems}
    papers = list(state.turn.papers.items())
    # A team with no first answer leaves no record, so it goes last, not to upset the balance.
    for side, paper in sorted(papers, key=lambda pair: (pair[1].first is None, random.random())):
        own = state.shown.get(side, {})
        order = {each: (total[each], own.get(each, 0), random.random()) for each in systems}
        paper.shown = sorted(systems, key=order.__getitem__)[:MOST_SUGGESTIONS]
        random.shuffle(paper.shown)
        for each in paper.shown:
            total[each] += 1
