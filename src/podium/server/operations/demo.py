"""The sample competitions, running today, with entries on their boards."""

import shutil
from collections.abc import Callable, Iterator
from datetime import timedelta
from pathlib import Path

from django.db import transaction
from django.utils import timezone

from podium import arena, quizbowl, samples
from podium.server.accounts import registration
from podium.server.accounts.models import Account, Team
from podium.server.competitions import presets
from podium.server.competitions.models import Competition
from podium.server.jobs.evaluation import evaluate
from podium.server.organiser import loading
from podium.server.quizbowl.adjudication import desk
from podium.server.quizbowl.adjudication.decisions import case_key
from podium.server.quizbowl.programs import SandboxedPrograms
from podium.server.quizbowl.rooms.opening import DEMO_COMPETITION
from podium.server.services import storage
from podium.server.submissions.lanes import lane_for
from podium.server.submissions.models import Status, Submission
from podium.server.web.refusals import Refusal

_QUIZ_BOWL, _AUDIO = DEMO_COMPETITION, "sample-audio"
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

    `pack_player` writes the artifact of Podium's own player, the opponent in the play room.
    """
    if Competition.objects.exclude(slug__in=(_QUIZ_BOWL, _AUDIO)).exists():
        raise Refusal("this site has real competitions; give --demo a --data folder of its own")
    with storage.scratch() as folder:
        shutil.copytree(samples.FOLDER, folder, dirs_exist_ok=True)
        start = timezone.now().date() - timedelta(days=_DAYS_RUNNING)
        for file in sorted(folder.glob("*/competition.toml"), reverse=True):
            text = presets.moved(file.read_text(encoding="utf-8"), start)
            file.write_text(text, encoding="utf-8")
            loading.load(file)
        if not Submission.objects.exists():
            pack_player(folder / "player.tar")
            _add_entries(folder / "player.tar")
    if account := Account.objects.filter(email=_address("Sample Lab"), last_login=None).first():
        password = registration.renew_password(account)
        yield f"Sample team: sign in as {account.email} with the password {password}"


@transaction.atomic
def _add_entries(player: Path) -> None:
    for (name, division), entries in _TEAMS.items():
        team = _team(name, division)
        for competition, track, sample, days_ago in entries:
            submission = _submission(team, competition, track, sample)
            submission.received_at -= timedelta(days=days_ago)
            if competition == _QUIZ_BOWL:
                submission.record = storage.store_folder(samples.RUNS / sample, "records")
            else:
                file = samples.SUBMISSIONS / f"{sample}.jsonl"
                submission.entry = storage.store(file, "entries", file.suffix)
            _score(submission)
    own = _submission(_team("Podium", "other"), _QUIZ_BOWL, "systems", "lightweight")
    own.entry, own.record = storage.store(player, "entries", ".tar"), _played(player)
    _score(own)
    for each in quizbowl.read_adjudications(samples.ADJUDICATIONS):
        case = case_key(each.case)
        desk.decide(own.phase, case, each.verdict, by=None, reason=each.reason)


def _played(player: Path) -> str:
    """It is Podium's own code, so the demo can have its opponent even with no sandbox."""
    sandbox = SandboxedPrograms().check_host() is None
    with (
        storage.scratch() as run,
        arena.open_system(arena.inspect_artifact(player), sandbox=sandbox) as system,
    ):
        arena.play(system, quizbowl.read_questions(samples.PACKET), run)
        return storage.store_folder(run, "records")


def _score(submission: Submission) -> None:
    submission.save()
    evaluate(str(submission.pk), submission.turn)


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


def _submission(team: Team, competition: str, track: str, name: str) -> Submission:
    enrolment = team.enrolments.get(competition__slug=competition)
    phase = enrolment.competition.phases.all()[0]
    return Submission(
        enrolment=enrolment,
        phase=phase,
        track=track,
        name=name,
        received_at=timezone.now(),
        status=Status.QUEUED,
        lane=lane_for(phase, Status.QUEUED),
    )
