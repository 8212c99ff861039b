"""A workflow's cost over a direct call, and its throughput with eight questions in flight.

Run it as `python benchmarks/workflows.py`. The server is another process, and takes 200 ms.
"""

import json
import multiprocessing
import sys
import tempfile
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
from measure import check

from podium.arena import ServedModel, inspect_artifact, open_system, play
from podium.arena.starter import write_workflow_starter
from podium.quizbowl import read_questions

SERVER_SECONDS = 0.2
TOSSUPS = 16
POINTS = 3
ROUNDS = 3
MODEL = "OpenAI/gpt-4o-mini"


class Model(BaseHTTPRequestHandler):
    """Never sure enough to commit, so every point is asked. A GET gives the last request."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    last_request = b""

    def do_POST(self) -> None:
        Model.last_request = self.rfile.read(int(self.headers["Content-Length"]))
        time.sleep(SERVER_SECONDS)
        message = {"content": json.dumps({"answer": "Paris", "confidence": 0.1})}
        self.reply(json.dumps({"choices": [{"message": message}]}).encode())

    def do_GET(self) -> None:
        self.reply(Model.last_request)

    def reply(self, body: bytes) -> None:
        self.send_response_only(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


class Server(ThreadingHTTPServer):
    request_queue_size = 64


def workflow_seconds(folder: Path, url: str, in_flight: int) -> float:
    """All of `play` for each call: reading the entry, the prompt, the reply, journal and rows."""
    questions = read_questions(folder / "tossups.jsonl")
    served = {MODEL: ServedModel(url=url, size="1GB", concurrency=in_flight)}
    with tempfile.TemporaryDirectory() as run:
        began = time.perf_counter()
        with open_system(inspect_artifact(folder / "entry", served_models=served)) as system:
            summary = play(system, questions, run)
        seconds = time.perf_counter() - began
    assert summary.answers == summary.tokens[MODEL]["calls"] == TOSSUPS * POINTS
    return seconds / summary.answers


def direct_seconds(url: str) -> float:
    """The workflow's own request, already encoded, over one open connection."""
    with httpx.Client(trust_env=False) as client:
        request = client.get(url).content
        began = time.perf_counter()
        for _ in range(TOSSUPS):
            client.post(f"{url}/chat/completions", content=request).json()
        return (time.perf_counter() - began) / TOSSUPS


def main(folder: Path, url: str) -> bool:
    write_workflow_starter(folder / "entry")
    text = "Here is one more clue. " * POINTS
    rows = [json.dumps({"qid": n, "question": text, "answer": "x"}) for n in range(TOSSUPS)]
    (folder / "tossups.jsonl").write_text("\n".join(rows))
    rounds = [
        (workflow_seconds(folder, url, 8), workflow_seconds(folder, url, 1), direct_seconds(url))
        for _ in range(ROUNDS)
    ]
    eight, one, direct = (min(seconds) * 1000 for seconds in zip(*rounds, strict=True))
    cheap = check("A workflow's call, against a direct call", one, direct, "ms", at_most=1.2)
    label = f"Time a call with 8 in flight, against 1 ({one / eight:.1f} times the throughput)"
    return check(label, eight, one, "ms", at_most=1 / 5) and cheap


if __name__ == "__main__":
    with Server(("127.0.0.1", 0), Model) as server, tempfile.TemporaryDirectory() as scratch:
        multiprocessing.get_context("fork").Process(
            target=server.serve_forever, daemon=True
        ).start()
        sys.exit(not main(Path(scratch), f"http://127.0.0.1:{server.server_port}/v1"))
