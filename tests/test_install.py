"""The package as a user gets it: built, installed elsewhere, and run away from the checkout."""

import json
import os
import subprocess
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from podium import extras, samples
from tests.conftest import ROOT

# What Python's manual marks "Availability: Unix" is taken away, and then each command is run.
WITHOUT_UNIX = """
import json, os, select, signal, socket, sys
import asyncio, numpy, platformdirs, subprocess  # These choose their Unix parts by `sys.platform`.

modules = "curses fcntl grp pty pwd readline resource syslog termios tty"
sys.modules.update(dict.fromkeys(modules.split()))
for module, names in {
    os: "O_CLOEXEC O_DIRECTORY O_NOFOLLOW O_NONBLOCK chown fchmod fchown fdatasync fork fstatvfs "
    "getegid geteuid getgid getloadavg getpgid getuid killpg lockf mkfifo mknod nice pidfd_open "
    "posix_fallocate pread pwrite sched_getaffinity sched_setaffinity setsid statvfs sync "
    "sysconf uname wait wait4",
    select: "epoll poll",
    signal: "SIGALRM SIGCHLD SIGHUP SIGKILL SIGPIPE SIGQUIT SIGUSR1 SIGWINCH alarm setitimer",
    socket: "AF_UNIX",
}.items():
    for name in names.split():
        vars(module).pop(name, None)

from podium.cli import main

for command in json.loads(sys.argv[1]):
    try:
        main(command)
    except SystemExit as stop:
        assert not stop.code, command
assert "podium.arena" not in sys.modules
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    [wheel] = folder.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(folder / "site")
    return folder / "site"


def test_the_wheel_holds_every_file_of_the_package(installed):
    def files(root):
        found = (root / "podium").rglob("*")
        return {p.relative_to(root) for p in found if p.is_file() and "__pycache__" not in p.parts}

    assert files(installed) == files(ROOT / "src")


def test_the_demo_runs_from_the_wheel_with_no_extra(installed, tmp_path):
    heavy = sorted({module for modules in extras.MODULES.values() for module in modules})
    code = (
        f"import sys; sys.modules.update(dict.fromkeys({heavy}))\n"
        f"import podium.cli; assert podium.__file__.startswith({str(installed)!r})\n"
        "podium.cli.main(['demo'])"
    )
    environment = os.environ | {"PYTHONPATH": str(installed)}
    out = subprocess.check_output(
        [sys.executable, "-c", code], cwd=tmp_path, env=environment, text=True
    )
    assert "sample-oracle" in out
    assert 'pip install ".[judge]"' in out
    assert "Sample results" in (tmp_path / "podium-demo.html").read_text(encoding="utf-8")


@pytest.fixture
def site():
    """A stand-in for a site, which accepts any upload."""

    class Accepting(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(201)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            reply = {"id": "7", "phase": "final", "status": "queued", "warnings": []}
            self.wfile.write(json.dumps(reply).encode())

    with HTTPServer(("127.0.0.1", 0), Accepting) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_scoring_needs_nothing_that_only_unix_has(tmp_path, jsonl, site):
    entry = samples.SUBMISSIONS / "sample-careful.jsonl"
    runs = ["--questions", samples.PACKET, "--runs", samples.RUNS]
    heard = [samples.BENCHMARK, entry]
    commands = [
        ["--help"],
        ["demo"],
        ["quizbowl", "score", *runs, "--html", "quizbowl.html", "--review", "review.csv"],
        ["quizbowl", "match", jsonl("pairs.jsonl", [{"answerline": "Io", "guess": "io"}])],
        ["audio", "validate", *heard],
        ["audio", "score", *heard, "--judge", "none", "--html", "audio.html", "--items", "items"],
        ["submit", entry, "--url", site, "--token", "t", "--competition", "c", "--json"],
    ]
    command = [sys.executable, "-c", WITHOUT_UNIX, json.dumps(commands, default=str)]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    assert '"result": "accept"' in ran.stdout
    assert "Submitted to the final phase" in ran.stderr


def test_the_command_line_starts_without_the_heavy_parts():
    heavy = {"PIL", "httpx", "jinja2", "numpy", "podium.arena", "podium.players"}
    check = f"import sys, podium.cli.app; sys.exit(sorted({heavy} & sys.modules.keys()) or 0)"
    ran = subprocess.run([sys.executable, "-c", check], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
