from datetime import UTC, date, datetime

import pytest
from asgiref.sync import async_to_sync
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from podium.server.accounts.models import Account, Team, Token
from podium.server.competitions.models import Competition, Phase
from podium.server.jobs.evaluation import evaluate
from podium.server.organiser.loading import load
from podium.server.submissions.models import UNFINISHED, Submission
from tests.server.entries import AUDIO, QUIZ, competition_files
from tests.server.live import Cluster, Site

IN_PRACTICE = "2026-01-10 12:00:00"
IN_FINALS = "2026-01-31 12:00:00"
AFTERWARDS = "2026-02-10 12:00:00"


class Clock:
    """Django's time. It moves by a microsecond at each reading, so events keep their order."""

    def set(self, moment):
        self._next = datetime.fromisoformat(moment).replace(tzinfo=UTC)

    def now(self, tz):
        self._next += datetime.resolution
        return self._next - datetime.resolution


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    clock.set(IN_PRACTICE)
    monkeypatch.setattr(timezone, "datetime", type("Moved", (datetime,), {"now": clock.now}))
    return clock


@pytest.fixture
def files(db, clock, tmp_path, monkeypatch):
    """Both sample competitions, loaded into a site in this process."""
    monkeypatch.setenv("PODIUM_CACHE", str(tmp_path / "cache"))
    files = competition_files(tmp_path / "competitions", date(2026, 1, 1))
    for file in files.values():
        load(file)
    return files


@pytest.fixture
def sandbox(program):
    program("bwrap")


class Visitor(Client):
    """A browser that is signed in, and that also holds an API token."""

    def __init__(self, account=None):
        token = account and Token.issue(account, "test")
        super().__init__(headers={"Authorization": f"Bearer {token}"} if token else {})
        self.account = account

    def request(self, **request):
        if self.account:
            self.force_login(self.account)  # Each time, since the clock jumps past a session's end.
        return super().request(**request)

    def submit(self, competition, entry, track=None, headers=None, **more):
        track = track or ("systems" if competition == QUIZ else "agent")
        form = {"entry": SimpleUploadedFile(*entry), "track": track, **more}
        return self.post(f"/api/competitions/{competition}/submissions", form, headers=headers)

    def entered(self, competition, entry, **more):
        """Submit, let the workers finish, and give the submission's id."""
        reply = self.submit(competition, entry, **more)
        assert reply.status_code == 201, reply.json()
        work()
        return reply.json()["id"]

    def shown(self, pk):
        return self.get(f"/api/submissions/{pk}").json()

    def board(self, phase, **choice):
        choice.setdefault("track", "agent" if phase.startswith(AUDIO) else "")
        return self.get(f"/api{path(phase)}leaderboards", choice).json()

    def ranks(self, phase, **choice):
        return [(row["rank"], row["team"]) for row in self.board(phase, **choice)["rows"]]

    def act(self, phase, action):
        return self.post(f"/organise{path(phase)}", {"action": action})

    def send(self, route, **body):
        return self.post(route, body, content_type="application/json")


def path(phase):
    return "/competitions/{}/phases/{}/".format(*phase.split("/"))


def phase_row(phase):
    competition, slug = phase.split("/")
    return Phase.objects.get(competition__slug=competition, slug=slug)


def work():
    """Do what workers would, in this thread."""
    while pending := Submission.objects.filter(status__in=UNFINISHED).first():
        try:
            evaluate(str(pending.pk), pending.turn)
        except Exception:
            # DBOS would try again, until the row's count of attempts ends it.
            if not Submission.objects.get(pk=pending.pk).error:
                raise


def body(response):
    if not response.streaming:
        return response.content

    async def gathered():
        return b"".join([chunk async for chunk in response.streaming_content])

    return async_to_sync(gathered)()


@pytest.fixture
def team(files):
    """Make a confirmed team that is on every track."""

    def make(name="Owls", division="academic"):
        email = f"team{Team.objects.count()}@example.org"
        account = Account.objects.create(email=email, confirmed=True)
        made = Team.objects.create(account=account, name=name, division=division)
        for each in Competition.objects.all():
            made.enrolments.create(competition=each, tracks=list(each.track_titles), approved=True)
        return Visitor(account)

    return make


@pytest.fixture
def organiser(files):
    return Visitor(Account.objects.create(email="o@example.org", confirmed=True, is_organiser=True))


@pytest.fixture
def anyone(files):
    return Visitor()


@pytest.fixture(scope="session")
def cluster(program):
    with Cluster(program("pg_config")) as running:
        yield running


@pytest.fixture(params=["sqlite", "postgresql"])
def site(request, tmp_path):
    """A site of real processes on each database, not yet started."""
    url = request.getfixturevalue("cluster").database() if request.param == "postgresql" else ""
    with Site(tmp_path / "site", PODIUM_DATABASE_URL=url) as made:
        yield made
