"""The `openai` client, with a deadline on each request and no settings from the environment."""

import socket
import threading
from contextlib import suppress
from typing import Any, Self

import httpx2
import openai


class OpenAIClient(openai.OpenAI):
    """A client of the server at `url`, which has `timeout` seconds for each whole reply.

    It backs off on 408, 409, 429, 5xx and time-outs, and obeys Retry-After.
    """

    def __init__(self, url: str, key: str, timeout: float, retries: int) -> None:
        super().__init__(
            base_url=url,
            api_key=key,
            timeout=timeout,
            max_retries=retries,
            http_client=_DeadlineClient(timeout),
        )

    @property
    def default_headers(self) -> dict[str, str | openai.Omit]:
        """The usual ones add OPENAI_ORG_ID, OPENAI_PROJECT_ID and OPENAI_CUSTOM_HEADERS."""
        return {
            "Accept": "application/json",
            "Authorization": f"Bearer {self.api_key}",
            "Content-Type": "application/json",
            "User-Agent": self.user_agent,
        }


class _DeadlineClient(httpx2.Client):
    """HTTPX times each read alone, so a server that drips bytes would never be timed out."""

    def __init__(self, seconds: float) -> None:
        # A connection serves one request, so that a deadline knows which socket to shut down.
        limits = httpx2.Limits(max_connections=None, max_keepalive_connections=0)
        super().__init__(limits=limits, follow_redirects=True)
        self._seconds = seconds

    def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        with _Deadline(request, self._seconds):
            options["stream"] = False  # The body is read within the deadline too.
            return super().send(request, **options)


class _Deadline:
    """Shuts down a request's sockets when its time is up, and raises a time-out in their place."""

    def __init__(self, request: httpx2.Request, seconds: float) -> None:
        self._request = request
        self._sockets: list[socket.socket] = []
        self._passed = False
        self._timer = threading.Timer(seconds, self._expire)
        self._timer.daemon = True

    def __enter__(self) -> Self:
        self._request.extensions = {**self._request.extensions, "trace": self._watch}
        self._timer.start()
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self._timer.cancel()
        self._timer.join()
        for each in self._sockets:
            each.close()
        # A reply with no stated length looks whole when it is cut, so there may be no error.
        if self._passed and isinstance(error, Exception | None):
            raise httpx2.ReadTimeout("the deadline passed", request=self._request)

    def _watch(self, event: str, details: dict[str, Any]) -> None:
        if event.endswith("connect_tcp.complete"):
            # A copy, since TLS takes the original's file descriptor away.
            self._sockets.append(details["return_value"].get_extra_info("socket").dup())
            if self._passed:
                self._expire()

    def _expire(self) -> None:
        self._passed = True
        for each in self._sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
