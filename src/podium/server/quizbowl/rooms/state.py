"""Where a match stands. Times are on the room's own clock, which stops when nobody can hear."""

from decimal import Decimal
from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

MOST_PROMPTS = 2
GRACE_SECONDS = 20
_GRACE_WHEN_HURRIED = 2


class Stage(StrEnum):
    LOBBY = "lobby"
    DRAFT = "draft"
    BREAK = "break"
    """Before the first tossup and at half time, when teams set their systems' modes."""
    READING = "reading"
    ANSWERING = "answering"
    RULING = "ruling"
    """A verdict shows for a moment before it takes effect, so that it can be overruled."""
    FIRST = "first"
    CHOICE = "choice"
    """The team stands by its first answer, or looks at its systems'."""
    FINAL = "final"
    REVIEW = "review"
    OVER = "over"


TYPED = (Stage.ANSWERING, Stage.FIRST, Stage.FINAL)
NO_QUESTION = (Stage.LOBBY, Stage.DRAFT, Stage.BREAK, Stage.OVER)


class Mode(StrEnum):
    AUTONOMOUS = "autonomous"
    CONTROLLED = "controlled"
    MUTED = "muted"


class Teammate(BaseModel):
    """A drafted system's place."""

    side: str
    mode: Mode = Mode.AUTONOMOUS


class Buzz(BaseModel):
    """A side is a team or a system, by its key. `correct` is None until it has answered."""

    side: str
    position: int
    system: str | None = None
    """The team's drafted system that buzzed, if no person did."""
    guess: str = ""
    prompted: list[str] = []
    correct: bool | None = None


class BonusAnswers(BaseModel):
    """A team's work on a bonus part. An answer is None until given, and blank for a pass."""

    first: str | None = None
    shown: list[str] = []
    prompted: list[str] = []
    final: str | None = None

    @property
    def standing(self) -> str:
        return (self.first or "") if self.final is None else self.final


class Turn(BaseModel):
    model_config = ConfigDict(serialize_by_alias=True)

    index: int = 0
    position: int = 0
    """Tokens revealed when this stage began."""
    read: float = 0
    """Seconds of the tossup that had been read by then."""
    buzzes: list[Buzz] = []
    team_answers: dict[str, BonusAnswers] = Field({}, alias="papers")
    """By team. The alias is its name in stored rooms."""
    verdicts: dict[str, bool] = {}
    """On a bonus part, by folded guess."""
    overruled: dict[str, bool] = {}
    void: bool = False
    """A bonus part whose team has lost the tossup by a correction."""

    @property
    def winner(self) -> Buzz | None:
        return next((each for each in self.buzzes if each.correct), None)


class State(BaseModel):
    format: Literal[1, 2] = 2
    stage: Stage = Stage.LOBBY
    step: int = 0
    """Goes up with each stage. A move names its step, so a late or repeated one does nothing."""
    since: float = 0
    due: float | None = None
    """When this stage's time is up."""
    hurried: bool = False
    """The moderator has cut this stage short, and screens are sending what has been typed."""
    lapsed: list[str] = []
    """Teams whose screens have shown that time is up."""
    away: list[str] = []
    """Teams that have not been heard from since they last let the grace run out."""
    paused: bool = False
    door_open: bool = True
    teams: dict[str, str] = {}
    teams_made: int = 0
    seats: dict[str, str] = {}
    """Each browser's team."""
    requests: dict[str, str] = {}
    """The browsers that wait at a shut door, and the names of the teams that they ask for."""
    taken: dict[str, str] = {}
    """The id of each browser's last answer, by which a repeat is told from one that is late."""
    banked: dict[str, Decimal] = {}
    """The sum of the earlier turns' points. A correction adds them all up again."""
    shown: dict[str, dict[str, int]] = {}
    """How often each team has been shown each system."""
    turn: Turn = Turn()

    # The rest are for the Human Rules.
    hall: list[str] = []
    """Teams that play even with no device, through the moderator."""
    automatic: str | None = None
    """The team that has no people."""
    pickers: list[str] = []
    """The team that has each remaining pick."""
    lineup: dict[str, Teammate] = {}
    """The drafted systems, in the order of their picks."""
    mutes: list[str] = []
    """A team for each mute that has been used."""
    bonus_team: str | None = None
    """The winner of the last tossup."""
    figures_shown: bool = False
    """An organiser has let the draft see this phase's figures, though they are not public."""

    @field_validator("format")
    @classmethod
    def _upgraded(cls, _: int) -> int:
        """Format 2 only adds keys, whose defaults are right for a room of format 1."""
        return 2

    @property
    def running(self) -> bool:
        return self.due is not None and not self.paused

    @property
    def playing(self) -> list[str]:
        """The teams that have people."""
        present = {*self.seats.values(), *self.hall}
        return [side for side in self.teams if side in present]

    @property
    def without_devices(self) -> set[str]:
        """The teams that play only through the moderator."""
        return set(self.hall).difference(self.seats.values())

    @property
    def owing(self) -> list[str]:
        """The teams that have an answer to give, or a choice to make."""
        if self.stage is Stage.ANSWERING:
            return [self.turn.buzzes[-1].side]
        if self.stage is Stage.DRAFT:
            return self.pickers[:1]
        if self.stage not in (Stage.FIRST, Stage.CHOICE, Stage.FINAL):
            return []
        playing = self.playing
        return [
            side
            for side, answers in self.turn.team_answers.items()
            if side in playing
            and (answers.first if self.stage is Stage.FIRST else answers.final) is None
        ]

    @property
    def deadline(self) -> float | None:
        """A team that is silent as its time ends may have lost its connection, and gets longer."""
        if self.due is None:
            return None
        silent = set(self.owing).difference(self.lapsed)
        if self.hurried:
            return self.due + (_GRACE_WHEN_HURRIED if silent else 0)
        if silent & self.without_devices:
            return None  # The moderator is typing for it, and keeps its time.
        return self.due + (GRACE_SECONDS if silent.difference(self.away) else 0)

    def systems_of(self, side: str | None, mode: Mode | None = None) -> list[str]:
        return [
            system
            for system, place in self.lineup.items()
            if place.side == side and mode in (None, place.mode)
        ]

    def enter(self, stage: Stage, now: float, seconds: float | None = None) -> None:
        self.stage, self.step, self.since = stage, self.step + 1, now
        self.due, self.lapsed = None if seconds is None else now + seconds, []
        self.hurried = False
