"""What a room leaves behind: its finished turns, and the records behind awards and standings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal

from podium.quizbowl.adjudications import folded
from podium.quizbowl.human_rules import TEAMS, TeamRecord, team_records
from podium.server.accounts.models import Team
from podium.server.competitions.models import Phase
from podium.server.quizbowl.rooms.match import Match
from podium.server.quizbowl.rooms.models import (
    Consultation,
    DraftEntry,
    PlayedTurn,
    Room,
    Suggestion,
    TeamBuzz,
    TeamTotal,
    record_id,
)
from podium.server.quizbowl.rooms.state import Stage, State, Turn


def played_turns(room: Room) -> list[Turn]:
    return [Turn.model_validate_json(each.turn) for each in room.turns.all()]


@contextmanager
def keeping(room: Room, match: Match) -> Iterator[None]:
    """Store what the move in the block finishes or corrects."""
    state = match.state
    stage, finished, banked = state.stage, _finished_turn(state), dict(state.banked)
    yield
    while match.corrected:
        _keep_turn(room, match, match.corrected.pop())
    if _finished_turn(state) not in (None, finished):
        _keep_turn(room, match, state.turn)
    if {stage, state.stage} == {Stage.DRAFT, Stage.BREAK}:
        _keep_draft(room, match)
    changed = (stage, banked) != (state.stage, state.banked)
    if match.human_rules and state.stage is Stage.OVER and changed:
        _keep_totals(room, match)


def add(records: Iterable[tuple[Consultation, Sequence[Suggestion]]]) -> None:
    listed = list(records)
    Consultation.objects.bulk_create((consultation for consultation, _ in listed), 500)
    for consultation, suggestions in listed:
        for suggestion in suggestions:
            suggestion.consultation = consultation
    Suggestion.objects.bulk_create((each for _, shown in listed for each in shown), 500)


def wins_and_losses(phase: Phase) -> dict[str, tuple[str, TeamRecord]]:
    """Each human team's name and record in the matches that count, best first, by folded name."""
    names: dict[str, str] = {}
    matches: defaultdict[int, dict[str, Decimal]] = defaultdict(dict)
    for each in TeamTotal.objects.filter(room__in=phase.rooms.counted()):
        names.setdefault(team := Team.fold(each.team), each.team)
        matches[each.room_id][team] = Decimal(each.points)
    found = team_records(each for each in matches.values() if len(each) == TEAMS)
    order = sorted(found, key=lambda team: (-found[team].share, -found[team].wins, team))
    return {team: (names[team], found[team]) for team in order}


def buzz_id(room: Room, qid: str, team: str) -> str:
    return record_id(room, "buzz", qid, team)


def _finished_turn(state: State) -> str | None:
    return state.turn.model_dump_json() if state.stage is Stage.REVIEW else None


def _keep_turn(room: Room, match: Match, turn: Turn) -> None:
    """A correction changes only the verdicts of its records, which an import may have edited."""
    stored, new = PlayedTurn.objects.get_or_create(
        room=room, index=turn.index, defaults={"turn": turn.model_dump_json()}
    )
    if match.questions[turn.index].is_tossup:
        if match.human_rules:
            _keep_buzzes(room, match, turn, new=new)
    elif new:
        _keep_consultations(room, match, turn)
    else:
        _keep_rulings(room, match, turn, Turn.model_validate_json(stored.turn))
    if not new:
        stored.turn = turn.model_dump_json()
        stored.save(update_fields=["turn"])


def _keep_buzzes(room: Room, match: Match, turn: Turn, *, new: bool) -> None:
    qid = match.questions[turn.index].ref.qid
    for buzz in turn.buzzes:
        team, correct = match.state.teams[buzz.side], bool(buzz.correct)
        if not new:
            room.buzzes.filter(uid=buzz_id(room, qid, team)).update(correct=correct)
            continue
        TeamBuzz.objects.create(
            room=room,
            uid=buzz_id(room, qid, team),
            team=team,
            qid=qid,
            position=buzz.position,
            submission_id=match.script.systems[buzz.system].submission if buzz.system else None,
            guess=buzz.guess,
            correct=correct,
        )


def _keep_consultations(room: Room, match: Match, turn: Turn) -> None:
    question = match.questions[turn.index]
    _, qid, part = question.ref
    # With no first answer, nobody knows what the suggestions changed.
    heard = {
        match.state.teams[side]: answers
        for side, answers in turn.team_answers.items()
        if answers.first is not None
    }
    room.consultations.filter(qid=qid, part=part, team__in=heard).delete()
    add(
        (
            Consultation(
                room=room,
                uid=record_id(room, "bonus", qid, part, team),
                team=team,
                qid=qid,
                part=part,
                first=answers.first or "",
                final=answers.standing,
            ),
            [
                Suggestion(
                    submission_id=question.script.systems[system].submission,
                    guess=(said := question.recorded[system]).guess,
                    confidence=said.confidence,
                    explanation=said.explanation,
                )
                for system in answers.shown
            ],
        )
        for team, answers in heard.items()
    )


def _keep_rulings(room: Room, match: Match, turn: Turn, before: Turn) -> None:
    def ruled(guess: str, stored: bool | None) -> bool | None:
        now, then = (each.overruled.get(folded(guess)) for each in (turn, before))
        return stored if now == then else now

    _, qid, part = match.questions[turn.index].ref
    for each in room.consultations.filter(qid=qid, part=part).prefetch_related("suggestions"):
        each.first_ruled = ruled(each.first, each.first_ruled)
        each.final_ruled = ruled(each.final, each.final_ruled)
        each.save()
        for one in each.suggestions.all():
            one.ruled = ruled(one.guess, one.ruled)
            one.save()


def _keep_draft(room: Room, match: Match) -> None:
    """A draft that is being done again has no record until it is whole."""
    room.draft.all().delete()
    if (state := match.state).stage is Stage.DRAFT:
        return
    picks = {system: number for number, system in enumerate(state.lineup, 1)}
    DraftEntry.objects.bulk_create(
        DraftEntry(
            room=room,
            uid=record_id(room, "draft", each.submission),
            team=state.teams[state.lineup[system].side] if system in picks else "",
            submission_id=each.submission,
            pick=picks.get(system),
        )
        for system, each in match.script.systems.items()
    )


def _keep_totals(room: Room, match: Match) -> None:
    for side, points in match.scores.items():
        team, total = match.state.teams[side], {"points": float(points)}
        TeamTotal.objects.update_or_create(
            total, total | {"team": team}, room=room, uid=record_id(room, "total", team)
        )
