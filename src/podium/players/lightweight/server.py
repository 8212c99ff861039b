"""The organisers' HTTP protocol, on the standard library's server."""

import json
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from urllib.parse import urlsplit

from .protocols import Player, RequestError, parse_request, predict_bonus, predict_tossup

MAX_BODY_BYTES = 200_000_000
"""A request repeats every picture in every step, so bodies are large."""

_ROUTES = {"/predict/tossup": predict_tossup, "/predict/bonus": predict_bonus}


class PlayerServer(ThreadingTCPServer):
    """Connections have their own threads, so that a stalled one holds nobody up.

    It is no `HTTPServer`, which looks up its own name and can stall where there is no network.
    """

    allow_reuse_address = daemon_threads = True

    def __init__(self, player: Player, host: str, port: int) -> None:
        super().__init__((host, port), _Handler)
        self.player, self.turn = player, threading.Lock()


class _Handler(BaseHTTPRequestHandler):
    server: PlayerServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 60

    def do_GET(self) -> None:
        if urlsplit(self.path).path == "/health":
            self._send(HTTPStatus.OK, {"status": "ok"})
        else:
            self._no_route()

    def do_POST(self) -> None:
        predict = _ROUTES.get(urlsplit(self.path).path)
        length = self.headers.get("Content-Length", "").strip()
        if predict is None:
            self._no_route()
        elif not length.isdecimal():
            self._refuse(HTTPStatus.LENGTH_REQUIRED, "`Content-Length` is missing")
        elif len(length) > 12 or int(length) > MAX_BODY_BYTES:
            cause = f"the request is over the limit of {MAX_BODY_BYTES:,} bytes"
            self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, cause)
        else:
            try:
                request = parse_request(self.rfile.read(int(length)))
                with self.server.turn:
                    reply = predict(self.server.player, request)
            except RequestError as error:
                self._refuse(HTTPStatus.BAD_REQUEST, str(error))
            else:
                self._send(HTTPStatus.OK, reply)

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """A line for each of a run's thousands of calls would bury the errors."""

    def _no_route(self) -> None:
        routes = ", ".join(f"POST {route}" for route in _ROUTES)
        self._refuse(HTTPStatus.NOT_FOUND, f"the routes are GET /health, {routes}")

    def _refuse(self, status: HTTPStatus, cause: str) -> None:
        self._send(status, {"error": cause})

    def _send(self, status: HTTPStatus, reply: object) -> None:
        body = json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        if status is not HTTPStatus.OK:
            # The body may be unread, and would be taken for the next request.
            self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(body)
