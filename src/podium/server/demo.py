"""The sample competitions, running today, with entries on their boards."""

import shutil
from collections.abc import Callable, Iterator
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
from podium.server.models import Account, Competition, Status, Submission, Team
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


def set_up_demo(*, pack_player: Callable[[Path], None]) -> Iterator[str]:
    """Safe to repeat: it moves the dates to today, and adds the entries only once.

    `pack_player` writes the artifact of a live entrant, which a worker plays like any other.
    """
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
            pack_player(folder / "player.tar")
            _add_entries(storage.store(folder / "player.tar", "entries", ".tar"))
    if account := Account.objects.filter(email=_address("Sample Lab"), last_login=None).first():
        password = registration.renew_password(account)
        yield f"Sample team: sign in as {account.email} with the password {password}"


@transaction.atomic
def _add_entries(player: str) -> None:
    for (name, division), entries in _TEAMS.items():
        team = _team(name, division)
        for competition, track, sample, days_ago in entries:
            submission = _submission(team, competition, track, sample, Status.QUEUED)
            submission.received_at -= timedelta(days=days_ago)
            if competition == _QUIZ_BOWL:
                submission.record = storage.store_folder(samples.RUNS / sample, "records")
            else:
                file = samples.SUBMISSIONS / f"{sample}.jsonl"
                submission.entry = storage.store(file, "entries", file.suffix)
            submission.save()
            evaluation = Evaluation(str(submission.pk), submission.turn)
            while evaluation.advance() == "more":
                pass
    live = _submission(_team("Podium", "other"), _QUIZ_BOWL, "systems", "lightweight", Status.TRIAL)
    live.entry = player
    live.save()
    for each in quizbowl.read_adjudications(samples.ADJUDICATIONS):
        case = case_key(each.case)
        adjudicating.decide(live.phase, case, each.verdict, by=None, reason=each.reason)


def _address(name: str) -> str:
    return f"{name.lower().replace(' ', '-')}@example.org"


def _team(name: str, division: str) -> Team:
    account = Account(email=_address(name), confirmed=True)
    account.set_unusable_password()
    account.save()
    team = Team.objects.create(account=account, name=name, division=division)
    for each in Competition.objects.all():
        team.enrolments.create(competition=each, tracks=list(each.track_titles), approved=True)
    return team


def _submission(team: Team, competition: str, track: str, name: str, status: Status) -> Submission:
    enrolment = team.enrolments.get(competition__slug=competition)
    phase = enrolment.competition.phases.all()[0]
    return Submission(
        enrolment=enrolment,
        phase=phase,
        track=track,
        name=name,
        received_at=timezone.now(),
        status=status,
        lane=lane_for(phase, status),
    )
