"""The moves of a match. They read no database and no clock, so any process gives one result."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from podium.server.accounts.models import Team
from podium.server.quizbowl.rooms import bonuses, tossups
from podium.server.quizbowl.rooms.script import TurnQuestion
from podium.server.quizbowl.rooms.state import Stage, State, Turn
from podium.server.web.refusals import Refusal

MOST_TEAMS, MOST_SEATS = 16, 200


def turn_points(turn: Turn, question: TurnQuestion) -> dict[str, Decimal]:
    if question.is_tossup:
        return tossups.points(turn.buzzes, question)
    return bonuses.points(turn, question)


@dataclass
class Match:
    """A state at one moment of the room's clock."""

    questions: Sequence[TurnQuestion]
    state: State
    now: float

    @property
    def question(self) -> TurnQuestion:
        return self.questions[self.state.turn.index]

    @property
    def position(self) -> int:
        return tossups.position(self.state, self.question, self.now)

    @property
    def scores(self) -> dict[str, Decimal]:
        sides = [*self.state.teams, *self.question.script.systems]
        earned, banked = turn_points(self.state.turn, self.question), self.state.banked
        return {side: banked.get(side, Decimal(0)) + earned.get(side, 0) for side in sides}

    @property
    def overdue(self) -> bool:
        return (deadline := self.state.deadline) is not None and deadline <= self.now

    def catch_up(self) -> None:
        while self.overdue:
            state = self.state
            state.away = sorted({*state.away, *state.owing}.difference(state.lapsed))
            self._expire()

    # What players do.

    def join(self, browser: str, name: str) -> None:
        state, wanted = self.state, Team.fold(name)
        side = next((s for s, known in state.teams.items() if Team.fold(known) == wanted), None)
        if side is not None and state.seats.get(browser) == side:
            return
        if not state.door_open or state.stage is Stage.OVER:
            raise Refusal("this room is closed to new players; ask its moderator")
        if browser in state.seats and state.stage is not Stage.LOBBY:
            raise Refusal("you cannot change teams during a match")
        if len(state.seats) >= MOST_SEATS or (side is None and len(state.teams) >= MOST_TEAMS):
            raise Refusal(f"a room holds {MOST_TEAMS} teams and {MOST_SEATS} players at most")
        if side is None:
            # A key is never used again, so a move aimed at a removed team cannot hit another.
            state.teams_made += 1
            state.teams[side := f"t{state.teams_made}"] = name
        state.seats[browser] = side
        self._forget_empty_teams()

    def buzz(self, browser: str, step: int) -> None:
        side = self._side(browser)
        self._at(step)
        tossups.buzz(self.state, self.question, self.now, side)

    def answer(self, browser: str, step: int, guess: str, prompts: int) -> None:
        side = self._side(browser)
        self._at(step)
        if self.question.is_tossup:
            tossups.answer(self.state, self.question, self.now, side, guess)
        else:
            bonuses.answer(self.state, self.question, self.now, side, guess, prompts)

    def lapse(self, browser: str, step: int) -> None:
        """A screen has run out of time with nothing to send, so its team needs no grace."""
        side = self._side(browser)
        self._at(step)
        self.state.lapsed = sorted({*self.state.lapsed, side})

    # What the moderator does.

    def advance(self, step: int, *, shut_door: bool = False) -> None:
        """Start the match, go on to the next turn, or stop waiting. The door shuts at the start."""
        self._at(step)
        state = self.state
        state.paused = False
        if state.stage is Stage.LOBBY:
            if not state.playing:
                raise Refusal("a match needs a team")
            state.door_open &= not shut_door
            self._begin(0)
        elif state.stage is Stage.REVIEW:
            state.banked = self.scores
            self._begin(state.turn.index + 1)
        elif state.stage is not Stage.OVER:
            self._expire()

    def end(self, step: int) -> None:
        self._at(step)
        if self.state.stage is not Stage.REVIEW:
            raise Refusal("a match ends between questions")
        self.state.banked = self.scores
        self._begin(len(self.questions))

    def overrule(self, turn: int, target: str, correct: bool) -> None:
        """`target` is the side that buzzed, or on a bonus the answer itself."""
        if turn != self.state.turn.index or self.state.stage in (Stage.LOBBY, Stage.OVER):
            raise Refusal("the match has moved on")
        if self.question.is_tossup:
            tossups.overrule(self.state, self.question, self.now, target, correct)
        else:
            bonuses.overrule(self.state, target, correct)

    def hold(self, seconds: float) -> None:
        """Put off the start of a turn that has just begun."""
        self.state.since += seconds
        self.state.due = (self.state.due or 0) + seconds

    def pause(self, paused: bool) -> None:
        self.state.paused = paused

    def set_door(self, is_open: bool) -> None:
        self.state.door_open = is_open

    def remove(self, side: str) -> None:
        self.state.seats = {seat: team for seat, team in self.state.seats.items() if team != side}
        self._forget_empty_teams()

    @property
    def devices(self) -> Counter[str]:
        return Counter(self.state.seats.values())

    def _side(self, browser: str) -> str:
        if browser not in self.state.seats:
            raise Refusal("join a team first", status=403)
        side = self.state.seats[browser]
        self.state.away = [each for each in self.state.away if each != side]
        return side

    def _at(self, step: int) -> None:
        if step != self.state.step:
            raise Refusal("the match has moved on")

    def _begin(self, index: int) -> None:
        if index == len(self.questions):
            self.state.turn = Turn(index=self.state.turn.index)
            self.state.enter(Stage.OVER, self.now)
        else:
            self.state.turn = Turn(index=index)
            begin = tossups.begin if self.question.is_tossup else bonuses.begin
            begin(self.state, self.question, self.now)

    def _expire(self) -> None:
        expire = tossups.expire if self.question.is_tossup else bonuses.expire
        expire(self.state, self.question, self.now)

    def _forget_empty_teams(self) -> None:
        if self.state.stage is Stage.LOBBY:
            self.state.teams = {side: self.state.teams[side] for side in self.state.playing}
