"""What each side earns in a turn, and why. Every total is a sum of these."""

from collections.abc import Iterable
from decimal import Decimal

from podium.quizbowl import human_rules
from podium.quizbowl.human_rules import Earned, HumanRules, RuledBuzz
from podium.quizbowl.rules import commit_points, quartile
from podium.server.quizbowl.rooms.bonuses import is_correct
from podium.server.quizbowl.rooms.script import TurnQuestion
from podium.server.quizbowl.rooms.state import Turn

_NOTHING = Decimal(0)


def earned(turn: Turn, question: TurnQuestion) -> dict[str, Earned]:
    """A bonus part earns nothing until it is over, since it has no verdicts till then."""
    if not (question.is_tossup or turn.verdicts):
        return {}
    if rules := question.script.human_rules:
        return (_human_tossup if question.is_tossup else _human_part)(turn, question, rules)
    return (_practice_tossup if question.is_tossup else _practice_part)(turn, question)


def add_up(
    turns: Iterable[tuple[Turn, TurnQuestion]], start: dict[str, Decimal] | None = None
) -> dict[str, Decimal]:
    totals = dict(start or {})
    for turn, question in turns:
        for side, each in earned(turn, question).items():
            totals[side] = totals.get(side, _NOTHING) + each.points
    return totals


def _human_tossup(turn: Turn, question: TurnQuestion, rules: HumanRules) -> dict[str, Earned]:
    systems = question.script.systems
    buzzes = {
        each.side: RuledBuzz(each.correct, systems[each.system].scale if each.system else None)
        for each in turn.buzzes
        if each.correct is not None
    }
    return dict(zip(buzzes, human_rules.tossup_points(buzzes.values(), rules), strict=True))


def _human_part(turn: Turn, question: TurnQuestion, rules: HumanRules) -> dict[str, Earned]:
    [(side, answers)] = turn.team_answers.items()
    if turn.void:
        return {side: Earned(_NOTHING, "void, since the team did not win the tossup")}
    own = is_correct(turn, answers.first or "")
    suggested = [is_correct(turn, question.recorded[system].guess) for system in answers.shown]
    final = is_correct(turn, answers.standing) if answers.standing else None
    return {side: human_rules.part_points(rules, own=own, suggested=suggested, final=final)}


def _practice_tossup(turn: Turn, question: TurnQuestion) -> dict[str, Earned]:
    found, won = {}, False
    for buzz in turn.buzzes:
        if won:
            found[buzz.side] = Earned(_NOTHING, "void, since an earlier buzz was right")
        elif buzz.correct:
            found[buzz.side], won = _commit(buzz.position, question), True
        elif buzz.correct is not None:
            found[buzz.side] = Earned(Decimal(-question.rules.penalty), "wrong")
    return found


def _commit(position: int, question: TurnQuestion) -> Earned:
    """As for systems, a buzz between decision points counts at the next."""
    rules = question.rules
    length, stops = len(question.tossup.tokens), question.tossup.decision_points(rules)
    counted = next((stop for stop in stops if stop >= position), length)
    quarter = quartile(counted, length)
    why = f"right: {rules.base}, + {rules.quartile_bonus[quarter - 1]} in quarter {quarter}"
    power = f", + {rules.power} for the power" if counted == stops[0] else ""
    return Earned(Decimal(commit_points(counted, length, stops[0], rules)), why + power)


def _practice_part(turn: Turn, question: TurnQuestion) -> dict[str, Earned]:
    guesses = {side: answers.standing for side, answers in turn.team_answers.items()}
    guesses |= {side: said.guess for side, said in question.recorded.items()}
    right, wrong = Earned(question.rules.bonus_part, "right"), Earned(_NOTHING, "wrong")
    return {side: right if is_correct(turn, guess) else wrong for side, guess in guesses.items()}
