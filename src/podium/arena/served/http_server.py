"""The gateway's HTTP server. Its only client is an entry's program, which may send anything."""

import hmac
import json
import select
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import Any

MAX_BODY_BYTES = 20_000_000

_MOST_CONNECTIONS = 8
_IDLE_SECONDS = 30
_POLL_SECONDS = 0.05
_ROUTES = ("/v1/chat/completions", "/chat/completions")


class RequestError(Exception):
    """A request that the gateway refuses."""

    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(message)
        self.status = status


class Exchange(BaseHTTPRequestHandler):
    """One connection, which carries one request."""

    timeout = _IDLE_SECONDS

    def __init__(self, link: socket.socket, token: str, chat: "Chat") -> None:
        self._token, self._chat = token, chat
        self._unread = 0
        super().__init__(link, ("", 0), None)  # type: ignore[arg-type]

    def do_POST(self) -> None:
        try:
            self._chat(self._body(), self)
        except RequestError as error:
            refusal = {"error": {"message": str(error), "type": "invalid_request_error"}}
            self.reply(json.dumps(refusal), status=error.status)
            # To close on unread bytes would reset the connection, and lose the refusal.
            while self._unread > 0 and (piece := self.rfile.read1(1 << 16)):
                self._unread -= len(piece)

    do_GET = do_PUT = do_PATCH = do_DELETE = do_POST

    def reply(
        self, text: str, kind: str = "application/json", status: HTTPStatus = HTTPStatus.OK
    ) -> None:
        body = text.encode()
        self.send_response_only(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("X-Should-Retry", "false")  # The `openai` client obeys this.
        self.end_headers()
        self.wfile.write(body)

    @property
    def abandoned(self) -> bool:
        """Whether the program has stopped waiting for its reply."""
        try:
            return _readable(self.connection, 0) and not self.connection.recv(1, socket.MSG_PEEK)
        except OSError:
            return True

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are not logged: they hold secret questions."""

    def _body(self) -> bytes:
        length = self.headers.get("Content-Length", "")
        stated = length.isascii() and length.isdigit() and len(length) < 20
        self._unread = int(length) if stated else 0
        if self.command != "POST" or self.path not in _ROUTES:
            raise RequestError(HTTPStatus.NOT_FOUND, f"the only route is POST {_ROUTES[0]}")
        given = self.headers.get("Authorization", "").encode(errors="replace")
        if not hmac.compare_digest(given, f"Bearer {self._token}".encode()):
            raise RequestError(HTTPStatus.UNAUTHORIZED, "the key is the one in OPENAI_API_KEY")
        if not stated:
            raise RequestError(HTTPStatus.LENGTH_REQUIRED, "a request needs a Content-Length")
        if self._unread > MAX_BODY_BYTES:
            cause = f"a request may have at most {MAX_BODY_BYTES:,} bytes"
            raise RequestError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, cause)
        body, self._unread = self.rfile.read(self._unread), 0
        return body


Chat = Callable[[bytes, Exchange], None]
"""Replies to the body of a chat call, or raises RequestError."""


@contextmanager
def serving(listener: socket.socket, token: str, chat: Chat) -> Iterator[None]:
    """Serve chat calls that bear `token`. Connections beyond the limit wait their turn."""
    free, stopping = threading.Semaphore(_MOST_CONNECTIONS), threading.Event()

    def converse(link: socket.socket) -> None:
        try:
            with link, suppress(OSError):
                Exchange(link, token, chat)
        finally:
            free.release()

    def accept() -> None:
        while not stopping.is_set():
            if _readable(listener, _POLL_SECONDS) and free.acquire(timeout=_POLL_SECONDS):
                try:
                    link = listener.accept()[0]
                except OSError:
                    free.release()
                    stopping.wait(_POLL_SECONDS)
                else:
                    threading.Thread(target=converse, args=(link,), daemon=True).start()

    listener.setblocking(False)
    accepting = threading.Thread(target=accept, daemon=True)
    accepting.start()
    try:
        yield
    finally:
        stopping.set()
        accepting.join()


def _readable(link: socket.socket, seconds: float) -> bool:
    poll = select.poll()
    poll.register(link, select.POLLIN)
    return bool(poll.poll(seconds * 1000))
