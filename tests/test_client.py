"""`podium submit`, against a server that keeps a site's rule for idempotency keys."""

import os
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from io import BytesIO
from zipfile import ZipFile

import pytest

from podium import client
from podium.arena import Limits, inspect_artifact
from podium.arena.artifacts.artifact import read_artifact
from tests.arena.builders import write_entry


@pytest.fixture
def site(tmp_path, monkeypatch):
    class Site(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            name, file = re.search(rb'filename="(.*?)".*?\r\n\r\n(.*)\r\n--', body, re.S).groups()
            earlier = server.slots.setdefault(self.headers["Idempotency-Key"], (name, file))
            if server.loses_replies:
                return
            self.send_response(201 if earlier == (name, file) else 409)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(b'{"id": "7", "phase": "final", "status": "queued", "warnings": []}')

    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setattr(client, "_TRIES", 1)
    with HTTPServer(("127.0.0.1", 0), Site) as server:
        server.slots, server.loses_replies = {}, False
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def submit(podium, site):
    url = f"http://127.0.0.1:{site.server_port}"
    options = ("--url", url, "--token", "t", "--competition", "c", "--json")
    return lambda entry: podium("submit", entry, *options).status


def test_a_folder_arrives_as_a_zip_of_the_same_size(site, submit, tmp_path):
    bot = write_entry(tmp_path / "bot")
    (bot / "empty").mkdir()
    (bot / "é.py").symlink_to("main.py")
    assert submit(bot) == 0
    [(name, file)] = site.slots.values()
    (tmp_path / "sent.zip").write_bytes(file)
    assert name == b"bot.zip"
    assert inspect_artifact(tmp_path / "sent.zip").contents == inspect_artifact(bot).contents


def test_a_folder_that_is_no_entry_is_never_sent(site, submit, tmp_path):
    (notes := tmp_path / "notes").mkdir()
    (notes / "diary.txt").write_text("private")
    assert (submit(notes), site.slots) == (2, {})
    (notes / "result.jsonl").write_text("{}")
    assert submit(notes) == 0
    [(_, file)] = site.slots.values()
    assert ZipFile(BytesIO(file)).namelist() == ["result.jsonl"]


def test_a_programs_keys_and_history_are_not_sent(podium, site, tmp_path):
    bot = write_entry(tmp_path / "bot")
    for name in (".env", ".env.local", ".git/config", "lib/.netrc", "lib/.libs/kept.so"):
        (bot / name).parent.mkdir(exist_ok=True)
        (bot / name).write_text("kept" if "kept" in name else "private")
    options = ("--url", f"http://127.0.0.1:{site.server_port}", "--token", "t", "--json")
    done = podium("submit", bot, "--competition", "c", *options)
    assert (done.status, "Not sending .env, .env.local, .git" in done.err) == (0, True)
    [sent] = (ZipFile(BytesIO(file)) for _, file in site.slots.values())
    assert b"private" not in b"".join(map(sent.read, sent.namelist()))
    assert sent.read("lib/.libs/kept.so") == b"kept"


def test_only_the_workflows_of_their_folder_are_sent(podium, site, submit, tmp_path):
    podium("quizbowl", "new", "--workflow", flow := tmp_path / "flow")
    (flow / ".env").write_text("KEY=private")
    assert submit(flow) == 0
    [(name, file)] = site.slots.values()
    sent = ZipFile(BytesIO(file)).namelist()
    assert (name, sent) == (b"flow.zip", sorted(read_artifact(flow, Limits()).contents))


def test_running_it_again_after_a_lost_reply_takes_no_second_slot(site, submit, tmp_path):
    bot, site.loses_replies = write_entry(tmp_path / "bot"), True
    assert submit(bot) == 1
    site.loses_replies = False
    os.utime(bot / "main.py", (1e9, 1e9))
    assert (submit(bot), len(site.slots)) == (0, 1)
    # Once the site has answered, the same entry may be meant for another phase.
    assert (submit(bot), len(site.slots)) == (0, 2)


def test_an_entry_that_was_edited_after_a_lost_reply_is_a_new_submission(site, submit, tmp_path):
    site.loses_replies = True
    submit(write_entry(tmp_path / "bot"))
    site.loses_replies = False
    assert (submit(write_entry(tmp_path / "bot", "time.sleep(0)")), len(site.slots)) == (0, 2)


def test_a_workflow_is_sent_as_it_is(site, submit, tmp_path):
    (tmp_path / "tossup.yaml").write_bytes(b"steps: []\n")
    assert submit(tmp_path / "tossup.yaml") == 0
    assert list(site.slots.values()) == [(b"tossup.yaml", b"steps: []\n")]
