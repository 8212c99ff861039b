"""The ASGI application. Django reads a whole body before it asks who sent it; this asks first."""

import io
import json
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from asgiref.sync import sync_to_async
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.core.asgi import get_asgi_application
from django.core.handlers.asgi import ASGIRequest
from django.db import connection
from django.db.models import Max

from podium.report.terminal import size_text
from podium.server.accounts.models import Account
from podium.server.competitions.models import Competition

Message = Mapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

_FORM_BYTES, _ORGANISER_BYTES = 1_000_000, 50_000_000
_django: Callable[..., Awaitable[None]] = get_asgi_application()


async def application(scope: dict[str, Any], receive: Receive, send: Send) -> None:
    """A body may be large only from an organiser, or from a team and no larger than its entry."""
    declared = int(dict(scope["headers"]).get(b"content-length", 0))
    received, allowed, asked = 0, _FORM_BYTES, False

    async def within_limit() -> Message:
        nonlocal received, allowed, asked
        message = await receive()
        received += len(message.get("body", b""))
        if max(declared, received) > allowed and not asked:
            allowed, asked = _FORM_BYTES + await sync_to_async(_upload_limit)(scope), True
        if max(declared, received) <= allowed:
            return message
        await _refuse(send, allowed - _FORM_BYTES)
        return {"type": "http.disconnect"}

    await _django(scope, within_limit, send)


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


async def _refuse(send: Send, limit: int) -> None:
    cause = (
        f"an upload may be {size_text(limit)} at most"
        if limit
        else "only an approved team can upload this much; sign in, or check your API token"
    )
    headers = [(b"content-type", b"application/json")]
    await send({"type": "http.response.start", "status": 413, "headers": headers})
    await send({"type": "http.response.body", "body": json.dumps({"errors": [cause]}).encode()})
