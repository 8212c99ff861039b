"""`podium submit`: send an entry to a competition site."""

import time
import uuid
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

import typer

from podium.cli.output import complain, print_json, say, warn
from podium.files import InputError, Problem
from podium.report.terminal import printable

_TRIES = 5
_POLL_SECONDS = 2


def submit(
    entry: Annotated[Path, typer.Argument(metavar="FILE", help="JSONL, or an artifact's archive.")],
    url: Annotated[str, typer.Option(envvar="PODIUM_URL", help="The site's address.")],
    token: Annotated[str, typer.Option(envvar="PODIUM_TOKEN", help="From your team's page.")],
    competition: Annotated[str, typer.Option(metavar="SLUG", help="As in the site's addresses.")],
    track: Annotated[str, typer.Option(metavar="SLUG", help="Needed if you joined several.")] = "",
    name: Annotated[str, typer.Option(help="What to call it on the board.")] = "",
    logs: Annotated[Path | None, typer.Option(metavar="FILE", help="A log of what ran.")] = None,
    wait: Annotated[bool, typer.Option("--wait", help="Stay until it is evaluated.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Submit an entry to a competition site."""
    if entry.is_dir():
        raise InputError(Problem("is a folder; make a zip or tar of it", entry))
    site = _Site(url, token)
    found = site.call(
        f"competitions/{quote(competition, safe='')}/submissions",
        {"entry": entry} | ({"logs": logs} if logs else {}),
        {"track": track, "name": name},
    )
    warn(found["warnings"])
    say(f"Submitted to the {found['phase']} phase: {url.rstrip('/')}/submissions/{found['id']}/")
    shown = None
    while wait and found["status"] in ("trial", "queued", "running"):
        if shown != (shown := _standing(found)):
            say(shown)
        time.sleep(_POLL_SECONDS)
        found = site.call(f"submissions/{found['id']}")
    if as_json:
        print_json(found)
    else:
        scores = [f"{board}: {each['score']:.4f}" for board, each in found["scores"].items()]
        for line in (_standing(found), *found["error"].splitlines(), *scores):
            print(printable(line))
    if found["status"] in ("rejected", "failed"):
        raise typer.Exit(1)


def _standing(found: dict[str, Any]) -> str:
    if found["queue_place"]:
        return f"Number {found['queue_place']} in the queue."
    if found["progress"] is not None:
        return f"Running: {found['progress']:.0%}."
    return f"{found['status'].capitalize()}. {found['message']}".strip()


class _Site:
    def __init__(self, url: str, token: str) -> None:
        if not url.startswith(("http://", "https://")):
            raise InputError("--url must start with https:// or http://")
        if not token.strip().isascii() or not token.strip().isprintable():
            raise InputError("--token is not an API token; copy one from your team's page")
        self._url, self._token = url.rstrip("/"), token.strip()

    def call(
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
                        f"{self._url}/api/{route}",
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
        complain([f"cannot reach {self._url}: {failure}. Check your team's page before resending"])
        raise typer.Exit(1)

    def _body(self, reply: Any) -> dict[str, Any]:
        if not reply.headers.get("content-type", "").startswith("application/json"):
            raise InputError(f"{self._url} answered {reply.status_code}, and not as Podium does")
        body: dict[str, Any] = reply.json()
        if not reply.is_success:
            raise InputError(*body.get("errors", [f"the site answered {reply.status_code}"]))
        return body
