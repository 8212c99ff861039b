"""OpenAI-compatible servers on loopback: one that fails as told, and a real one."""

import json
import socket
import subprocess
import threading
import time
import urllib.request
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

VERDICTS = json.dumps({f"criterion_{n}": n != 2 for n in range(1, 6)})
MET = [1, 0, 1, 1, 1]


class Reply(NamedTuple):
    body: object
    status: int = 200
    headers: tuple = ()


class Drips(NamedTuple):
    """Sends `start`, and then a space at a time until the client hangs up."""

    start: bytes


def says(content, finish="stop"):
    choice = {"index": 0, "finish_reason": finish, "message": {"content": content}}
    return Reply({"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 7}})


def fails(status, message="no", **headers):
    named = tuple((name.replace("_", "-"), value) for name, value in headers.items())
    return Reply({"error": {"message": message}}, status, named)


class Faulty(ThreadingHTTPServer):
    """Gives the replies of its `script` in turn, and then good ones. A function is called."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script, self.requests, self.keys, self.headers = [], [], [], []
        self.closing = threading.Event()

    def hang(self):
        self.closing.wait()
        return says(VERDICTS)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        server.keys.append(self.headers["Authorization"])
        server.headers.append(dict(self.headers))
        try:
            reply = server.script.pop(0)
        except IndexError:
            reply = says(VERDICTS)
        reply = reply() if callable(reply) else reply
        if isinstance(reply, Drips):
            with suppress(ConnectionError):
                self.wfile.write(reply.start)
                while not server.closing.wait(0.02):
                    self.wfile.write(b" ")
            return
        page = isinstance(reply.body, str)
        with suppress(ConnectionError):
            self.send_response(reply.status)
            self.send_header("Content-Type", "text/html" if page else "application/json")
            for name, value in reply.headers:
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write((reply.body if page else json.dumps(reply.body)).encode())

    def log_message(self, *_):
        pass


@contextmanager
def faulty():
    with Faulty() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()


@contextmanager
def serving(command, log):
    """Run a server's command, with a free port added, until it is healthy. Yields its URL."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    address = ["--host", "127.0.0.1", "--port", str(port)]
    with (
        log.open("w") as out,
        subprocess.Popen([*command, *address], stdout=out, stderr=out) as server,
    ):
        try:
            while not _healthy(port):
                assert server.poll() is None, log.read_text()
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def _healthy(port):
    with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/health", timeout=5):
        return True
    return False
