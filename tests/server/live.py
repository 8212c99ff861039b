"""The site as real processes, and a PostgreSQL server of its own, all on loopback."""

import email
import email.policy
import json
import os
import pwd
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

import httpx
import psycopg

PODIUM = [sys.executable, "-m", "podium"]

_MAKE = """
import sys
from pathlib import Path
from podium.server.operations.startup import start
start(Path(sys.argv[1]), new=True)
from podium.server.accounts.registration import FIRST_ORGANISER, make_organiser
from podium.server.organiser.loading import load
make_organiser(FIRST_ORGANISER)
for file in sys.argv[2:]:
    load(Path(file))
"""
_TEAMS = """
import json
from podium.server.accounts.models import Account, Team, Token
from podium.server.competitions.models import Competition
tokens = []
for n in range({count}):
    account = Account.objects.create(email=f"team{{n}}@example.org", confirmed=True)
    team = Team.objects.create(account=account, name=f"Team {{n}}", division="other")
    for each in Competition.objects.all():
        team.enrolments.create(competition=each, tracks=list(each.track_titles), approved=True)
    tokens.append(Token.issue(account, "test"))
print(json.dumps(tokens))
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(look, seconds=180):
    """The first true thing that `look` gives. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return found


class Cluster:
    def __init__(self, pg_config):
        self._bin = Path(subprocess.check_output([pg_config, "--bindir"], text=True).strip())
        self._folder, self._port = Path(tempfile.mkdtemp(prefix="podium-pg-")), free_port()
        # PostgreSQL refuses to run as root.
        self._user = pwd.getpwnam("postgres").pw_uid if os.geteuid() == 0 else None

    def __enter__(self):
        if self._user:
            os.chown(self._folder, self._user, -1)
        self._run("initdb", "--auth=trust", "--username=podium", "--encoding=UTF8", "--no-sync")
        options = f"-p {self._port} -h 127.0.0.1 -k {self._folder} -N 200"
        self._run("pg_ctl", "start", "--wait", "-o", options, "-l", self._folder / "log")
        return self

    def __exit__(self, *_):
        self._run("pg_ctl", "stop", "--mode=immediate")
        shutil.rmtree(self._folder)

    def database(self):
        server, name = f"postgresql://podium@127.0.0.1:{self._port}", f"site_{uuid.uuid4().hex}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"

    def _run(self, program, *arguments):
        command = [self._bin / program, "-D", self._folder / "data", *arguments]
        subprocess.run(command, user=self._user, cwd=self._folder, check=True, capture_output=True)


class Site:
    def __init__(self, data, **environment):
        self.data, self.port = data, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = data.with_suffix(".log")
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith("PODIUM_")}
        self.environment |= {
            "PODIUM_DATA": str(data),
            "PODIUM_WORKER_TIMEOUT": "4",
            "PODIUM_CACHE": str(data.with_suffix(".cache")),
            "TZ": "Pacific/Kiritimati",
            **environment,
        }
        self.http = httpx.Client(base_url=self.url, timeout=120, trust_env=False)
        self.launcher, self._processes = [], []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self._processes:
            process.kill()
            process.wait()
        self.http.close()

    def podium(self, *arguments, check=True, **environment):
        command = [*PODIUM, *map(str, arguments)]
        done = subprocess.run(
            command, env=self.environment | environment, capture_output=True, text=True
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    def make(self, *files):
        """Make the site as `serve` would, without serving it."""
        command = [sys.executable, "-c", _MAKE, self.data, *files]
        subprocess.run(command, env=self.environment, check=True)

    def python(self, code):
        """Run code in the site's own Django, and parse the JSON that it prints."""
        return json.loads(self.podium("manage", "shell", "--no-imports", "-c", code).stdout)

    def teams(self, count):
        return self.python(_TEAMS.format(count=count))

    def start(self, *arguments, **environment):
        with self.log.open("a") as log:
            command, env = (
                [*self.launcher, *PODIUM, *map(str, arguments)],
                self.environment | environment,
            )
            self._processes.append(subprocess.Popen(command, env=env, stdout=log, stderr=log))
        return self._processes[-1]

    def organiser(self):
        return re.search(
            r"Organiser: sign in as (\S+) .* password (\S+)", self.log.read_text()
        ).groups()

    def mail(self, address, pattern):
        """What matches in an email to this address, once there is one."""

        def look():
            for file in self.data.glob("mail/*"):
                message = email.message_from_bytes(file.read_bytes(), policy=email.policy.default)
                if message["To"] == address and (
                    found := re.search(pattern, message.get_content())
                ):
                    return found[0]
            return None

        return eventually(look)

    def serve(self, *arguments, port=None):
        process = self.start("serve", "--port", port or self.port, *arguments)

        def is_up():
            assert process.poll() is None, self.log.read_text()
            try:
                return self.http.get(f"http://127.0.0.1:{port or self.port}/health").is_success
            except httpx.TransportError:
                return False

        eventually(is_up)
        return process

    def get(self, token, route):
        return self.http.get(f"/api/{route}", headers={"Authorization": f"Bearer {token}"}).json()

    def submit(self, token, competition, entry, track="", key=""):
        return self.http.post(
            f"/api/competitions/{competition}/submissions",
            headers={"Authorization": f"Bearer {token}", "Idempotency-Key": key},
            data={"track": track},
            files={"entry": entry},
        )

    def scored(self, token, pk):
        def look():
            shown = self.get(token, f"submissions/{pk}")
            assert shown["status"] not in ("rejected", "failed"), self.log.read_text()
            return shown["status"] == "scored" and shown

        return eventually(look)
