"""The ASGI application. Django reads a whole body before it asks who sent it; this asks first."""

import io
import logging
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Any

from asgiref.sync import sync_to_async
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.core.asgi import get_asgi_application
from django.core.handlers.asgi import ASGIRequest
from django.db import connection
from django.db.models import Max
from django.http import HttpRequest, HttpResponse

from podium.report.terminal import size_text
from podium.server.accounts.models import Account
from podium.server.competitions.models import Competition
from podium.server.services import disk
from podium.server.web import errors
from podium.server.web.middleware import POLICY

Message = Mapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

_FORM_BYTES, _ORGANISER_BYTES = 1_000_000, 50_000_000
_django: Callable[..., Awaitable[None]] = get_asgi_application()

logger = logging.getLogger(__name__)


async def application(scope: dict[str, Any], receive: Receive, send: Send) -> None:
    """A body may be large only from an organiser, or from a team and no larger than its entry.

    One for which the disks have no room is refused before it can fill them.
    """
    declared = int(dict(scope["headers"]).get(b"content-length", 0))
    received, allowed, asked, reading = 0, _FORM_BYTES, False, True

    async def within_limit() -> Message:
        nonlocal received, allowed, asked
        message = await receive()
        first, received = received == 0, received + len(message.get("body", b""))
        if max(declared, received) > allowed and not asked:
            allowed, asked = _FORM_BYTES + await sync_to_async(_upload_limit)(scope), True
        if max(declared, received) > allowed:
            await _refuse(scope, send, partial(_too_large, limit=allowed - _FORM_BYTES))
        elif first and declared > _FORM_BYTES and disk.full(declared):
            await _refuse(scope, send, errors.no_room)
        else:
            return message
        return {"type": "http.disconnect"}

    async def noting_reply(message: Message) -> None:
        nonlocal reading
        reading = False
        await send(message)

    try:
        await _django(scope, within_limit, noting_reply)
    except Exception:
        # Django has no handler around the reading of the body, which goes to the temporary folder.
        if not reading:
            raise
        logger.exception("Reading a request failed")
        await _refuse(scope, send, errors.failed)


def _upload_limit(scope: dict[str, Any]) -> int:
    request = ASGIRequest(scope, io.BytesIO())
    request.session = SessionStore(request.COOKIES.get("sessionid"))
    try:
        secret = request.headers.get("Authorization", "").partition(" ")[2]
        account = Account.objects.with_token(secret) if secret else get_user(request)
        if not isinstance(account, Account):
            return 0
        if account.is_organiser:
            return _ORGANISER_BYTES
        entered = Competition.objects.filter(
            enrolments__team=account.team, enrolments__approved=True
        )
        return entered.aggregate(most=Max("upload_bytes"))["most"] or 0
    finally:
        connection.close()


def _too_large(request: HttpRequest, limit: int) -> HttpResponse:
    cause = (
        f"an upload may be {size_text(limit)} at most"
        if limit
        else "only an approved team can upload this much; sign in, or check your API token"
    )
    return errors.respond(request, 413, [cause])


async def _refuse(
    scope: dict[str, Any], send: Send, view: Callable[[HttpRequest], HttpResponse]
) -> None:
    response = view(ASGIRequest(scope, io.BytesIO()))
    fields = {**response.headers, "Content-Security-Policy": POLICY}
    headers = [(name.encode(), value.encode()) for name, value in fields.items()]
    await send({"type": "http.response.start", "status": response.status_code, "headers": headers})
    await send({"type": "http.response.body", "body": response.content})
