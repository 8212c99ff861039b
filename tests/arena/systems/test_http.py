import base64
import json
import socket
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from PIL import Image

from podium import InputError
from podium.arena import Limits, inspect_artifact, open_system, play
from tests.arena.builders import bonus, manifest, package, results, rows, tossup, tossups
from tests.arena.entries.brain import look


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.reply(200 if self.path == "/health" else 404, b"{}")

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.bodies.append(body)
        text = body.get("question_runs", [{}])[-1].get("text")
        outputs = [{"guess": "earlier"}, {"guess": "fine"}]
        good = json.dumps({"run_outputs": outputs, "part_outputs": outputs}).encode()
        if text == "Trickle.":
            with suppress(OSError):
                self.reply(200, b"")
                for _ in range(200):
                    self.wfile.write(b" ")
                    time.sleep(0.05)
        elif text == "Endless.":
            with suppress(OSError):
                self.wfile.write(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n-1\r\n")
                self.wfile.write(bytes(20_000_000))
        elif text == "Per-call.":
            self.reply(200, json.dumps({"answer": body["question_text"], "buzz": True}).encode())
        elif text != "Drop.":
            bad = {"Fail.": (500, good), "Html.": (200, b"<p>"), "Moved.": (307, b"")}
            self.reply(*bad.get(text, (200, good)))

    def reply(self, status, body):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.bodies, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_a_server_gets_only_the_steps_so_far_under_an_opaque_id(server, run, tmp_path):
    Image.new("RGB", (2000, 1000), "blue").save(tmp_path / "big.png")
    questions = [
        tossup("telling", "One.", tmp_path / "big.png", "Two."),
        bonus("telling", "A", "B"),
    ]
    with open_system(server.url) as system:
        play(system, questions, run)

    first, second, part_one, part_two = server.bodies
    assert first["question_runs"] == [{"text": "One.", "images": [], "is_multimodal": False}]
    assert second["question_runs"][0] == first["question_runs"][0]
    [uri] = second["question_runs"][1]["images"]
    assert look(base64.b64decode(uri.split(",")[1])) == "768x384#0000ff"
    assert first["qid"] == second["qid"] != part_one["qid"]
    assert part_two["parts"] == [{"number": 2, "question": "B", "images": []}]
    assert (second["question_text"], second["images"]) == (
        second["question_runs"][1]["text"],
        [uri],
    )
    assert (part_two["part"], part_two["images"]) == ("B", [])
    assert not {"telling", "Secret"} & set(json.dumps(server.bodies).split('"'))
    assert results(run) == [["fine", "fine"]]
    assert manifest(run)["size_bytes"] is None


def test_a_server_may_reply_as_a_pipeline_does(server, run):
    with open_system(server.url) as system:
        play(system, tossups("Per-call."), run)
    [[output]] = [row["run_outputs"] for row in rows(run)]
    assert (output["guess"], output["buzz"]) == ("Per-call.", True)


def test_each_bad_reply_costs_one_point_and_is_not_sent_again(server, run):
    texts = ["Fail.", "Html.", "Moved.", "Drop.", "Trickle.", "Endless.", "Good."]
    with open_system(server.url, limits=Limits(call_seconds=1)) as system:
        play(system, tossups(*texts), run)
    assert [point for [point] in results(run)] == [
        *("<error>", "<nonsense>", "<error>", "<crash>", "<timeout>", "<nonsense>", "fine")
    ]
    assert len(server.bodies) == len(texts)


def test_a_server_with_no_health_route_fails_at_once(server, run):
    with open_system(f"{server.url}/wrong") as system:
        summary = play(system, tossups("Go."), run)
    assert summary.first_failures == {"start": "it has no GET /health (status 404)"}


def test_a_server_that_has_died_is_not_given_its_whole_time_to_start(server, run, monkeypatch):
    monkeypatch.setattr("podium.arena.systems.http._RESTART_PATIENCE", 0.1)
    with open_system(server.url) as system:
        play(system, tossups("Go.", "Go.", "Go."), run, stop_after=1)
        server.shutdown()
        server.server_close()
        summary = play(system, tossups("Go.", "Go.", "Go."), run)
    assert results(run) == [["fine"], ["<crash>"], ["<start>"]]
    assert "cannot be reached" in summary.first_failures["start"]


def test_an_address_where_nothing_listens_is_refused():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(InputError, match="cannot be reached"):
            open_system(url, limits=Limits(start_seconds=0.1))


@pytest.mark.parametrize("url", ["ftp://x", "http://", "http://x:port", "entry.zip", "http://a b"])
def test_what_is_no_url_is_refused(url):
    with pytest.raises(InputError, match="is not a URL"):
        open_system(url)


@pytest.mark.parametrize("sandbox", [True, False])
def test_a_server_that_an_artifact_starts_is_restarted(bwrap, tmp_path, run, sandbox):
    entry = package(tmp_path / "entry", "http")
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    toml = f'name="x"\nprotocol="http"\nport={port}\ncommand=["python3", "as_http.py", "{port}"]'
    (entry / "podium.toml").write_text(toml)
    with (entry / "brain.py").open("a") as brain:
        brain.write(
            "import os, time\n"
            "def tossup(text, pictures):\n"
            "    {'Exit.': lambda: os._exit(3), 'Hang.': lambda: time.sleep(60),\n"
            "     'Raise.': lambda: 1 / 0}.get(text, int)()\n"
            "    return {'answer': 'fine'}\n"
        )
    limits = Limits(call_seconds=2)
    with open_system(inspect_artifact(entry), limits=limits, sandbox=sandbox) as system:
        summary = play(system, tossups("Go.", "Exit.", "Raise.", "Hang.", "Go."), run)
    assert results(run) == [["fine"], ["<crash>"], ["<error>"], ["<timeout>"], ["fine"]]
    assert summary.restarts == 2


def test_a_server_on_the_wrong_port_fails_to_start(bwrap, tmp_path, run):
    entry = package(tmp_path / "entry", "http")
    with (entry / "podium.toml").open("a") as toml:
        toml.write("port = 9000\n")
    with open_system(inspect_artifact(entry), limits=Limits(start_seconds=0.5)) as system:
        summary = play(system, tossups("Go."), run)
    assert "on port 9000, GET /health gave no 200" in summary.first_failures["start"]
