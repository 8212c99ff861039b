"""What a browser may see of a match. Everything that a room sends is built here.

Until a question is over, that is no later token, no answer line, no length, and nothing of a
system's commit. The moderator may also be a player or a projector, and sees no more.
"""

from decimal import Decimal
from typing import Any

from podium.server.quizbowl.answer_lines import answer_line_html
from podium.server.quizbowl.rooms import bonuses, tossups
from podium.server.quizbowl.rooms.match import Match, turn_points
from podium.server.quizbowl.rooms.script import TurnQuestion
from podium.server.quizbowl.rooms.state import BonusAnswers, Buzz, Stage, State, Turn

Json = dict[str, Any]

_COUNTED_DOWN = (Stage.ANSWERING, Stage.FIRST, Stage.FINAL)


def view(match: Match, side: str | None, *, admitted: bool) -> Json:
    """For a team or, with no side, an onlooker. One who is not admitted sees no question."""
    state, question = match.state, match.question
    owing = tossups.waiting(state) if question.is_tossup else state.owing
    # Systems' points tell of their results on the questions.
    scores = match.scores if admitted else dict.fromkeys(state.teams, Decimal(0))
    devices = match.devices
    seen: Json = {
        "step": state.step,
        "stage": state.stage,
        "paused": state.paused,
        "door": state.door_open,
        "you": side,
        "sides": [
            {
                "side": each,
                "name": name_of(each, state, question),
                "system": each not in state.teams,
                "points": points_text(points) if admitted else "",
                "devices": devices[each],
                "waiting": each in owing,
            }
            for each, points in sorted(scores.items(), key=lambda pair: -pair[1])
        ],
    }
    if not admitted or state.stage in (Stage.LOBBY, Stage.OVER):
        return seen
    if state.stage in _COUNTED_DOWN:
        seen["seconds"] = round(max(0, (state.due or 0) - match.now), 2)
    if state.stage is Stage.REVIEW:
        return seen | recap(state.turn, state, question) | {"last": question is match.questions[-1]}
    seen |= _question(question, match.position)
    if question.is_tossup:
        return seen | {"buzzes": [_buzz(each, state, question) for each in state.turn.buzzes]}
    if answers := state.turn.team_answers.get(side or ""):
        seen["ours"] = answers.model_dump(exclude={"shown"})
        seen["suggestions"] = _suggestions(answers, question)
    return seen


def tokens(question: TurnQuestion, start: int, end: int) -> list[str | None]:
    """A tossup's tokens after one position and up to another. A picture is None, a pause blank."""
    return [None if t.kind == "image" else t.text for t in question.tossup.tokens[start:end]]


def recap(turn: Turn, state: State, question: TurnQuestion) -> Json:
    """The whole of a turn that is over."""
    earned = {side: points_text(each) for side, each in turn_points(turn, question).items()}
    seen = _question(question, turn.position) | {"answer": answer_line_html(question.answer.line)}
    if question.is_tossup:
        buzzed = {each.side for each in turn.buzzes}
        late = [
            Buzz(side=side, position=said.position, guess=said.guess, correct=said.correct)
            for side, said in question.recorded.items()
            if said.position and side not in buzzed
        ]
        seen["buzzes"] = [
            _buzz(each, state, question)
            | {"late": each.side not in buzzed, "points": earned.get(each.side)}
            for each in (*turn.buzzes, *sorted(late, key=lambda each: each.position))
        ]
        return seen

    def judged(guess: str) -> Json:
        return {"guess": guess, "correct": bonuses.is_correct(turn, guess)}

    # Suggestions stay unnamed even now, or a team would learn whose to trust.
    seen["team_answers"] = [
        {
            "side": side,
            "name": state.teams[side],
            "first": judged(answers.first or ""),
            "suggestions": [judged(question.recorded[system].guess) for system in answers.shown],
            "final": judged(answers.standing),
            "points": earned.get(side),
        }
        for side, answers in turn.team_answers.items()
    ]
    return seen


def name_of(side: str, state: State, question: TurnQuestion) -> str:
    return state.teams[side] if side in state.teams else question.script.systems[side].name


def points_text(points: Decimal) -> str:
    return f"{points.normalize():f}"


def _question(question: TurnQuestion, position: int) -> Json:
    ref = question.ref
    if question.is_tossup:
        title = f"Tossup {ref.number}"
        return {"turn": question.index, "title": title, "tokens": tokens(question, 0, position)}
    return {
        "turn": question.index,
        "title": f"Bonus {ref.number}, part {ref.part}",
        "leadin": question.bonus.leadin,
        "part": question.part.text,
        "pictures": list(question.pictures),
    }


def _buzz(buzz: Buzz, state: State, question: TurnQuestion) -> Json:
    return buzz.model_dump() | {"name": name_of(buzz.side, state, question)}


def _suggestions(answers: BonusAnswers, question: TurnQuestion) -> list[Json]:
    offered = {"guess", "confidence", "explanation"}
    return [question.recorded[system].model_dump(include=offered) for system in answers.shown]
