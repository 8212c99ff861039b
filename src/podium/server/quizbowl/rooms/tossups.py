"""Reading a tossup to a room: buzzes, answers, prompts and the systems' commits."""

import random
from bisect import bisect_right

from podium.quizbowl import Verdict
from podium.server.quizbowl.rooms.script import TurnQuestion
from podium.server.quizbowl.rooms.state import MOST_PROMPTS, Buzz, Mode, Stage, State, Turn
from podium.server.web.refusals import Refusal

_READY_SECONDS = 1.0
_RULING_SECONDS = 2.5
_LAST_CALL_SECONDS = 5.0


def begin(state: State, question: TurnQuestion, now: float) -> None:
    state.turn.read = -_READY_SECONDS
    _read_on(state, question, now)


def position(state: State, question: TurnQuestion, now: float) -> int:
    """How many tokens have been revealed. Reading never passes a system's commit."""
    if state.stage is not Stage.READING:
        return state.turn.position
    reached = bisect_right(question.ends, state.turn.read + now - state.since)
    return max(state.turn.position, min(reached, _next_stop(state, question)[0]))


def next_token_at(state: State, question: TurnQuestion, now: float) -> float | None:
    at = position(state, question, now)
    if state.stage is not Stage.READING or at >= _next_stop(state, question)[0]:
        return None
    return state.since + question.ends[at] - state.turn.read


def buzz(state: State, question: TurnQuestion, now: float, side: str, system: str) -> None:
    """A person's buzz, for their own answer or for a controlled system's latest."""
    at = position(state, question, now)
    if state.stage is not Stage.READING or state.paused or not at:
        raise Refusal("nothing is being read")
    if side not in waiting(state):
        raise Refusal("your team has had its buzz")
    _stop(state, question, now)
    if not system:
        state.turn.buzzes.append(Buzz(side=side, position=at))
        state.enter(Stage.ANSWERING, now, question.script.answer_seconds)
        return
    if system not in state.systems_of(side, Mode.CONTROLLED):
        raise Refusal("your team does not control that system", status=422)
    if (output := question.recorded[system].latest(at)) is None:
        raise Refusal("that system has no answer now", status=422)
    correct = question.verdict(output.guess, at) is Verdict.ACCEPT
    state.turn.buzzes.append(
        Buzz(side=side, system=system, position=at, guess=output.guess, correct=correct)
    )
    state.enter(Stage.RULING, now, _RULING_SECONDS)


def take_back(state: State, question: TurnQuestion, now: float) -> None:
    """Forget a buzz that was a slip. Reading waits a moment, for the buzz that was meant."""
    if state.stage is not Stage.ANSWERING:
        raise Refusal("a buzz can be taken back only until it is answered")
    state.turn.buzzes.pop()
    state.turn.read -= _RULING_SECONDS
    _read_on(state, question, now)


def answer(state: State, question: TurnQuestion, now: float, side: str, guess: str) -> None:
    if state.stage is not Stage.ANSWERING or (last := state.turn.buzzes[-1]).side != side:
        raise Refusal("your team has not buzzed")
    last.guess, verdict = question.judge_typed(guess, last.prompted, last.position)
    if verdict is Verdict.PROMPT and len(last.prompted) < MOST_PROMPTS and not state.hurried:
        last.prompted.append(guess)
        state.enter(Stage.ANSWERING, now, question.script.answer_seconds)
    else:
        last.correct = verdict is Verdict.ACCEPT
        state.enter(Stage.RULING, now, _RULING_SECONDS)


def expire(state: State, question: TurnQuestion, now: float) -> None:
    if state.stage is Stage.ANSWERING:
        state.turn.buzzes[-1].correct = False
        state.enter(Stage.RULING, now, _RULING_SECONDS)
    elif state.stage is Stage.RULING and state.turn.winner is None:
        _read_on(state, question, now)
    elif state.stage is Stage.READING and (stop := _next_stop(state, question))[1]:
        at, systems = stop
        state.turn.position, state.turn.read = at, question.ends[at]
        state.turn.buzzes.append(commit_of(random.choice(systems), state, question))
        state.enter(Stage.RULING, now, _RULING_SECONDS)
    else:
        state.turn.position = len(question.tossup.tokens)
        state.enter(Stage.REVIEW, now)


def overrule(state: State, question: TurnQuestion, now: float, side: str, correct: bool) -> None:
    """Once the answer has been shown the tossup cannot go on, and only its points move."""
    found = buzz_of(state.turn, side)
    was_answering, found.correct = found.correct is None, correct
    if state.stage is Stage.RULING or (
        state.stage is not Stage.REVIEW and (correct or was_answering)
    ):
        _stop(state, question, now)
        # A team that was answering when an earlier buzz was accepted has not used its turn.
        state.turn.buzzes = [each for each in state.turn.buzzes if each.correct is not None]
        state.enter(Stage.RULING, now, _RULING_SECONDS)


def buzz_of(turn: Turn, side: str) -> Buzz:
    if (found := next((each for each in turn.buzzes if each.side == side), None)) is None:
        raise Refusal("that side has not buzzed")
    return found


def commit_of(system: str, state: State, question: TurnQuestion) -> Buzz:
    """A system's recorded commit, as its team's buzz or, in the practice game, as its own."""
    said, place = question.recorded[system], state.lineup.get(system)
    return Buzz(
        side=place.side if place else system,
        system=system if place else None,
        position=said.position or 0,
        guess=said.guess,
        correct=said.correct,
    )


def waiting(state: State) -> list[str]:
    """The teams that can still buzz."""
    buzzed = {each.side for each in state.turn.buzzes}
    return [side for side in state.playing if side not in buzzed]


def _next_stop(state: State, question: TurnQuestion) -> tuple[int, list[str]]:
    """The next position at which systems buzz, and which do; or the end, and none."""
    buzzed = {each.side for each in state.turn.buzzes}
    if question.script.human_rules:
        sides = (side for side in state.teams if side not in buzzed)
        free = [system for side in sides for system in state.systems_of(side, Mode.AUTONOMOUS)]
    else:
        free = [system for system in question.recorded if system not in buzzed]
    commits = {system: at for system in free if (at := question.recorded[system].position)}
    first = min(commits.values(), default=len(question.tossup.tokens))
    return first, [system for system, at in commits.items() if at == first]


def _stop(state: State, question: TurnQuestion, now: float) -> None:
    if state.stage is Stage.READING:
        state.turn.position = position(state, question, now)
        state.turn.read += now - state.since


def _read_on(state: State, question: TurnQuestion, now: float) -> None:
    """A system buzzes once its token has had its time, so a person who is as early goes first."""
    at, systems = _next_stop(state, question)
    seconds = max(0, question.ends[at] - state.turn.read) + (0 if systems else _LAST_CALL_SECONDS)
    state.enter(Stage.READING, now, seconds if waiting(state) else 0)
