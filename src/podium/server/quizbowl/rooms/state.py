"""Where a match stands. Times are on the room's own clock, which stops when nobody can hear."""

from decimal import Decimal
from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

MOST_PROMPTS = 2
GRACE_SECONDS = 20


class Stage(StrEnum):
    LOBBY = "lobby"
    READING = "reading"
    ANSWERING = "answering"
    RULING = "ruling"
    """A verdict shows for a moment before it takes effect, so that it can be overruled."""
    FIRST = "first"
    FINAL = "final"
    REVIEW = "review"
    OVER = "over"


class Buzz(BaseModel):
    """A side is a team or a system, by its key. `correct` is None until it has answered."""

    side: str
    position: int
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


class State(BaseModel):
    format: Literal[1] = 1
    stage: Stage = Stage.LOBBY
    step: int = 0
    """Goes up with each stage. A move names its step, so a late or repeated one does nothing."""
    since: float = 0
    due: float | None = None
    """When this stage's time is up."""
    lapsed: list[str] = []
    """Teams whose screens have shown that it is."""
    away: list[str] = []
    """Teams that have not been heard from since they last let the grace run out."""
    paused: bool = False
    door_open: bool = True
    teams: dict[str, str] = {}
    teams_made: int = 0
    seats: dict[str, str] = {}
    """Each browser's team."""
    banked: dict[str, Decimal] = {}
    """Points from before this turn."""
    shown: dict[str, dict[str, int]] = {}
    """How often each team has been shown each system."""
    turn: Turn = Turn()

    @property
    def running(self) -> bool:
        return self.due is not None and not self.paused

    @property
    def owing(self) -> list[str]:
        """The teams that have an answer to give."""
        if self.stage is Stage.ANSWERING:
            return [self.turn.buzzes[-1].side]
        return [
            side
            for side, answers in self.turn.team_answers.items()
            if side in self.seats.values()
            and {Stage.FIRST: answers.first, Stage.FINAL: answers.final}.get(self.stage, "") is None
        ]

    @property
    def deadline(self) -> float | None:
        """A team that is silent as its time ends may have lost its connection, and gets longer."""
        silent = set(self.owing).difference(self.lapsed, self.away)
        return self.due + GRACE_SECONDS if silent and self.due is not None else self.due

    @property
    def playing(self) -> list[str]:
        seated = set(self.seats.values())
        return [side for side in self.teams if side in seated]

    def enter(self, stage: Stage, now: float, seconds: float | None = None) -> None:
        self.stage, self.step, self.since = stage, self.step + 1, now
        self.due, self.lapsed = None if seconds is None else now + seconds, []
