"""calls.jsonl, the write-ahead journal of a run: its lines, and what they add up to.

A point is entered before it is asked, and again with its outcome. One that was entered and has no
outcome was lost by the host, and is asked again.
"""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

from podium.arena.failures import Cause
from podium.arena.limits import Limits
from podium.arena.runs.totals import Outcome, Totals
from podium.arena.systems.interface import Kind
from podium.models import Usage

JOURNAL = "calls.jsonl"
MOST_LOSSES = 3

Point = tuple[Kind, int, int]
"""A kind of question, its place among them from 0, and a token position or a part's number."""

_encode = json.JSONEncoder(allow_nan=False).encode


class Journal:
    """Each method that takes in an event gives the line to write for it.

    `known` has the outcomes, from earlier sittings, of the questions that have no row yet.
    """

    def __init__(self, limits: Limits) -> None:
        self.totals = Totals(limits)
        self.known: dict[Point, Outcome] = {}
        self._unanswered: Counter[Point] = Counter()

    def enter(self, point: Point) -> bytes:
        self.totals.asked_again += point in self._unanswered
        self._unanswered[point] += 1
        return b'{"point": ["%b", %d, %d]}\n' % (point[0].encode(), *point[1:])

    def record(self, point: Point, outcome: Outcome) -> bytes:
        self._add(point, outcome)
        return json_line({"point": point, **outcome._asdict()})

    def spend(self, tokens: Mapping[str, Usage]) -> bytes:
        for model, used in tokens.items():
            self.totals.add_tokens(model, used)
        return json_line({"tokens": {model: asdict(used) for model, used in tokens.items()}})

    def lost_too_often(self, point: Point) -> bool:
        return self._unanswered[point] >= MOST_LOSSES

    def fail(self, point: Point) -> bytes:
        """The evaluation fails here. Whoever resumes it starts every count of losses afresh."""
        self._unanswered = Counter(dict.fromkeys(self._unanswered, 0))
        return json_line({"lost_too_often": point})

    def read(self, line: bytes, played: Mapping[Kind, int]) -> None:
        """Take in a line of an earlier sitting. `played` counts the questions that have rows."""
        fields = json.loads(line)
        if "tokens" in fields:
            self.spend({model: Usage(**used) for model, used in fields["tokens"].items()})
        elif "lost_too_often" in fields:
            self.fail(fields["lost_too_often"])
        else:
            kind, place, at = fields.pop("point")
            point, unfinished = (kind, place, at), place >= played[kind]
            if not fields:
                self.enter(point)
            elif (outcome := Outcome(**fields)).failure == Cause.INTERRUPTED:
                # A row is never rewritten, but until there is one the point can be asked again.
                if not unfinished:
                    self.totals.interrupted.add(point)
            else:
                self._add(point, outcome)
                if unfinished:
                    self.known[point] = outcome

    def _add(self, point: Point, outcome: Outcome) -> None:
        self.totals.interrupted.discard(point)
        self._unanswered.pop(point, None)
        self.totals.add(outcome)


def has_answers(journal: Path) -> bool:
    """Whether any call was answered. Quotes are escaped in JSON, so no guess can pass for a key."""
    if not journal.exists():
        return False
    with journal.open("rb") as lines:
        return any(b'"output": {' in line and b'"failure": "' not in line for line in lines)


def json_line(fields: Mapping[str, object]) -> bytes:
    return _encode(fields).encode() + b"\n"
