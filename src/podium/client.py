"""A team's client of a competition site's API."""

import hashlib
import json
import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from platformdirs import user_state_path

from podium.files import InputError
from podium.files.atomic import replace_file

_TRIES = 5
_POLL_SECONDS = 2
_RETRY_SECONDS = 3_600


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
        route = f"competitions/{quote(competition, safe='')}/submissions"
        with _request_key(entry, self.url, self._token, route, track) as key:
            files = {"entry": entry} | ({"logs": logs} if logs else {})
            return self._call(route, files, {"track": track, "name": name}, key)

    def poll(self, submission_id: str) -> dict[str, Any]:
        """Wait a moment, and give the submission as it then is."""
        time.sleep(_POLL_SECONDS)
        return self._call(f"submissions/{submission_id}")

    def _call(
        self,
        route: str,
        files: dict[str, Path] | None = None,
        form: dict[str, str] | None = None,
        key: str = "",
    ) -> dict[str, Any]:
        """Every try carries the same key, so an upload whose reply was lost takes one slot."""
        import httpx

        headers = {"Authorization": f"Bearer {self._token}"}
        headers |= {"Idempotency-Key": key} if key else {}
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
            if reply.status_code == httpx.codes.INSUFFICIENT_STORAGE:
                raise UnreachableError(f"{self.url} has no room for it; tell the organiser")
            failure = f"it answered {reply.status_code}"
        raise UnreachableError(f"cannot reach {self.url}: {failure}")

    def _body(self, reply: Any) -> dict[str, Any]:
        if not reply.headers.get("content-type", "").startswith("application/json"):
            raise InputError(f"{self.url} answered {reply.status_code}, and not as Podium does")
        body: dict[str, Any] = reply.json()
        if not reply.is_success:
            raise InputError(*body.get("errors", [f"the site answered {reply.status_code}"]))
        return body


@contextmanager
def _request_key(file: Path, *destination: str) -> Iterator[str]:
    """An upload's idempotency key. It is kept on disk until the site accepts the upload.

    So a command that is run again after a lost reply finds the first submission. A key that came
    from the contents alone would also stop a team from entering one file in two phases.
    """
    with file.open("rb") as contents:
        upload = json.dumps([hashlib.file_digest(contents, "sha256").hexdigest(), *destination])
    kept = user_state_path("podium") / "uploads" / hashlib.sha256(upload.encode()).hexdigest()
    key = uuid.uuid4().hex
    # Without a home folder that can be written, the key lasts for this command only.
    with suppress(OSError):
        if kept.exists() and time.time() - kept.stat().st_mtime < _RETRY_SECONDS:
            key = kept.read_text("ascii")
        kept.parent.mkdir(parents=True, exist_ok=True)
        replace_file(kept, key)
    try:
        yield key
    except BaseException:
        with suppress(OSError):
            replace_file(kept, key)  # The upload itself may have taken most of the hour.
        raise
    with suppress(OSError):
        kept.unlink()
