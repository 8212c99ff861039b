"""Opening a room: the systems on offer, and the script that they make."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone

from podium import quizbowl
from podium.arena.limits import smallest_class
from podium.files import quote
from podium.quizbowl import Questions, Run
from podium.quizbowl.adjudications import TOSSUP
from podium.quizbowl.human_rules import TEAMS, HumanRules
from podium.quizbowl.referee import Referee
from podium.quizbowl.rules import Rules
from podium.quizbowl.runs import Output
from podium.quizbowl.scorecards import score_tossup
from podium.server.accounts.models import Team
from podium.server.competitions.models import Competition, Phase
from podium.server.leaderboards.boards import on_the_boards
from podium.server.quizbowl.adjudication.decisions import in_force
from podium.server.quizbowl.definition import Settings
from podium.server.quizbowl.key import read_key
from podium.server.quizbowl.rooms.figures import figures_of
from podium.server.quizbowl.rooms.models import Room
from podium.server.quizbowl.rooms.packets import packets
from podium.server.quizbowl.rooms.script import (
    LONGEST_ANSWER,
    QuestionRef,
    RecordedAnswer,
    RecordedOutput,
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
_LONGEST_EXPLANATION = 500


class Plan(NamedTuple):
    name: str = "Quiz bowl"
    packet: int = 0
    systems: Sequence[Submission] = ()
    words_a_minute: int = 200
    answer_seconds: int = 15
    practice: bool = True
    human_rules: bool = False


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
    script = _script(phase, plan, with_adjudications=by_organiser or phase.verdicts_public)
    with transaction.atomic():
        if not plan.practice and Team.fold(plan.name) in named_rooms(phase):
            raise Refusal(f"a room that counts is already named {quote(plan.name)}")
        return phase.rooms.create(
            edition=phase.edition,
            name=plan.name,
            practice=plan.practice,
            human_rules=plan.human_rules,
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


def _script(phase: Phase, plan: Plan, *, with_adjudications: bool) -> Script:
    judged = questions, rules, referee = judging(phase)
    refs, human_rules = packets(phase.edition.key)[plan.packet], None
    if plan.human_rules:
        human_rules = Settings.of(phase.edition).human_rules
        asked = {ref.number for ref in refs if ref.part == TOSSUP}
        refs = tuple(ref for ref in refs if ref.number in asked)
        if not refs or len(plan.systems) < TEAMS:
            raise Refusal(
                f"a Human Rules match needs tossups, and {TEAMS} systems or more to draft"
            )
    systems = {}
    # By name, since the order of their scores may be secret.
    for number, entry in enumerate(
        sorted(plan.systems, key=lambda each: label(each).casefold()), 1
    ):
        run = run_of(entry, questions)
        said = tuple(recorded(run, ref, *judged) for ref in refs)
        system = RecordedSystem(name=label(entry), submission=str(entry.pk), said=said)
        if human_rules:
            outputs = [run.tossups.get(ref.qid, ()) if ref.part == TOSSUP else () for ref in refs]
            system = _for_the_draft(system, entry, outputs, rules, human_rules)
        systems[f"s{number}"] = system
    qids = {ref.qid for ref in refs} if with_adjudications else set()
    return Script(
        words_a_minute=plan.words_a_minute,
        answer_seconds=plan.answer_seconds,
        refs=refs,
        systems=systems,
        adjudications=tuple(each for each in referee.adjudications if each.qid in qids),
        human_rules=human_rules,
    )


def _for_the_draft(
    system: RecordedSystem,
    entry: Submission,
    outputs: Sequence[Sequence[Output]],
    rules: Rules,
    human_rules: HumanRules,
) -> RecordedSystem:
    """With its class, its figures, and all that it said in each tossup."""
    score, titles = entry.scores.first(), {each.name: each.title for each in rules.size_classes}
    size_class = smallest_class(score.columns["size_bytes"] if score else None, rules)
    heard = (
        tuple(
            RecordedOutput(o.at, one_line(o.guess, LONGEST_ANSWER), o.confidence, o.commit)
            for o in own
        )
        for own in outputs
    )
    said = zip(system.said, heard, strict=True)
    update = {
        "said": tuple(each.model_copy(update={"outputs": own}) for each, own in said),
        "size_class": titles[size_class],
        "scale": human_rules.scale(size_class, list(titles)),
        "figures": tuple(figures_of(entry)),
    }
    return system.model_copy(update=update)
