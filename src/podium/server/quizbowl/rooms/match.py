"""The moves of a match. They read no database and no clock, so any process gives one result."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from podium.files import quote
from podium.quizbowl.human_rules import HumanRules, TeamRecord
from podium.server.quizbowl.rooms import bonuses, lineups, points, tossups
from podium.server.quizbowl.rooms.script import Script, TurnQuestion
from podium.server.quizbowl.rooms.state import NO_QUESTION, TYPED, Stage, State, Turn
from podium.server.web.refusals import Refusal

_SENDING_SECONDS = 0.6
"""A screen sends what has been typed when this much time is left."""


@dataclass
class Match:
    """A state at one moment of the room's clock. `played` gives its finished turns, in order."""

    questions: Sequence[TurnQuestion]
    state: State
    now: float
    played: Callable[[], list[Turn]] = list
    corrected: list[Turn] = field(default_factory=list)
    """The earlier turns that a move has changed."""

    @property
    def question(self) -> TurnQuestion:
        return self.questions[self.state.turn.index]

    @property
    def script(self) -> Script:
        return self.question.script

    @property
    def human_rules(self) -> HumanRules | None:
        return self.script.human_rules

    @property
    def position(self) -> int:
        return tossups.position(self.state, self.question, self.now)

    @property
    def scores(self) -> dict[str, Decimal]:
        sides = [*self.state.teams, *(() if self.human_rules else self.script.systems)]
        totals = points.add_up([(self.state.turn, self.question)], self.state.banked)
        return {side: totals.get(side, Decimal(0)) for side in sides}

    @property
    def following(self) -> TurnQuestion | None:
        """What comes after this turn. The Human Rules pass over a bonus that nobody won."""
        later = self.questions[self.state.turn.index + 1 :]
        all_play = not self.human_rules or self._bonus_team is not None
        return next((each for each in later if all_play or each.is_tossup), None)

    @property
    def overdue(self) -> bool:
        return (deadline := self.state.deadline) is not None and deadline <= self.now

    def catch_up(self) -> None:
        while self.overdue:
            state = self.state
            if not state.hurried:
                state.away = sorted({*state.away, *state.owing}.difference(state.lapsed))
            self._expire()

    def side_of(self, browser: str, named: str = "") -> str:
        """The team that a move is for: the browser's own, or one that the moderator has `named`."""
        state = self.state
        if named and named not in state.hall:
            raise Refusal("the moderator cannot play for that team")
        if not (side := named or state.seats.get(browser)):
            raise Refusal("join a team first", status=403)
        state.away = [each for each in state.away if each != side]
        return side

    # What teams do.

    def pick(self, side: str, step: int, system: str) -> None:
        self._at(step)
        lineups.pick(self.state, self.script, self.now, side, system)

    def buzz(self, side: str, step: int, system: str = "") -> None:
        self._at(step)
        tossups.buzz(self.state, self.question, self.now, side, system)

    def answer(self, side: str, step: int, guess: str, prompts: int) -> None:
        state = self.state
        if step != state.step or state.stage not in TYPED:
            raise Refusal(f"the answer {quote(guess)} came too late, and does not count")
        if self.question.is_tossup:
            tossups.answer(state, self.question, self.now, side, guess)
        else:
            bonuses.answer(state, self.question, self.now, side, guess, prompts)

    def choose(self, side: str, step: int, *, look: bool) -> None:
        self._at(step)
        bonuses.choose(self.state, self.question, self.now, side, look=look)

    def lapse(self, side: str, step: int) -> None:
        """A screen has run out of time with nothing to send, so its team needs no grace."""
        self._at(step)
        self.state.lapsed = sorted({*self.state.lapsed, side})

    # What the moderator does.

    def start(self, records: Mapping[str, TeamRecord], *, shut_door: bool) -> None:
        """Under the Human Rules the door always shuts, since a seat shows a team's secrets."""
        state = self.state
        if not state.playing:
            raise Refusal("a match needs a team")
        state.paused = False
        state.door_open &= not (shut_door or self.human_rules)
        if self.human_rules:
            lineups.begin_draft(state, self.script, self.human_rules, self.now, records)
        else:
            self._begin(self.question)

    def advance(self, step: int) -> None:
        """Go on to the next turn, or stop waiting."""
        self._at(step)
        state = self.state
        state.paused = False
        if state.stage is Stage.BREAK:
            self._begin(self.question)
        elif state.stage is Stage.REVIEW:
            self._leave_turn(self.following)
        elif state.stage in TYPED and set(state.owing) & set(state.seats.values()):
            state.hurried, state.due = True, min(state.due or 0, self.now + _SENDING_SECONDS)
        elif state.stage not in NO_QUESTION:
            self._expire()

    def take_back(self, step: int) -> None:
        """Undo a slip: the picks of the draft, an unanswered buzz, or a bonus's first answer."""
        self._at(step)
        if self.state.stage in NO_QUESTION:
            lineups.draft_again(self.state, self.script, self.now)
        else:
            take_back = tossups.take_back if self.question.is_tossup else bonuses.take_back
            take_back(self.state, self.question, self.now)

    def end(self, step: int) -> None:
        self._at(step)
        if self.state.stage is not Stage.REVIEW and not self.at_half_time:
            raise Refusal("a match ends between questions")
        self._leave_turn(None)

    @property
    def at_half_time(self) -> bool:
        return self.state.stage is Stage.BREAK and self.state.turn.index > 0

    def overrule(self, turn: int, target: str, correct: bool | None) -> None:
        """`target` is the side that buzzed or, on a bonus, the answer. None leaves that unruled."""
        state = self.state
        if turn != state.turn.index or state.stage in NO_QUESTION:
            self._correct(turn, target, correct)
        elif self.question.is_tossup:
            tossups.overrule(state, self.question, self.now, target, bool(correct))
        else:
            bonuses.overrule(state.turn, target, correct)

    def hold(self, seconds: float) -> None:
        """Put off the start of a turn that has just begun."""
        self.state.since += seconds
        self.state.due = (self.state.due or 0) + seconds

    def _correct(self, index: int, target: str, correct: bool | None) -> None:
        """Change a verdict of an earlier turn, and add the totals up again. Nothing is replayed."""
        state, in_play = self.state, self.state.stage not in NO_QUESTION
        turns = {each.index: each for each in self.played()}
        if in_play:
            turns[state.turn.index] = state.turn
        if index not in turns:
            raise Refusal("that question has not been played")
        changed, question = [turn := turns[index]], self.questions[index]
        if not question.is_tossup:
            bonuses.overrule(turn, target, correct)
        else:
            tossups.buzz_of(turn, target).correct = bool(correct)
            if self.human_rules:
                changed += self._move_bonus(turn, list(turns.values()))
        self.corrected += [each for each in changed if each is not state.turn]
        earlier = (each for each in turns.values() if each is not state.turn)
        state.banked = points.add_up((each, self.questions[each.index]) for each in earlier)

    def _move_bonus(self, tossup: Turn, turns: Sequence[Turn]) -> list[Turn]:
        """The parts that another team played are void, and the winner gets any that are left."""
        winner = tossup.winner.side if tossup.winner else None
        number = self.questions[tossup.index].ref.number
        if self.question.ref.number == number:
            self.state.bonus_team = winner
        parts = [
            t for t in turns if t.team_answers and self.questions[t.index].ref.number == number
        ]
        for part in parts:
            part.void = winner not in part.team_answers
        return parts

    @property
    def _bonus_team(self) -> str | None:
        if not self.question.is_tossup:
            return self.state.bonus_team
        return winner.side if (winner := self.state.turn.winner) else None

    def _at(self, step: int) -> None:
        if step != self.state.step:
            raise Refusal("the match has moved on")

    def _leave_turn(self, following: TurnQuestion | None) -> None:
        state = self.state
        state.banked, state.bonus_team = self.scores, self._bonus_team
        if following is None:
            state.turn, state.requests = Turn(index=state.turn.index), {}
            state.enter(Stage.OVER, self.now)
        elif following.is_tossup and following.ref.number - 1 == self.script.half_time_after:
            state.turn = Turn(index=following.index)
            state.enter(Stage.BREAK, self.now)
        else:
            self._begin(following)

    def _begin(self, question: TurnQuestion) -> None:
        self.state.turn = Turn(index=question.index)
        (tossups.begin if question.is_tossup else bonuses.begin)(self.state, question, self.now)

    def _expire(self) -> None:
        expire = tossups.expire if self.question.is_tossup else bonuses.expire
        expire(self.state, self.question, self.now)
