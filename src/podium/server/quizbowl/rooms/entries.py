"""A room's records of every kind in one shape, so that a file and the site can be compared."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db.models import QuerySet

from podium.quizbowl.adjudications import folded
from podium.server.accounts.models import Team
from podium.server.quizbowl.rooms.models import (
    Consultation,
    DraftEntry,
    Room,
    Suggestion,
    TeamBuzz,
    TeamTotal,
)

AnyRecord = DraftEntry | TeamBuzz | Consultation | TeamTotal
KINDS: dict[type[AnyRecord], str] = {
    DraftEntry: "draft",
    TeamBuzz: "buzz",
    Consultation: "bonus",
    TeamTotal: "total",
}


class RuledAnswer(NamedTuple):
    """An answer to a bonus part, and the attribute of `owner` that holds a moderator's word."""

    guess: str
    owner: Consultation | Suggestion
    attribute: str

    @property
    def ruled(self) -> bool | None:
        ruled: bool | None = getattr(self.owner, self.attribute)
        return ruled


@dataclass(eq=False)
class Entry:
    """One record, stored or not. Only a bonus part has suggestions."""

    record: AnyRecord
    suggestions: list[Suggestion] = field(default_factory=list)

    @property
    def kind(self) -> str:
        return KINDS[type(self.record)]

    @property
    def key(self) -> tuple[object, ...]:
        """What a room has only one of."""
        match record := self.record:
            case DraftEntry():
                return self.kind, record.submission_id
            case TeamBuzz():
                return self.kind, record.qid, Team.fold(record.team)
            case Consultation():
                return self.kind, record.qid, record.part, Team.fold(record.team)
        return self.kind, Team.fold(record.team)

    @property
    def answers(self) -> dict[object, RuledAnswer]:
        """A bonus part's answers: `first`, `final`, and each suggestion by its entry's id."""
        if not isinstance(record := self.record, Consultation):
            return {}
        return {
            "first": RuledAnswer(record.first, record, "first_ruled"),
            "final": RuledAnswer(record.final, record, "final_ruled"),
            **{one.submission_id: RuledAnswer(one.guess, one, "ruled") for one in self.suggestions},
        }

    @property
    def likeness(self) -> tuple[object, ...]:
        """What stays the same when a bonus part is copied under another room's name."""
        return self.key, *((slot, folded(each.guess)) for slot, each in self.answers.items())

    def rows(self) -> list[dict[str, Any]]:
        """Its values by column, in a row for each suggestion."""
        record = self.record
        cells: dict[str, Any] = {"kind": self.kind, "team": record.team}
        match record:
            case DraftEntry():
                cells |= {"submission": record.submission_id, "pick": record.pick}
            case TeamBuzz():
                cells |= {"qid": record.qid, "submission": record.submission_id}
                cells |= {"position": record.position, "answer": record.guess}
                cells |= {"verdict": record.correct}
            case TeamTotal():
                cells |= {"points": int(p) if (p := record.points).is_integer() else p}
            case Consultation():
                cells |= {"qid": record.qid, "part": record.part}
                cells |= {"first_answer": record.first, "first_verdict": record.first_ruled}
                cells |= {"final_answer": record.final, "final_verdict": record.final_ruled}
        return [
            cells
            | {"submission": one.submission_id, "suggestion": one.guess}
            | {"suggestion_verdict": one.ruled, "confidence": one.confidence}
            | {"explanation": one.explanation}
            for one in self.suggestions
        ] or [cells]

    def __str__(self) -> str:
        match record := self.record:
            case DraftEntry():
                picked = f"pick {record.pick}, by {record.team}" if record.pick else "not picked"
                return f"{record.submission.name} in the draft: {picked}"
            case TeamBuzz():
                return f"{record.team}'s buzz on {record.qid}: “{record.guess}”"
            case Consultation():
                said = f"“{record.first}”, then “{record.final}”"
                return f"{record.team} on {record.qid}, part {record.part}: {said}"
        return f"{record.team}'s total of {record.points:g}"


def stored(rooms: QuerySet[Room]) -> Iterator[Entry]:
    """Each kind in turn, in the order of play."""
    yield from map(Entry, DraftEntry.objects.filter(room__in=rooms))
    yield from map(Entry, TeamBuzz.objects.filter(room__in=rooms))
    parts = Consultation.objects.filter(room__in=rooms).prefetch_related("suggestions")
    yield from (Entry(each, list(each.suggestions.all())) for each in parts.iterator(500))
    yield from map(Entry, TeamTotal.objects.filter(room__in=rooms))
