"""What a browser may see of a match. Everything that a room sends is built here.

Until a question is over, that is no later token, no answer line, no length, and nothing of a
system's commit. The moderator may also be a player or a projector, and sees no more.
"""

from decimal import Decimal
from typing import Any

from podium.server.rooms import bonuses, tossups
from podium.server.rooms.match import Match, turn_points
from podium.server.rooms.script import Reading
from podium.server.rooms.state import Buzz, Paper, Stage, State, Turn
from podium.server.templatetags.figures import answer_line

Json = dict[str, Any]

_COUNTED_DOWN = (Stage.ANSWERING, Stage.FIRST, Stage.FINAL)


def view(match: Match, side: str | None, *, admitted: bool) -> Json:
    """For a team or, with no side, an onlooker. One who is not admitted sees no question."""
    state, reading = match.state, match.reading
    owing = tossups.waiting(state) if reading.is_tossup else state.owing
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
                "name": name_of(each, state, reading),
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
        return seen | recap(state.turn, state, reading) | {"last": reading is match.readings[-1]}
    seen |= _question(reading, match.position)
    if reading.is_tossup:
        return seen | {"buzzes": [_buzz(each, state, reading) for each in state.turn.buzzes]}
    if paper := state.turn.papers.get(side or ""):
        seen["paper"] = paper.model_dump(exclude={"shown"})
        seen["suggestions"] = _suggestions(paper, reading)
    return seen


def tokens(reading: Reading, start: int, end: int) -> list[str | None]:
    """A tossup's tokens after one position and up to another. A picture is None, a pause blank."""
    return [None if t.kind == "image" else t.text for t in reading.tossup.tokens[start:end]]


def recap(turn: Turn, state: State, reading: Reading) -> Json:
    """The whole of a turn that is over."""
    earned = {side: points_text(each) for side, each in turn_points(turn, reading).items()}
    seen = _question(reading, turn.position) | {"answer": answer_line(reading.answer.line)}
    if reading.is_tossup:
        buzzed = {each.side for each in turn.buzzes}
        late = [
            Buzz(side=side, position=said.position, guess=said.guess, correct=said.correct)
            for side, said in reading.recorded.items()
            if said.position and side not in buzzed
        ]
        seen["buzzes"] = [
            _buzz(each, state, reading)
            | {"late": each.side not in buzzed, "points": earned.get(each.side)}
            for each in (*turn.buzzes, *sorted(late, key=lambda each: each.position))
        ]
        return seen

    def judged(guess: str) -> Json:
        return {"guess": guess, "correct": bonuses.is_correct(turn, guess)}

    # Suggestions stay unnamed even now, or a team would learn whose to trust.
    seen["papers"] = [
        {
            "side": side,
            "name": state.teams[side],
            "first": judged(paper.first or ""),
            "suggestions": [judged(reading.recorded[system].guess) for system in paper.shown],
            "final": judged(paper.standing),
            "points": earned.get(side),
        }
        for side, paper in turn.papers.items()
    ]
    return seen


def name_of(side: str, state: State, reading: Reading) -> str:
    return state.teams[side] if side in state.teams else reading.script.systems[side].name


def points_text(points: Decimal) -> str:
    return f"{points.normalize():f}"


def _question(reading: Reading, position: int) -> Json:
    cue = reading.cue
    if reading.is_tossup:
        title = f"Tossup {cue.number}"
        return {"turn": reading.index, "title": title, "tokens": tokens(reading, 0, position)}
    return {
        "turn": reading.index,
        "title": f"Bonus {cue.number}, part {cue.part}",
        "leadin": reading.bonus.leadin,
        "part": reading.part.text,
        "pictures": list(reading.pictures),
    }


def _buzz(buzz: Buzz, state: State, reading: Reading) -> Json:
    return buzz.model_dump() | {"name": name_of(buzz.side, state, reading)}


def _suggestions(paper: Paper, reading: Reading) -> list[Json]:
    offered = {"guess", "confidence", "explanation"}
    return [reading.recorded[system].model_dump(include=offered) for system in paper.shown]
