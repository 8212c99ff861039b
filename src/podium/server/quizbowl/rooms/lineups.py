"""Teams' systems under the Human Rules: the draft, and each system's mode."""

import random
from collections.abc import Mapping

from podium.quizbowl.human_rules import TEAMS, HumanRules, TeamRecord
from podium.server.accounts.models import Team
from podium.server.quizbowl.rooms.script import Script, TurnQuestion
from podium.server.quizbowl.rooms.state import Mode, Stage, State, Teammate
from podium.server.web.refusals import Refusal


def begin_draft(
    state: State, script: Script, rules: HumanRules, now: float, records: Mapping[str, TeamRecord]
) -> None:
    """The worse record makes all its picks first, and chance decides between equal ones."""
    if len(state.teams) != TEAMS:
        raise Refusal(f"a Human Rules match needs {TEAMS} teams")

    def order(side: str) -> tuple[object, ...]:
        record = records.get(Team.fold(state.teams[side]), TeamRecord())
        return side == state.automatic, record.share, random.random()

    state.hall = state.playing  # Both teams stay in the match, whatever becomes of their devices.
    _offer_picks(state, script, rules, now, min(state.teams, key=order))


def draft_again(state: State, script: Script, now: float) -> None:
    """Forget the picks, and keep the order."""
    if not (script.human_rules and can_draft_again(state)):
        raise Refusal("a draft can be done again only after a pick, and before the first tossup")
    first, state.lineup = next(iter(state.lineup.values())).side, {}
    _offer_picks(state, script, script.human_rules, now, first)


def can_draft_again(state: State) -> bool:
    unplayed = state.stage in (Stage.DRAFT, Stage.BREAK) and state.turn.index == 0
    return unplayed and bool(state.lineup)


def pick(state: State, script: Script, now: float, side: str, system: str) -> None:
    """With no system, a team that has one gives up its other picks."""
    if state.stage is not Stage.DRAFT or state.pickers[0] != side:
        raise Refusal("it is not your team's pick")
    if system in on_offer(state, script):
        state.lineup[system] = Teammate(side=state.pickers.pop(0))
    elif system:
        raise Refusal("that system is not on offer")
    elif state.systems_of(side):
        state.pickers = [each for each in state.pickers if each != side]
    else:
        raise Refusal("a team needs a system")
    _go_on(state, script, now)


def on_offer(state: State, script: Script) -> list[str]:
    return [system for system in script.systems if system not in state.lineup]


def set_mode(state: State, question: TurnQuestion, side: str, system: str, mode: Mode) -> None:
    if system not in state.systems_of(side):
        raise Refusal("that is not your team's system")
    if state.lineup[system].mode is mode:
        return
    if state.stage is not Stage.BREAK:
        if mode is not Mode.MUTED:
            raise Refusal("modes change before the first tossup and at half time")
        if not can_mute(state, question, side):
            raise Refusal("a system is muted between tossups, by a team that has a mute left")
        state.mutes.append(side)
    state.lineup[system].mode = mode


def can_mute(state: State, question: TurnQuestion, side: str) -> bool:
    rules = question.script.human_rules
    between = state.stage in (Stage.REVIEW, Stage.FIRST, Stage.CHOICE, Stage.FINAL)
    return rules is not None and between and state.mutes.count(side) < rules.mutes_a_game


def _offer_picks(state: State, script: Script, rules: HumanRules, now: float, first: str) -> None:
    [second] = set(state.teams) - {first}
    # From a small pool, the first team must leave the second its share.
    most = min(rules.systems_a_team, (len(script.systems) + 1) // TEAMS)
    state.pickers = [first] * most + [second] * rules.systems_a_team
    _go_on(state, script, now)


def _go_on(state: State, script: Script, now: float) -> None:
    """A team with no people takes the most accurate systems that are left."""
    while state.pickers and state.pickers[0] == state.automatic and on_offer(state, script):
        best = max(on_offer(state, script), key=lambda each: script.systems[each].accuracy)
        state.lineup[best] = Teammate(side=state.pickers.pop(0))
    state.enter(Stage.DRAFT if state.pickers and on_offer(state, script) else Stage.BREAK, now)
