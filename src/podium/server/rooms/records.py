"""What a room leaves behind: its finished turns, and the consultations behind the human awards."""

from collections.abc import Iterable, Sequence

from podium.quizbowl.adjudications import folded
from podium.server.models import Consultation, PlayedTurn, Room, Suggestion
from podium.server.rooms.match import Match


def keep(room: Room, match: Match) -> None:
    """Store the turn that has just ended, or store it again after an overruling."""
    state, reading = match.state, match.reading
    turn, (_, qid, part) = state.turn, reading.cue
    PlayedTurn.objects.update_or_create(
        room=room, index=turn.index, defaults={"turn": turn.model_dump_json()}
    )
    if reading.is_tossup:
        return
    room.consultations.filter(qid=qid, part=part).delete()
    add(
        (
            Consultation(
                room=room,
                team=state.teams[side],
                qid=qid,
                part=part,
                first=paper.first,
                first_ruled=turn.overruled.get(folded(paper.first)),
                final=paper.standing,
                final_ruled=turn.overruled.get(folded(paper.standing)),
            ),
            [
                Suggestion(
                    submission_id=reading.script.systems[system].submission,
                    guess=(said := reading.recorded[system]).guess,
                    ruled=turn.overruled.get(folded(said.guess)),
                    confidence=said.confidence,
                    explanation=said.explanation,
                )
                for system in paper.shown
            ],
        )
        for side, paper in turn.papers.items()
        if paper.first is not None  # Or nobody knows what the suggestions changed.
    )


def add(records: Iterable[tuple[Consultation, Sequence[Suggestion]]]) -> None:
    listed = list(records)
    Consultation.objects.bulk_create((consultation for consultation, _ in listed), 500)
    for consultation, suggestions in listed:
        for suggestion in suggestions:
            suggestion.consultation = consultation
    Suggestion.objects.bulk_create((each for _, shown in listed for each in shown), 500)
