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
    paper = state.turn.papers.get(side)
    if paper is None or side not in waiting(state) or prompts != len(paper.prompted):
        raise Refusal("your team has no answer to give")
    if state.stage is Stage.FIRST:
        paper.first = guess
    else:
        whole, verdict = reading.hear(guess, paper.prompted)
        if verdict is Verdict.PROMPT and len(paper.prompted) < MOST_PROMPTS:
            paper.prompted.append(guess)
            state.deadline = max(state.deadline or 0, now + reading.script.answer_seconds)
        else:
            paper.final = whole
    if not waiting(state):
        expire(state, reading, now)


def expire(state: State, reading: Reading, now: float) -> None:
    turn = state.turn
    if state.stage is Stage.FIRST and reading.recorded:
        _deal(state, list(reading.recorded))
        state.enter(Stage.FINAL, now, 2 * reading.script.answer_seconds)
        return
    for side, paper in turn.papers.items():
        for guess in (paper.first or "", paper.standing):
            turn.verdicts[folded(guess)] = reading.verdict(guess) is Verdict.ACCEPT
        for system in paper.shown if paper.played else ():
            counts = state.shown.setdefault(side, {})
            counts[system] = counts.get(system, 0) + 1
    turn.verdicts |= {folded(said.guess): said.correct for said in reading.recorded.values()}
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


def waiting(state: State) -> list[str]:
    """The teams that still owe an answer at this stage."""
    if state.stage not in (Stage.FIRST, Stage.FINAL):
        return []
    return [
        side
        for side, paper in state.turn.papers.items()
        if side in state.playing
        and (paper.first if state.stage is Stage.FIRST else paper.final) is None
    ]


def _deal(state: State, systems: list[str]) -> None:
    """Give each team the systems least shown in the room, and then to it, in a random order."""
    total = {each: sum(own.get(each, 0) for own in state.shown.values()) for each in systems}
    papers = list(state.turn.papers.items())
    # A team that is away leaves no record, so it is dealt last and cannot upset the balance.
    for side, paper in sorted(papers, key=lambda pair: (not pair[1].played, random.random())):
        own = state.shown.get(side, {})
        order = {each: (total[each], own.get(each, 0), random.random()) for each in systems}
        paper.shown = sorted(systems, key=order.__getitem__)[:MOST_SUGGESTIONS]
        random.shuffle(paper.shown)
        for each in paper.shown:
            total[each] += 1
