"""Opening a room: the packets and systems on offer, and the script that they make."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone

from podium import quizbowl
from podium.files import quote
from podium.quizbowl import Questions, Run
from podium.quizbowl.adjudications import TOSSUP
from podium.quizbowl.referee import Referee
from podium.quizbowl.rules import Rules
from podium.quizbowl.runs import Output
from podium.quizbowl.scorecards import score_tossup
from podium.server.accounts.models import Team
from podium.server.competitions.models import Competition, Phase
from podium.server.leaderboards.boards import on_the_boards
from podium.server.quizbowl.adjudication.decisions import in_force
from podium.server.quizbowl.definition import Settings
from podium.server.quizbowl.key import PACKETS, read_key
from podium.server.quizbowl.rooms.models import Room
from podium.server.quizbowl.rooms.script import (
    LONGEST_ANSWER,
    QuestionRef,
    RecordedAnswer,
    RecordedSystem,
    Script,
    one_line,
)
from podium.server.quizbowl.rooms.state import State
from podium.server.services import storage
from podium.server.submissions.models import Status, Submission
from podium.server.web.refusals import Refusal

DEMO_COMPETITION, _DEMO_TEAM = "sample-quiz-bowl", "podium@example.org"
MOST_SYSTEMS = 30
PRACTICE_DAYS = 30
_LONGEST_PACKET, _PACKET = 30, 20
_LONGEST_EXPLANATION = 500


class Plan(NamedTuple):
    name: str = "Quiz bowl"
    packet: int = 0
    systems: Sequence[Submission] = ()
    words_a_minute: int = 200
    answer_seconds: int = 15
    practice: bool = True


@lru_cache(maxsize=8)
def packets(key: str) -> list[tuple[QuestionRef, ...]]:
    """The phase's packets as they were given, with a long one cut into lengths of a match."""
    questions, found = read_key(key), []
    for folder in sorted((storage.unpacked(key) / PACKETS).iterdir()):
        own = quizbowl.read_questions(folder)
        pairs = list(zip_longest(own.tossups, own.bonuses))
        size = _PACKET if len(pairs) > _LONGEST_PACKET else _LONGEST_PACKET
        found += [
            tuple(_refs(pairs[at : at + size], questions)) for at in range(0, len(pairs), size)
        ]
    return found


def systems(phase: Phase, *, to_organiser: bool) -> QuerySet[Submission]:
    """Best first. Others get the entries on the board, once everyone's guesses are public."""
    scored = phase.submissions.standing().filter(status=Status.SCORED)
    if not to_organiser:
        scored = (
            scored.filter(pk__in=on_the_boards(phase)) if phase.verdicts_public else scored.none()
        )
    ranked = scored.annotate(top=Max("scores__value")).order_by("-top", "received_at")
    return ranked.select_related("enrolment__team")


def demo_opponent(competition: Competition) -> Submission | None:
    """Podium's own player, on a demo site."""
    if competition.slug != DEMO_COMPETITION:
        return None
    own = Submission.objects.filter(
        phase__competition=competition, enrolment__team__account__email=_DEMO_TEAM
    )
    found = own.standing().filter(status=Status.SCORED).first()
    return found if found and found.phase.verdicts_public else None


def label(submission: Submission) -> str:
    return f"{submission.enrolment.team.name}: {submission.name}"


def open_room(phase: Phase, plan: Plan, *, browser: str, by_organiser: bool) -> Room:
    if not by_organiser and not (phase.questions_public and plan.practice):
        cause = "only an organiser can open a room that counts, or one on secret questions"
        raise Refusal(cause, status=403)
    questions, rules, referee = judging(phase)
    refs = packets(phase.edition.key)[plan.packet]
    qids, opponents = {ref.qid for ref in refs}, {}
    for number, submission in enumerate(plan.systems, 1):
        run = run_of(submission, questions)
        said = tuple(recorded(run, ref, questions, rules, referee) for ref in refs)
        opponents[f"s{number}"] = RecordedSystem(
            name=label(submission), submission=str(submission.pk), said=said
        )
    script = Script(
        words_a_minute=plan.words_a_minute,
        answer_seconds=plan.answer_seconds,
        refs=refs,
        systems=opponents,
        adjudications=tuple(each for each in referee.adjudications if each.qid in qids),
    )
    with transaction.atomic():
        if not plan.practice and Team.fold(plan.name) in named_rooms(phase):
            raise Refusal(f"a room that counts is already named {quote(plan.name)}")
        return phase.rooms.create(
            edition=phase.edition,
            name=plan.name,
            practice=plan.practice,
            by_organiser=by_organiser,
            opener=browser,
            script=script.model_dump_json(),
            state=State().model_dump_json(),
        )


def named_rooms(phase: Phase) -> dict[str, Room]:
    """Those that are not for practice, by the name that a CSV gives. It locks the phase."""
    rooms = phase.locked().rooms.filter(practice=False).defer("script", "state")
    return {Team.fold(room.name): room for room in rooms}


def judging(phase: Phase) -> tuple[Questions, Rules, Referee]:
    questions = read_key(phase.edition.key)
    rules = Settings.of(phase.edition).scoring
    return questions, rules, Referee(questions, rules, "matcher", in_force(phase))


def run_of(submission: Submission, questions: Questions) -> Run:
    [run] = quizbowl.read_runs(questions, storage.unpacked(submission.record))
    return run


def recorded(
    run: Run, ref: QuestionRef, questions: Questions, rules: Rules, referee: Referee
) -> RecordedAnswer:
    """What a run said in a turn."""
    if ref.part == TOSSUP:
        tossup, outputs = questions.tossups[ref.qid], run.tossups.get(ref.qid, ())
        call = score_tossup(tossup, tossup.decision_points(rules), outputs, referee, rules).commit
    else:
        bonus = questions.bonuses[ref.qid]
        [part] = (each for each in bonus.parts if each.number == ref.part)
        said = (each for each in run.bonuses.get(ref.qid, ()) if each.at == ref.part)
        call = referee.part(bonus, part, next(said, Output(ref.part, "")))
    if call is None:
        return RecordedAnswer()
    return RecordedAnswer(
        guess=one_line(call.output.guess, LONGEST_ANSWER),
        correct=call.correct_human,
        position=call.position,
        confidence=call.output.confidence,
        explanation=one_line(call.output.explanation, _LONGEST_EXPLANATION),
    )


def forget_old() -> None:
    """Anyone can open a practice room, so they are not kept for ever."""
    old = timezone.now() - timedelta(days=PRACTICE_DAYS)
    Room.objects.filter(practice=True, opened_at__lt=old, ticked_at__lt=old.timestamp()).delete()


def _refs(
    pairs: Sequence[tuple[str | None, str | None]], questions: Questions
) -> Iterator[QuestionRef]:
    for number, (tossup, bonus) in enumerate(pairs, 1):
        if tossup is not None:
            yield QuestionRef(number, tossup, TOSSUP)
        if bonus is not None:
            yield from (
                QuestionRef(number, bonus, part.number) for part in questions.bonuses[bonus].parts
            )
