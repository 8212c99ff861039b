"""What a browser posts to a room, read into a move of its match."""

from collections.abc import Callable
from functools import partial

from django.http import QueryDict

from podium.files import InputError
from podium.server.quizbowl.rooms import forms, lineups, records, seating
from podium.server.quizbowl.rooms.match import Match
from podium.server.quizbowl.rooms.models import Room
from podium.server.quizbowl.rooms.script import LONGEST_ANSWER, one_line
from podium.server.quizbowl.rooms.state import Stage
from podium.server.web.forms import cleaned
from podium.server.web.refusals import Refusal

Move = Callable[[Match], object]
TeamMove = Callable[[Match, str], object]


def parse(given: QueryDict, room: Room, browser: str, moderates: Callable[[], bool]) -> Move:
    """A team's move is for the browser's own team, unless the moderator names a `side`."""
    if given.get("action") == "join":
        if not browser:
            raise Refusal("playing needs cookies; allow them, and reload the page", status=403)
        team = cleaned(forms.JoinForm(given))["team"]
        return lambda match: seating.join(match.state, match.human_rules, browser, team)
    named, own = given.get("side", ""), _teams_move(given, browser)
    if (named or own is None) and not moderates():
        raise Refusal("this is for the room's moderator", status=403)
    if own is None:
        return _moderators_move(given, room)
    return lambda match: own(match, match.side_of(browser, named))


def _teams_move(given: QueryDict, browser: str) -> TeamMove | None:
    match action := given.get("action"):
        case "buzz" | "pick":
            move = Match.buzz if action == "buzz" else Match.pick
            return partial(move, **cleaned(forms.SystemMoveForm(given)))
        case "answer":
            return partial(_answer, browser=browser, **cleaned(forms.AnswerForm(given)))
        case "look" | "stand":
            return partial(Match.choose, look=action == "look", **cleaned(forms.StepForm(given)))
        case "lapse":
            return partial(Match.lapse, **cleaned(forms.StepForm(given)))
        case "mode":
            mode = cleaned(forms.ModeForm(given))
            return lambda match, side: lineups.set_mode(match.state, match.question, side, **mode)
    return None


def _answer(
    match: Match, side: str, *, browser: str, id: str, step: int, guess: str, prompts: int
) -> None:
    """An answer that is sent again, because its reply was lost, was not late."""
    if not id or match.state.taken.get(browser) != id:
        match.answer(side, step, one_line(guess, LONGEST_ANSWER), prompts)
        match.state.taken[browser] = id


def _moderators_move(given: QueryDict, room: Room) -> Move:
    target = given.get("target", "")
    match action := given.get("action"):
        case "next":
            return partial(_next, room=room, **cleaned(forms.StepForm(given)))
        case "end" | "undo":
            move = Match.end if action == "end" else Match.take_back
            return partial(move, **cleaned(forms.StepForm(given)))
        case "figures" if room.by_organiser:
            return lambda match: setattr(match.state, "figures_shown", True)
        case "overrule":
            return partial(Match.overrule, **cleaned(forms.RulingForm(given)))
        case "add":
            team = cleaned(forms.JoinForm(given))["team"]
            return lambda match: seating.add_team(match.state, match.human_rules, team)
        case "remove":
            return lambda match: seating.remove(match.state, target)
        case "admit" | "decline":
            answer = partial(seating.answer_request, browser=target, admit=action == "admit")
            return lambda match: answer(match.state, match.human_rules)
        case "pause" | "resume":
            return lambda match: setattr(match.state, "paused", action == "pause")
        case "open" | "shut":
            return lambda match: setattr(match.state, "door_open", action == "open")
    raise InputError("there is no such move")


def _next(match: Match, room: Room, step: int) -> None:
    if (match.state.stage, match.state.step) != (Stage.LOBBY, step):
        match.advance(step)
        return
    standings = records.wins_and_losses(room.phase) if room.human_rules else {}
    guarded = not (room.practice and room.phase.questions_public)
    match.start({team: record for team, (_, record) in standings.items()}, shut_door=guarded)
