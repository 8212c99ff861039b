"""The sample competitions, running today, with entries on their boards."""

import shutil
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from django.db import transaction
from django.utils import timezone

from podium import quizbowl, samples
from podium.server import adjudicating, registration, storage
from podium.server.competitions import loading, preset_files
from podium.server.decisions import case_key
from podium.server.jobs.evaluation import Evaluation
from podium.server.jobs.lanes import lane_for
from podium.server.models import Account, Competition, Enrolment, Status, Submission, Team
from podium.server.refusals import Refusal

_QUIZ_BOWL, _AUDIO = "sample-quiz-bowl", "sample-audio"
_DAYS_RUNNING = 7

# Each team's name and division, and its entries: (competition, track, sample, days ago).
_TEAMS = {
    ("Sample Lab", "academic"): [
        (_QUIZ_BOWL, "systems", "sample-hasty", 6),
        (_QUIZ_BOWL, "systems", "sample-oracle", 2),
        (_AUDIO, "agent", "sample-hasty", 5),
        (_AUDIO, "agent", "sample-careful", 1),
    ],
    ("Sample College", "undergraduate"): [
        (_QUIZ_BOWL, "systems", "sample-steady", 4),
        (_AUDIO, "single-model", "sample-guesser", 6),
        (_AUDIO, "single-model", "sample-careful", 2),
    ],
    ("Sample School", "secondary"): [
        (_QUIZ_BOWL, "systems", "sample-pocket", 3),
        (_AUDIO, "single-model", "sample-hasty", 4),
    ],
    ("Sample Club", "other"): [
        (_QUIZ_BOWL, "systems", "sample-hasty", 5),
        (_AUDIO, "single-model", "sample-guesser", 3),
        (_AUDIO, "agent", "sample-guesser", 3),
    ],
}


def set_up_demo() -> Iterator[str]:
    """Safe to repeat: it moves the dates to today, and adds the entries only once."""
    if Competition.objects.exclude(slug__in=(_QUIZ_BOWL, _AUDIO)).exists():
        raise Refusal("this site has real competitions; give --demo a --data folder of its own")
    with storage.scratch() as folder:
        shutil.copytree(samples.FOLDER, folder, dirs_exist_ok=True)
        start = timezone.now().date() - timedelta(days=_DAYS_RUNNING)
        for file in sorted(folder.glob("*/competition.toml"), reverse=True):
            text = preset_files.moved(file.read_text(encoding="utf-8"), start)
            file.write_text(text, encoding="utf-8")
            loading.load(file)
    if not Submission.objects.exists():
        _add_entries()
    if account := Account.objects.filter(email=_address("Sample Lab"), last_login=None).first():
        password = registration.renew_password(account)
        yield f"Sample team: sign in as {account.email} with the password {password}"


@transaction.atomic
def _add_entries() -> None:
    for (name, division), entries in _TEAMS.items():
        team = _team(name, division)
        for competition, track, sample, days_ago in entries:
            enrolment = team.enrolments.get(competition__slug=competition)
            files = (
                {"record": storage.store_folder(samples.RUNS / sample, "records")}
                if competition == _QUIZ_BOWL
                else {"entry": _stored(samples.SUBMISSIONS / f"{sample}.jsonl", ".jsonl")}
            )
            submission = _enter(enrolment, track, sample, timedelta(days=days_ago), files)
            evaluation = Evaluation(str(submission.pk), submission.turn)
            while evaluation.advance() == "more":
                pass
    practice = Competition.objects.get(slug=_QUIZ_BOWL).phases.all()[0]
    for each in quizbowl.read_adjudications(samples.ADJUDICATIONS):
        adjudicating.decide(
            practice, case_key(each.case), each.verdict, by=None, reason=each.reason
        )


def _address(name: str) -> str:
    return f"{name.lower().replace(' ', '-')}@example.org"


def _stored(path: Path, suffix: str) -> str:
    return storage.store(path, "entries", suffix)


def _team(name: str, division: str) -> Team:
    account = Account(email=_address(name), confirmed=True)
    account.set_unusable_password()
    account.save()
    team = Team.objects.create(account=account, name=name, division=division)
    for competition in Competition.objects.all():
        team.enrolments.create(
            competition=competition, tracks=list(competition.track_titles), approved=True
        )
    return team


def _enter(
    enrolment: Enrolment, track: str, name: str, age: timedelta, files: dict[str, str]
) -> Submission:
    phase = enrolment.competition.phases.all()[0]
    return enrolment.submissions.create(
        phase=phase,
        track=track,
        name=name,
        received_at=timezone.now() - age,
        status=Status.QUEUED,
        lane=lane_for(phase, Status.QUEUED),
        **files,
    )
