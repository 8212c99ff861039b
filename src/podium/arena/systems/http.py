"""The organisers' HTTP protocol: at a URL, or from a server inside the sandbox."""

import json
import os
import socket
import ssl
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException, HTTPResponse
from pathlib import Path
from urllib.parse import urlsplit

from podium.arena.failures import OUT_OF_RESOURCES, CallError, Cause, host_faults
from podium.arena.limits import Limits
from podium.arena.sandbox.clock import Clock
from podium.arena.sandbox.process import WATCH_SECONDS
from podium.arena.systems.interface import (
    Call,
    Identity,
    Kind,
    OpenSystem,
    Reply,
    parse_reply,
    picture_uri,
)
from podium.arena.systems.programs import MAX_REPLY_BYTES, ProgramSystem, timeout
from podium.errors import HostError
from podium.files import InputError, Problem, quote

LONGEST_SIDE = 768
_POLL_SECONDS = 0.02
# A server that is loading says so. One that is not there at all is mistyped, or has died.
_FIRST_PATIENCE, _RESTART_PATIENCE = 3, 10
_NO_SUCH_ROUTE = ("status 404", "status 405", "status 501")
_UNREACHABLE = (OSError, HTTPException, ValueError)


@contextmanager
def _resources_checked() -> Iterator[None]:
    """A call that fails because this machine has run short is not the entry's fault."""
    try:
        yield
    except OSError as error:
        if error.errno in OUT_OF_RESOURCES:
            raise HostError(f"cannot call the system: {error.strerror}") from error
        raise


class _Client:
    """One connection a request and no retry, proxy or redirect: a clue goes once, to one place."""

    def __init__(
        self,
        connect: Callable[[float], socket.socket],
        host: str,
        prefix: str,
        clock: Clock,
        health: str = "/health",
    ) -> None:
        self.clock, self.health = clock, health
        self._connect, self._host, self._prefix = connect, host, prefix

    def unhealthy(self, seconds: float) -> str | None:
        """What is wrong with the server, or None if it is ready."""
        try:
            status, _ = self._request("GET", self.health, None, seconds)
        except _UNREACHABLE as error:
            return getattr(error, "strerror", None) or str(error) or "no reply"
        return None if status == 200 else f"status {status}"

    def predict(self, kind: Kind, body: bytes, seconds: float) -> Reply:
        status, data = self._request("POST", f"/predict/{kind}", body, seconds)
        text = data.decode("utf-8-sig", "replace")
        if not 200 <= status < 300:
            raise CallError(Cause.ERROR, f"it replied with status {status}: {quote(text)}")
        if len(data) > MAX_REPLY_BYTES:
            raise CallError(Cause.NONSENSE, f"the reply is over {MAX_REPLY_BYTES:,} bytes")
        key = "run_outputs" if kind == "tossup" else "part_outputs"
        try:
            reply = json.loads(text)
            last = (
                reply if key not in reply and reply.keys() & {"answer", "guess"} else reply[key][-1]
            )
        except (ValueError, RecursionError, LookupError, TypeError, AttributeError):
            cause = f"the reply has no `{key}` and no `answer`: {quote(text)}"
            raise CallError(Cause.NONSENSE, cause) from None
        return parse_reply(last, kind)

    @_resources_checked()
    def _request(
        self, method: str, route: str, body: bytes | None, seconds: float
    ) -> tuple[int, bytes]:
        with self._deadline(seconds) as watch, closing(HTTPConnection("")) as connection:
            connection.sock = self._connect(seconds)
            # A socket's own time-out starts again with each byte, so a trickle would outlast it.
            connection.sock.settimeout(None)
            watch(connection.sock)
            headers = {"Host": self._host, "Content-Type": "application/json"}
            connection.request(method, self._prefix + route, body, headers)
            with connection.getresponse() as response:
                return response.status, _read_within_bounds(response)

    @contextmanager
    def _deadline(self, seconds: float) -> Iterator[Callable[[socket.socket], None]]:
        """Hang up on the socket that it is given once the time is over, and raise TimeoutError."""
        deadline, done = self.clock.now() + seconds, threading.Event()
        handles: list[socket.socket] = []

        def hang_up() -> None:
            while not done.wait(WATCH_SECONDS):
                if self.clock.now() >= deadline and handles:
                    with suppress(OSError):
                        handles[0].shutdown(socket.SHUT_RDWR)

        (timer := threading.Thread(target=hang_up, daemon=True)).start()
        try:
            yield lambda link: handles.append(socket.socket(fileno=os.dup(link.fileno())))
        finally:
            done.set()
            timer.join()
            for handle in handles:
                handle.close()
            if self.clock.now() >= deadline:
                raise TimeoutError("no reply in time")


class UrlSystem(OpenSystem):
    longest_side = LONGEST_SIDE

    def __init__(self, url: str, limits: Limits, pictures: Path) -> None:
        try:
            parts = urlsplit(url)
            secure = parts.scheme == "https"
            address = (parts.hostname or "", parts.port or (443 if secure else 80))
            plain = url.isascii() and url.isprintable() and not set(url) & set(" @?#")
            if parts.scheme not in ("http", "https") or not address[0].encode("idna") or not plain:
                raise ValueError
        except ValueError:
            raise InputError(f"{quote(url)} is not a URL like http://127.0.0.1:8080") from None
        tls = ssl.create_default_context() if secure else None

        def connect(seconds: float) -> socket.socket:
            link = socket.create_connection(address, seconds)
            link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return tls.wrap_socket(link, server_hostname=address[0]) if tls else link

        url = url.rstrip("/")
        super().__init__(url, Identity(protocol="url", address=url), limits, pictures)
        self.enforcement = {"time": "deadlines"}
        self._client = _Client(connect, parts.netloc, parts.path.rstrip("/"), Clock())
        self._ready, self._connect = False, connect
        if fault := self._absent(min(limits.start_seconds, _FIRST_PATIENCE)):
            raise InputError(Problem(fault, url))

    def prepare(self, kind: Kind, seconds_left: float) -> None:
        if not self._ready:
            seconds = min(self.limits.start_seconds, seconds_left)
            if fault := self._absent(min(seconds, _RESTART_PATIENCE)):
                raise CallError(Cause.START, f"it {fault}")
            if fault := _await_health(self._client, seconds, lambda: True):
                raise CallError(Cause.START, fault)
            self._ready = True

    def _absent(self, seconds: float) -> str | None:
        deadline = time.monotonic() + seconds
        while True:
            try:
                with _resources_checked(), self._connect(self.limits.call_seconds):
                    return None
            except OSError as error:
                if time.monotonic() >= deadline or not isinstance(error, ConnectionRefusedError):
                    return f"cannot be reached: {error.strerror or error}"
                time.sleep(5 * _POLL_SECONDS)

    def ask(self, call: Call, seconds_left: float) -> Reply:
        body, seconds = _body(call, self.pictures), min(self.limits.call_seconds, seconds_left)
        try:
            return self._client.predict(call.kind, body, seconds)
        except TimeoutError:
            self.stop()
            raise timeout(seconds) from None
        except _UNREACHABLE as error:
            self.stop()
            raise CallError(Cause.CRASH, f"the connection failed: {quote(str(error))}") from None

    def stop(self) -> None:
        self._ready = False


class HttpSystem(ProgramSystem):
    """The listening socket is handed to the relay. Its path is never mounted, and so is safe."""

    longest_side = LONGEST_SIDE
    _client: _Client

    def prepare(self, kind: Kind, seconds_left: float) -> None:
        if self.process is not None:
            return
        settings = self.artifact.settings
        with host_faults("open the relay's socket"), self._listen() as listener:
            relay = (listener.fileno(), settings.port)
            process = self.start(settings.command, relay)
        seconds = min(self.limits.start_seconds, seconds_left)
        if fault := _await_health(self._client, seconds, lambda: process.running):
            process.fail(CallError(Cause.TIMEOUT, f"on port {settings.port}, {fault}"))
            raise self.stop_with_error(unasked=True)

    def ask(self, call: Call, seconds_left: float) -> Reply:
        assert self.process is not None
        body, seconds = _body(call, self.pictures), min(self.limits.call_seconds, seconds_left)
        self.process.begin_call()
        began = self.clock.now()
        try:
            reply = self._client.predict(call.kind, body, seconds)
        except TimeoutError:
            self.process.fail(timeout(seconds))
            raise self.stop_with_error() from None
        except CallError:
            self.check(self.clock.now() - began)
            raise
        except _UNREACHABLE:
            if self.process.breached or self._client.unhealthy(1):
                raise self.stop_with_error() from None
            raise CallError(Cause.ERROR, "it closed the connection without a reply") from None
        self.check(self.clock.now() - began)
        return reply

    def _listen(self) -> socket.socket:
        folder = self.pictures.parent
        (folder / "relay").unlink(missing_ok=True)
        if sys.platform == "linux" and len(os.fsencode(folder)) > 90:
            # A socket's path has room for only about 100 bytes.
            descriptor = os.open(folder, os.O_RDONLY)
            self.held.callback(os.close, descriptor)
            folder = Path(f"/proc/self/fd/{descriptor}")
        path = str(folder / "relay")

        def connect(seconds: float) -> socket.socket:
            link = socket.socket(socket.AF_UNIX)
            try:
                link.settimeout(seconds)
                link.connect(path)
            except OSError:
                link.close()
                raise
            return link

        settings = self.artifact.settings
        host = f"localhost:{settings.port}"
        self._client = _Client(connect, host, "", self.clock, settings.healthcheck_path)
        return socket.create_server(path, family=socket.AF_UNIX)


def _await_health(client: _Client, seconds: float, running: Callable[[], bool]) -> str | None:
    deadline, fault = client.clock.now() + seconds, "no reply"
    while running() and (left := deadline - client.clock.now()) > 0:
        if (found := client.unhealthy(left)) is None:
            return None
        if (fault := found) in _NO_SUCH_ROUTE:
            return f"it has no GET {client.health} ({fault})"
        time.sleep(_POLL_SECONDS)
    return f"GET {client.health} gave no 200 in {seconds:.4g} s ({fault})"


def _read_within_bounds(response: HTTPResponse) -> bytes:
    """In pieces, since `read(n)` takes a chunk of negative length to mean all that will come."""
    data = bytearray()
    while len(data) <= MAX_REPLY_BYTES and (piece := response.read1(1 << 16)):
        data += piece
    return bytes(data)


def _body(call: Call, folder: Path) -> bytes:
    with host_faults("read a picture"):
        uris = {name: picture_uri(folder / name) for name in call.steps[-1].pictures}
    steps = [(text, [uris[name] for name in names]) for text, names in call.steps]
    # Some servers read the steps, and others the keys that a pipeline gets for one call.
    text, images = steps[-1]
    body: dict[str, object] = {"qid": call.opaque_id, "images": images}
    if call.kind == "tossup":
        body["question_text"] = text
        body["question_runs"] = [
            {"text": text, "images": images, "is_multimodal": bool(images)}
            for text, images in steps
        ]
    else:
        body |= {"leadin": call.leadin, "part": text}
        body["parts"] = [{"number": call.part_number, "question": text, "images": images}]
    return json.dumps(body).encode()
