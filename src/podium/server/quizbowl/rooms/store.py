"""Matches in the database. A move is one transaction under the room's lock, so it is never lost.

A room's clock runs only while some server says, each second, that it is being watched. So after a
crash, or when every connection has dropped, the match stands where it stood.
"""

import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

from django.db import connection, transaction
from django.db.models import F
from django.db.models.functions import Greatest, Least

from podium.quizbowl.referee import Referee
from podium.server.quizbowl.definition import Settings
from podium.server.quizbowl.key import read_key
from podium.server.quizbowl.rooms import records
from podium.server.quizbowl.rooms.match import Match
from podium.server.quizbowl.rooms.models import Room
from podium.server.quizbowl.rooms.script import Script, TurnQuestion
from podium.server.quizbowl.rooms.state import State

CHANNEL = "podium_rooms"
BEAT_SECONDS = 1.0
_UNWATCHED_SECONDS = 2.0


@dataclass(frozen=True)
class Clock:
    seconds: float
    ticked_at: float
    running: bool

    @classmethod
    def of(cls, room: Room) -> "Clock":
        return cls(room.clock, room.ticked_at, room.running)

    def at(self, moment: float) -> float:
        passed = min(max(moment - self.ticked_at, 0), _UNWATCHED_SECONDS)
        return self.seconds + (passed if self.running else 0)


@dataclass(frozen=True)
class Snapshot:
    """A match as it was committed. Nothing may change its state."""

    code: str
    version: int
    questions: Sequence[TurnQuestion]
    state: State
    clock: Clock

    def now(self) -> Match:
        return Match(self.questions, self.state, self.clock.at(time.time()))


@lru_cache(maxsize=256)
def questions_of(code: str) -> list[TurnQuestion]:
    room = Room.objects.select_related("edition").get(code=code)
    script, key = Script.model_validate_json(room.script), read_key(room.edition.key)
    rules = Settings.of(room.edition).scoring
    referee = Referee(key, rules, "matcher", script.adjudications)
    return [TurnQuestion(script, at, key, rules, referee) for at in range(len(script.refs))]


def read(code: str) -> Snapshot:
    room = Room.objects.defer("script").get(code=code)
    state = State.model_validate_json(room.state)
    return Snapshot(code, room.version, questions_of(code), state, Clock.of(room))


def move(code: str, make: Callable[[Match], object] = lambda _: None) -> Snapshot:
    """Catch up with the clock and make one move, or raise its Refusal and change nothing."""
    questions = questions_of(code)
    with transaction.atomic():
        rooms = Room.objects.select_for_update(no_key=True).defer("script")
        room, moment = rooms.get(code=code), time.time()
        now = Clock.of(room).at(moment)
        played = partial(records.played_turns, room)
        match = Match(questions, State.model_validate_json(room.state), now, played)
        for change in (Match.catch_up, make, Match.catch_up):
            with records.keeping(room, match):
                change(match)
        state = match.state.model_dump_json()
        changed = state != room.state
        room.state, room.version = state, room.version + changed
        room.clock, room.ticked_at, room.running = now, moment, match.state.running
        room.save(update_fields=("state", "version", "clock", "ticked_at", "running"))
        if changed and connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_notify(%s, %s)", [CHANNEL, f"{code} {room.version}"])
    return Snapshot(code, room.version, questions, match.state, Clock.of(room))


def beat(codes: Collection[str]) -> dict[str, tuple[int, Clock]]:
    """Keep watched rooms' clocks going, and give each room's version and clock."""
    watched = Room.objects.filter(code__in=codes)
    if watched.filter(running=True).exists():
        with transaction.atomic():
            # A room that is locked is being moved, which winds its clock too.
            free = watched.filter(running=True).select_for_update(skip_locked=True, no_key=True)
            held, moment = list(free.values_list("pk", flat=True)), time.time()
            passed = Least(Greatest(moment - F("ticked_at"), 0.0), _UNWATCHED_SECONDS)
            Room.objects.filter(pk__in=held).update(clock=F("clock") + passed, ticked_at=moment)
    rows = watched.values_list("code", "version", "clock", "ticked_at", "running")
    return {row[0]: (row[1], Clock(*row[2:])) for row in rows}
