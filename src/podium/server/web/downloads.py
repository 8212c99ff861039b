"""Responses that are files."""

import os
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import IO, TextIO, cast

from asgiref.sync import sync_to_async
from django.core.files.storage import default_storage
from django.http import HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header

from podium.server.services import storage

_CHUNK = 1 << 20


def stored(name: str, filename: str) -> StreamingHttpResponse:
    return attachment(default_storage.open(name), filename)


def attachment(stream: IO[bytes], filename: str) -> StreamingHttpResponse:
    """Under ASGI, Django reads a plain iterator whole before sending, so this one is async."""

    async def chunks() -> AsyncIterator[bytes]:
        with stream:
            while chunk := await sync_to_async(stream.read, thread_sensitive=False)(_CHUNK):
                yield chunk

    stream.seek(0, os.SEEK_END)
    headers = {"Content-Length": str(stream.tell()), **_saved_as(filename)}
    stream.seek(0)
    return StreamingHttpResponse(chunks(), content_type="application/octet-stream", headers=headers)


def written(write: Callable[[Path], object], filename: str) -> StreamingHttpResponse:
    with storage.scratch() as folder:
        write(folder / filename)
        return attachment((folder / filename).open("rb"), filename)


def table(write: Callable[[TextIO], None], filename: str) -> HttpResponse:
    response = HttpResponse(content_type="text/csv; charset=utf-8", headers=_saved_as(filename))
    write(cast(TextIO, response))
    return response


def _saved_as(filename: str) -> dict[str, str]:
    return {"Content-Disposition": content_disposition_header(True, filename) or ""}
