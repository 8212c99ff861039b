"""A team's client of a competition site's API."""

import time
import uuid
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from urllib.parse import quote

from podium.files import InputError, Problem

_TRIES = 5
_POLL_SECONDS = 2


class UnreachableError(Exception):
    """The site gave no answer, or only errors of its own."""


class Client:
    def __init__(self, url: str, token: str) -> None:
        if not url.startswith(("http://", "https://")):
            raise InputError("--url must start with https:// or http://")
        if not token.strip().isascii() or not token.strip().isprintable():
            raise InputError("--token is not an API token; copy one from your team's page")
        self.url, self._token = url.rstrip("/"), token.strip()

    def submit(
        self, competition: str, entry: Path, *, track: str, name: str, logs: Path | None
    ) -> dict[str, Any]:
        if entry.is_dir():
            raise InputError(Problem("is a folder; make a zip or tar of it", entry))
        return self._call(
            f"competitions/{quote(competition, safe='')}/submissions",
            {"entry": entry} | ({"logs": logs} if logs else {}),
            {"track": track, "name": name},
        )

    def poll(self, submission_id: str) -> dict[str, Any]:
        """Wait a moment, and give the submission as it then is."""
        time.sleep(_POLL_SECONDS)
        return self._call(f"submissions/{submission_id}")

    def _call(
        self, route: str, files: dict[str, Path] | None = None, form: dict[str, str] | None = None
    ) -> dict[str, Any]:
        """Every try carries the same key, so an upload whose reply was lost takes one slot."""
        import httpx

        headers = {"Authorization": f"Bearer {self._token}", "Idempotency-Key": uuid.uuid4().hex}
        for attempt in range(_TRIES):
            time.sleep(2**attempt - 1)
            try:
                with ExitStack() as held:
                    reply = httpx.request(
                        "POST" if files else "GET",
                        f"{self.url}/api/{route}",
                        files={
                            k: held.enter_context(p.open("rb")) for k, p in (files or {}).items()
                        },
                        data=form,
                        headers=headers,
                        timeout=httpx.Timeout(3_600, connect=10),
                    )
            except httpx.InvalidURL as error:
                raise InputError(f"--url is not an address: {error}") from None
            except httpx.TransportError as error:
                failure = str(error) or type(error).__name__
                continue
            if not reply.is_server_error:
                return self._body(reply)
            failure = f"it answered {reply.status_code}"
        raise UnreachableError(f"cannot reach {self.url}: {failure}")

    def _body(self, reply: Any) -> dict[str, Any]:
        if not reply.headers.get("content-type", "").startswith("application/json"):
            raise InputError(f"{self.url} answered {reply.status_code}, and not as Podium does")
        body: dict[str, Any] = reply.json()
        if not reply.is_success:
            raise InputError(*body.get("errors", [f"the site answered {reply.status_code}"]))
        return body
