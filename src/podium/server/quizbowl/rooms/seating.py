"""Who is in a room: teams, their devices, and those who wait at the door."""

from podium.quizbowl.human_rules import TEAMS, HumanRules
from podium.server.accounts.models import Team
from podium.server.quizbowl.rooms.state import Stage, State
from podium.server.web.refusals import Refusal

MOST_TEAMS, MOST_SEATS, MOST_REQUESTS = 16, 200, 30


def join(state: State, rules: HumanRules | None, browser: str, name: str) -> None:
    """Take a seat or, at a shut door, ask the moderator for one."""
    side = _named(state, name)
    if side is not None and state.seats.get(browser) == side:
        return
    if browser in state.seats and (state.stage is not Stage.LOBBY or not state.door_open):
        raise Refusal("you cannot change teams now")
    _check_space(state, rules, side)
    if not state.door_open:
        if len(state.requests) >= MOST_REQUESTS and browser not in state.requests:
            raise Refusal("too many people are waiting to be let in; ask the moderator")
        state.requests[browser] = state.teams.get(side or "", name)
    elif rules and list(state.seats.values()).count(side or "") >= rules.players_a_team:
        raise Refusal(f"a team has {rules.players_a_team} players at most")
    else:
        _seat(state, browser, name)


def answer_request(state: State, rules: HumanRules | None, browser: str, *, admit: bool) -> None:
    """The moderator may admit one to a full team, whose dead phone still holds its seat."""
    if (name := state.requests.pop(browser, None)) is not None and admit:
        _check_space(state, rules, _named(state, name))
        _seat(state, browser, name)


def add_team(state: State, rules: HumanRules | None, name: str) -> str:
    """A team that needs no device."""
    if rules is None or state.stage is not Stage.LOBBY:
        raise Refusal("teams are added in the lobby of a Human Rules match")
    side = _named(state, name)
    _check_space(state, rules, side)
    state.hall = sorted({*state.hall, side := side or new_team(state, name)})
    return side


def remove(state: State, side: str) -> None:
    """During a match the team keeps its points, and only its devices go."""
    state.seats = {seat: team for seat, team in state.seats.items() if team != side}
    if state.stage is Stage.LOBBY:
        state.hall = [each for each in state.hall if each != side]
    _forget_empty_teams(state)


def new_team(state: State, name: str) -> str:
    """A key is never used again, so a move aimed at a removed team cannot hit another."""
    state.teams_made += 1
    state.teams[side := f"t{state.teams_made}"] = name
    return side


def _named(state: State, name: str) -> str | None:
    wanted = Team.fold(name)
    return next((side for side, known in state.teams.items() if Team.fold(known) == wanted), None)


def _check_space(state: State, rules: HumanRules | None, side: str | None) -> None:
    most = TEAMS if rules else MOST_TEAMS
    if state.stage is Stage.OVER:
        raise Refusal("this match is over")
    if side is not None and side == state.automatic:
        raise Refusal("that team is for systems only")
    if len(state.seats) >= MOST_SEATS or (side is None and len(state.teams) >= most):
        raise Refusal(f"this room holds {most} teams and {MOST_SEATS} players at most")


def _seat(state: State, browser: str, name: str) -> None:
    state.seats[browser] = _named(state, name) or new_team(state, name)
    state.requests.pop(browser, None)
    _forget_empty_teams(state)


def _forget_empty_teams(state: State) -> None:
    if state.stage is Stage.LOBBY:
        state.teams = {side: state.teams[side] for side in state.playing}
