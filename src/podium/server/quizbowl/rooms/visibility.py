"""What a browser may see of a match. Everything that a room sends is built here.

Until a question is over, that is no later token, no answer line, no length, and nothing of a
system's commit. A system's confidence goes only to the seats of the team that it advises, and its
bonus answer to nobody until that team has looked. The moderator may also be a player, or have a
laptop that the whole hall sees, and so sees no more of the game than an onlooker. The exception is
a system that a team with no device controls, which a moderator who is in no team watches for it.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, Self

from podium.quizbowl.human_rules import Earned
from podium.server.quizbowl.answer_lines import answer_line_html
from podium.server.quizbowl.rooms import bonuses, lineups, points, tossups
from podium.server.quizbowl.rooms.match import Match
from podium.server.quizbowl.rooms.script import RecordedSystem, TurnQuestion
from podium.server.quizbowl.rooms.state import NO_QUESTION, TYPED, Buzz, Mode, Stage, State, Turn

Json = dict[str, Any]


@dataclass(frozen=True)
class Viewer:
    """All that decides what a screen gets. Screens with equal viewers get the same."""

    side: str | None = None
    admitted: bool = True
    """It may see the questions."""
    moderator: bool = False
    asked_for: str | None = None
    """The team that it is waiting to be let into."""
    public_phases: frozenset[int] = frozenset()
    """The phases whose results anyone may see."""

    def at(self, state: State, browser: str, *, screen: bool = False) -> Self:
        """With a browser's seat. A projector has none, even in a player's browser."""
        side = state.seats.get(browser)
        admitted = self.admitted or side is not None
        if screen:
            return replace(self, admitted=admitted, moderator=False)
        return replace(self, admitted=admitted, side=side, asked_for=state.requests.get(browser))


def view(match: Match, viewer: Viewer) -> Json:
    state, question = match.state, match.question
    seen: Json = {
        "step": state.step,
        "stage": state.stage,
        "paused": state.paused,
        "door": state.door_open,
        "you": viewer.side,
        "sides": list(_sides(match, viewer)),
    }
    if viewer.asked_for:
        seen["asked_for"] = viewer.asked_for
    if viewer.moderator:
        seen["requests"] = [{"id": id_, "team": team} for id_, team in state.requests.items()]
        seen["can_draft_again"] = lineups.can_draft_again(state)
    if not viewer.admitted:
        return seen
    if match.human_rules and state.stage in (Stage.LOBBY, Stage.DRAFT):
        seen["pool"] = [
            _on_offer(system, each, state, viewer) for system, each in match.script.systems.items()
        ]
    if state.stage in NO_QUESTION:
        return seen | {"half_time": match.at_half_time}
    if state.stage in (*TYPED, Stage.CHOICE):
        seen["seconds"] = round(max(0, (state.due or 0) - match.now), 2)
    if state.stage is Stage.REVIEW:
        return seen | recap(state.turn, state, question) | {"last": match.following is None}
    seen |= _question(question, position := match.position)
    if question.is_tossup:
        buzzes = [_buzz(each, state, question) for each in state.turn.buzzes]
        return seen | {"buzzes": buzzes} | _outputs(state, question, position, viewer)
    return seen | _part(match, viewer)


def reading(state: State, question: TurnQuestion, start: int, end: int, viewer: Viewer) -> Json:
    """What is new as a tossup is read, after one position and up to another."""
    new = {"after": start, "tokens": _tokens(question, start, end)}
    return new | _outputs(state, question, end, viewer)


def shows_picture(match: Match, turn: int, position: int, played: bool) -> bool:
    """A bonus that nobody won was never shown, and may yet be asked in another match."""
    return played or (turn == match.state.turn.index and position <= match.position)


def scoresheet(match: Match, turns: Sequence[Turn]) -> Iterator[Json]:
    """The finished turns, with each side's total after each."""
    totals: dict[str, Decimal] = {}
    for turn in turns:
        question = match.questions[turn.index]
        seen = recap(turn, match.state, question)
        rows = seen["buzzes" if question.is_tossup else "team_answers"]
        if not (question.is_tossup or match.human_rules):
            rows += _systems_answers(turn, question, match.state)
        totals = points.add_up([(turn, question)], totals)
        for row in rows:
            row["total"] = _points_text(totals.get(row["side"], Decimal(0)))
        pictures = [at for at, path in question.pictures.items() if path and path.is_file()]
        yield seen | {"rows": rows, "pictures": pictures[:: 1 if question.is_tossup else -1]}


def recap(turn: Turn, state: State, question: TurnQuestion) -> Json:
    """The whole of a turn that is over."""
    earned, human_rules = points.earned(turn, question), question.script.human_rules
    seen = _question(question, turn.position) | {"answer": answer_line_html(question.answer.line)}
    if question.is_tossup:
        buzzed = {each.system or each.side for each in turn.buzzes}
        late = [
            tossups.commit_of(system, state, question)
            for system in (state.lineup if human_rules else question.recorded)
            if question.recorded[system].position and system not in buzzed
        ]
        seen["buzzes"] = [
            _buzz(each, state, question) | {"late": False} | _earned(earned[each.side])
            for each in turn.buzzes
        ] + [
            _buzz(each, state, question) | {"late": True, "points": None}
            for each in sorted(late, key=lambda each: each.position)
        ]
        return seen

    def suggestion(system: str) -> Json:
        """The practice game's stay unnamed even now, or a team would learn whose to trust."""
        name = {"name": question.script.systems[system].name} if human_rules else {}
        return _judged(turn, question.recorded[system].guess) | name

    seen["team_answers"] = [
        {
            "side": side,
            "name": state.teams[side],
            "first": _judged(turn, answers.first or ""),
            "suggestions": list(map(suggestion, answers.shown)),
            "final": _judged(turn, answers.standing),
            **_earned(earned[side]),
        }
        for side, answers in turn.team_answers.items()
    ]
    return seen


def _sides(match: Match, viewer: Viewer) -> Iterator[Json]:
    """Best first, but for the Human Rules' two teams, which keep their places and their buttons."""
    state, question = match.state, match.question
    # Systems' points tell of their results on the questions.
    scores = match.scores if viewer.admitted else dict.fromkeys(state.teams, Decimal(0))
    devices, owing = Counter(state.seats.values()), state.owing
    waiting = tossups.waiting(state) if question.is_tossup else owing
    for side in scores if match.human_rules else sorted(scores, key=lambda each: -scores[each]):
        seen: Json = {
            "side": side,
            "name": _name(side, state, question),
            "system": side not in state.teams or side == state.automatic,
            "points": _points_text(scores[side]) if viewer.admitted else "",
            "devices": devices[side],
            "waiting": side in waiting,
            "owes": side in owing,
        }
        if match.human_rules and viewer.admitted:
            seen["can_mute"] = lineups.can_mute(state, question, side)
            seen["systems"] = [
                _system(each, match.script.systems[each]) | {"mode": state.lineup[each].mode}
                for each in state.systems_of(side)
            ]
        yield seen


def _system(key: str, system: RecordedSystem) -> Json:
    scale = _points_text(system.scale)
    return {"system": key, "name": system.name, "class": system.size_class, "scale": scale}


def _on_offer(key: str, system: RecordedSystem, state: State, viewer: Viewer) -> Json:
    shown = (f for f in system.figures if state.figures_shown or f.phase in viewer.public_phases)
    figures, place = next(shown, None), state.lineup.get(key)
    return _system(key, system) | {
        "figures": figures and figures.model_dump(exclude={"phase"}),
        "secret": figures is None or figures is not system.figures[0],
        "taken_by": place and state.teams[place.side],
    }


def _outputs(state: State, question: TurnQuestion, position: int, viewer: Viewer) -> Json:
    """The latest of each controlled system that the viewer may watch."""
    neutral, rules = viewer.moderator and not viewer.side, question.script.human_rules
    hidden = {} if rules and rules.show_guesses else {"guess": None}
    outputs = {
        system: (latest := question.recorded[system].latest(position)) and latest._asdict() | hidden
        for side in (state.without_devices if neutral else [viewer.side])
        for system in state.systems_of(side, Mode.CONTROLLED)
    }
    return {"outputs": outputs} if outputs else {}


def _part(match: Match, viewer: Viewer) -> Json:
    """Under the Human Rules a team answers aloud, and in a hall it looks at the projector."""
    team_answers, question, seen = match.state.turn.team_answers, match.question, {}
    side = next(iter(team_answers)) if match.human_rules else viewer.side
    if side is None or (answers := team_answers.get(side)) is None:
        return {}
    if match.human_rules:
        seen["playing"] = side
    offered = {"guess", "explanation", *(["confidence"] if side == viewer.side else [])}
    suggestions = [
        question.recorded[system].model_dump(include=offered)
        | ({"name": match.script.systems[system].name} if match.human_rules else {})
        for system in (answers.shown if viewer.side in (side, None) or viewer.moderator else ())
    ]
    return seen | {"ours": answers.model_dump(exclude={"shown"}), "suggestions": suggestions}


def _systems_answers(turn: Turn, question: TurnQuestion, state: State) -> list[Json]:
    """Their words would tell whose each suggestion was, and so wait for the end of the match."""
    earned, over = points.earned(turn, question), state.stage is Stage.OVER
    return [
        {"side": system, "name": question.script.systems[system].name}
        | _earned(earned[system])
        | ({"said": _judged(turn, said.guess)} if over else {})
        for system, said in question.recorded.items()
    ]


def _question(question: TurnQuestion, position: int) -> Json:
    ref = question.ref
    if question.is_tossup:
        title = f"Tossup {ref.number}"
        return {"turn": question.index, "title": title, "tokens": _tokens(question, 0, position)}
    return {
        "turn": question.index,
        "title": f"Bonus {ref.number}, part {ref.part}",
        "leadin": question.bonus.leadin,
        "part": question.part.text,
        "pictures": list(question.pictures),
    }


def _tokens(question: TurnQuestion, start: int, end: int) -> list[str | None]:
    """A picture is None, and a pause is blank."""
    return [None if t.kind == "image" else t.text for t in question.tossup.tokens[start:end]]


def _buzz(buzz: Buzz, state: State, question: TurnQuestion) -> Json:
    by = {"by": question.script.systems[buzz.system].name} if buzz.system else {}
    return buzz.model_dump(exclude={"system"}) | {"name": _name(buzz.side, state, question)} | by


def _judged(turn: Turn, guess: str) -> Json:
    return {"guess": guess, "correct": bonuses.is_correct(turn, guess)}


def _earned(earned: Earned) -> Json:
    return {"points": _points_text(earned.points), "why": earned.why}


def _name(side: str, state: State, question: TurnQuestion) -> str:
    return state.teams[side] if side in state.teams else question.script.systems[side].name


def _points_text(total: Decimal) -> str:
    return f"{total.normalize():zf}"
