"""Races, kills, large uploads and backups, with real processes on SQLite and on PostgreSQL."""

import json
import re
import shutil
import socket
import sqlite3
import subprocess
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from podium import samples
from tests.conftest import ROOT
from tests.server.entries import AUDIO, QUIZ, answers, artifact, competition_files, edit
from tests.server.live import Site, eventually, free_port

PRACTICE = f"competitions/{QUIZ}/phases/practice"


@pytest.fixture
def running(tmp_path):
    """Competition files whose first phases are open, with a total that no midnight resets."""
    files = competition_files(tmp_path / "files", datetime.now(UTC).date() - timedelta(days=2))
    edit(files[AUDIO], "per_day = 2", "total = 2")
    return files


def test_of_many_uploads_at_once_only_one_takes_the_last_slot(site, running):
    site.serve(running[AUDIO], "--no-worker")
    first, second = site.teams(2)
    site.submit(first, AUDIO, answers(), "agent")
    with ThreadPoolExecutor(12) as pool:
        racing = [pool.submit(site.submit, first, AUDIO, answers(), "agent") for _ in range(8)]
        twins = [pool.submit(site.submit, second, AUDIO, answers(), "agent", "k") for _ in range(4)]
    assert sorted(each.result().status_code for each in racing) == [201] + [429] * 7
    assert len({each.result().json()["id"] for each in twins}) == 1
    assert len(list((site.data / "files" / "entries").iterdir())) == 3


def test_processes_that_start_together_on_a_new_database_all_come_up(site):
    site.make()
    for _ in range(3):
        site.start("worker")
    eventually(lambda: site.log.read_text().count("taking jobs") == 3)
    assert "Traceback" not in site.log.read_text()


def test_a_job_outlives_its_worker_and_a_backup_outlives_the_site(site, running, sandbox, tmp_path):
    site.serve(*running.values(), "--no-worker")
    [token] = site.teams(1)
    pk = site.submit(token, QUIZ, artifact("import time; time.sleep(0.2)")).json()["id"]

    def progress():
        shown = site.get(token, f"submissions/{pk}")
        return 1 if shown["status"] == "scored" else shown["progress"]

    killed = site.start("worker")
    eventually(lambda: progress() is not None)
    killed.kill()
    stopped = site.start("worker")
    eventually(progress)
    stopped.terminate()
    assert stopped.wait() == 0
    site.start("worker")
    assert site.scored(token, pk)["scores"]["heavyweight"]["score"] > 0
    assert site.get(token, f"competitions/{QUIZ}/quota")[0]["left"] == 4
    assert "Traceback" not in site.log.read_text()

    site.podium("backup", tmp_path / "backup.zip")
    assert "is not empty" in site.podium("restore", tmp_path / "backup.zip", check=False).stderr
    with Site(tmp_path / "restored") as restored:
        restored.podium("restore", tmp_path / "backup.zip")
        restored.serve()
        for route in (f"{PRACTICE}/leaderboards", f"{PRACTICE}/cases", "submissions"):
            assert restored.get(token, route) == site.get(token, route)
        restored.scored(token, restored.submit(token, AUDIO, answers(), "agent").json()["id"])


def test_workers_with_no_shared_disk_meet_in_postgresql_and_s3(cluster, running, sandbox, tmp_path):
    import boto3
    from moto.server import ThreadedMotoServer

    store = ThreadedMotoServer("127.0.0.1", port := free_port(), verbose=False)
    store.start()
    aws = {
        "endpoint_url": f"http://127.0.0.1:{port}",
        "aws_access_key_id": "a",
        "aws_secret_access_key": "b",
    }
    boto3.client("s3", region_name="us-east-1", **aws).create_bucket(Bucket="podium")
    environment = {f"AWS_{name.removeprefix('aws_').upper()}": value for name, value in aws.items()}
    environment |= {"PODIUM_STORAGE_URL": "s3://podium/site", "AWS_EC2_METADATA_DISABLED": "true"}
    with Site(tmp_path / "old") as old:
        old.make(running[QUIZ])
        [token] = old.teams(1)
        old.podium("backup", tmp_path / "backup.zip")
    shutil.rmtree(running[QUIZ].parent)
    with Site(tmp_path / "site", PODIUM_DATABASE_URL=cluster.database(), **environment) as site:
        site.podium("restore", tmp_path / "backup.zip")
        site.serve("--no-worker")
        site.start("worker", "--data", tmp_path / "elsewhere")
        shown = site.scored(token, site.submit(token, QUIZ, artifact()).json()["id"])
        assert shown["scores"]["heavyweight"]["score"] > 0
        assert not (site.data / "files").exists()
    store.stop()


def test_an_upload_of_gigabytes_streams_and_a_strangers_is_refused_unread(running, tmp_path):
    size, huge = 2_200_000_000, tmp_path / "huge.tar"
    with huge.open("wb") as file:
        settings = b'name = "huge"\ncommand = ["python3"]\n'.ljust(512)
        for name, length, content in (("podium.toml", 512, settings), ("weights", size, b"")):
            member = tarfile.TarInfo(name)
            member.size = length
            file.write(member.tobuf() + content)
        file.truncate(size + 10_240)
    with Site(tmp_path / "site") as site:
        server = site.serve(running[QUIZ], "--no-worker")
        [token] = site.teams(1)
        site.podium("submit", huge, "--url", site.url, "--token", token, "--competition", QUIZ)
        peak = re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{server.pid}/status").read_text())
        assert int(peak[1]) * 1000 < size / 8
        with socket.create_connection(("127.0.0.1", site.port)) as stranger:
            stranger.sendall(b"POST /register/ HTTP/1.1\r\nHost: localhost\r\n")
            stranger.sendall(b"Content-Length: %d\r\n\r\nx" % size)
            assert stranger.recv(12) == b"HTTP/1.1 413"
    [stored] = (site.data / "files" / "entries").iterdir()
    assert stored.stat().st_size == huge.stat().st_size
    stored.unlink()


def test_real_entries_get_the_numbers_of_the_command_line(data, running, sandbox, tmp_path):
    benchmark, agent = (
        data / "mmar" / "MMAR-meta.jsonl",
        data / "mmar" / "submissions" / "agent-a.jsonl",
    )
    sample = 'benchmark.jsonl"\nallow_missing_clips = true\nitems = 8\nsubset_seed = 2026'
    edit(running[AUDIO], sample, f'{benchmark}"\nallow_missing_clips = true\npublic = true')
    edit(running[QUIZ], '"packet"', f'"{data / "pictures"}"')
    with Site(tmp_path / "site") as site:
        site.serve(*running.values())
        [token] = site.teams(1)
        site.podium(
            "quizbowl", "pack", "--system", "lightweight", "--out", entry := tmp_path / "entry.zip"
        )

        def submit(*arguments, **options):
            options |= {"PODIUM_URL": site.url, "PODIUM_TOKEN": token}
            return site.podium("submit", *arguments, "--wait", "--json", **options)

        heard = json.loads(submit(agent, "--competition", AUDIO, "--track", "agent").stdout)
        [local] = json.loads(
            site.podium("audio", "score", benchmark, agent, "--judge", "none", "--json").stdout
        )["submissions"]
        assert heard["scores"]["overall"] == {
            "score": local["accuracy"],
            "interval": local["interval"],
            "columns": {"official_accuracy": 0.769},
        }
        refused = submit(
            agent.with_stem("agent-b"), "--competition", AUDIO, "--track", "agent", check=False
        )
        assert (refused.returncode, "16,969 characters" in refused.stderr) == (2, True)

        played = json.loads(submit(entry, "--competition", QUIZ).stdout)["scores"]
        questions = ("--questions", data / "pictures")
        site.podium("quizbowl", "play", *questions, "--system", entry, "--out", tmp_path / "run")
        [local] = json.loads(
            site.podium(
                "quizbowl", "score", *questions, "--runs", tmp_path / "run", "--json"
            ).stdout
        )["systems"]
        assert {board: each["score"] for board, each in played.items()} == local["adjusted"]
        assert played["heavyweight"]["columns"].items() <= local.items()
        assert local["points"] > 0


def test_the_production_setting_passes_djangos_checks(tmp_path):
    site = Site(tmp_path / "site", PODIUM_URL="https://podium.example.org")
    command = [sys.executable, ROOT / "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    assert b"no issues" in subprocess.check_output(command, env=site.environment)
    assert not site.data.exists()


def test_slow_downloads_leave_the_database_free(cluster, running, tmp_path):
    clip = (
        running[AUDIO].parent
        / json.loads(samples.BENCHMARK.read_text().splitlines()[0])["audio_path"]
    )
    clip.parent.mkdir(exist_ok=True)
    clip.write_bytes(bytes(20_000_000))
    edit(running[AUDIO], "items = 8\nsubset_seed = 2026", "")
    with (
        Site(tmp_path / "site", PODIUM_DATABASE_URL=cluster.database()) as site,
        ExitStack() as held,
    ):
        site.serve(running[AUDIO], "--no-worker")
        [token] = site.teams(1)
        route, headers = (
            f"/api/competitions/{AUDIO}/phases/preliminary/files/audio.zip",
            {"Authorization": f"Bearer {token}"},
        )
        for _ in range(20):
            held.enter_context(site.http.stream("GET", route, headers=headers)).raise_for_status()
        assert site.submit(token, AUDIO, answers(), "agent").status_code == 201


def test_the_server_stops_only_when_its_worker_has(tmp_path):
    with Site(tmp_path / "site") as site:
        server = site.serve()
        eventually(lambda: "taking jobs" in site.log.read_text())
        server.terminate()
        assert server.wait() == 0
        with closing(sqlite3.connect(site.data / "podium.sqlite3")) as database:
            assert database.execute("SELECT * FROM server_worker").fetchall() == []


@pytest.mark.parametrize(
    ("name", "value"),
    [("PODIUM_WORKER_TIMEOUT", "2m"), ("PODIUM_SMTP_URL", "smtp://a:se/cret@mail")],
)
def test_a_faulty_variable_is_named_and_never_quoted(tmp_path, name, value):
    done = Site(tmp_path / "site", **{name: value}).podium("manage", "check", check=False)
    assert (done.returncode, done.stderr.split()[1], "se/" in done.stderr) == (2, name, False)


def test_only_serve_and_restore_make_a_site(site, running, tmp_path):
    commands = [("competition", "load", running[QUIZ]), ("worker",), ("manage", "migrate")]
    commands += [("organiser", "o@example.org"), ("backup", tmp_path / "backup.zip")]
    # A folder with these in it passes for a site's, until its database is found to be empty.
    for files in ((), ("secret-key", "podium.sqlite3")):
        for name in files:
            site.data.mkdir(exist_ok=True)
            (site.data / name).write_text("k" * (name == "secret-key"))
        for command in (
            commands[:1] if files or site.environment["PODIUM_DATABASE_URL"] else commands
        ):
            done = site.podium(*command, check=False)
            assert (done.returncode, "holds no site" in done.stderr) == (2, True), command
        assert site.data.exists() == bool(files)


def test_the_secret_key_and_a_backup_are_closed_to_other_users(tmp_path):
    site, backup = Site(tmp_path / "site"), tmp_path / "backup.zip"
    site.make()
    site.podium("backup", backup)
    assert [file.stat().st_mode & 0o777 for file in (backup, site.data / "secret-key")] == [
        0o600
    ] * 2
