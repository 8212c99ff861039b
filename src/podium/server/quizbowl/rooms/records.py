"""What a room leaves behind: its finished turns, and the consultations behind the human awards."""

from collections.abc import Iterable, Sequence

from podium.quizbowl.adjudications import folded
from podium.server.quizbowl.rooms.match import Match
from podium.server.quizbowl.rooms.models import Consultation, PlayedTurn, Room, Suggestion


def keep(room: Room, match: Match) -> None:
    """Store the turn that has just ended, or store it again after an overruling."""
    state, question = match.state, match.question
    turn, (_, qid, part) = state.turn, question.ref
    PlayedTurn.objects.update_or_create(
        room=room, index=turn.index, defaults={"turn": turn.model_dump_json()}
    )
    if question.is_tossup:
        return
    room.consultations.filter(qid=qid, part=part).delete()
    add(
        (
            Consultation(
                room=room,
                team=state.teams[side],
                qid=qid,
                part=part,
                first=answers.first,
                first_ruled=turn.overruled.get(folded(answers.first)),
                final=answers.standing,
                final_ruled=turn.overruled.get(folded(answers.standing)),
            ),
            [
                Suggestion(
                    submission_id=question.script.systems[system].submission,
                    guess=(said := question.recorded[system]).guess,
                    ruled=turn.overruled.get(folded(said.guess)),
                    confidence=said.confidence,
                    explanation=said.explanation,
                )
                for system in answers.shown
            ],
        )
        for side, answers in turn.team_answers.items()
        if answers.first is not None  # Or nobody knows what the suggestions changed.
    )


def add(records: Iterable[tuple[Consultation, Sequence[Suggestion]]]) -> None:
    listed = list(records)
    Consultation.objects.bulk_create((consultation for consultation, _ in listed), 500)
    for consultation, suggestions in listed:
        for suggestion in suggestions:
            suggestion.consultation = consultation
    Suggestion.objects.bulk_create((each for _, shown in listed for each in shown), 500)
