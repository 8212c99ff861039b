"""For organisers: the records of human play as CSV, out and in."""

import base64
import zlib
from functools import partial
from pathlib import Path

from django.contrib import messages
from django.core import signing
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from podium.files import InputError, Problem
from podium.server.competitions.access import of_kind, phase_view
from podium.server.competitions.models import Phase
from podium.server.quizbowl.rooms import forms, records_csv
from podium.server.quizbowl.rooms.importing import Import
from podium.server.services import storage
from podium.server.web import downloads
from podium.server.web.forms import cleaned

_SIGNER = signing.Signer(salt="records to import")
_LONGEST_HELD = 2_000_000
"""Under Django's limit on a form's fields. A larger file must be chosen again."""


@phase_view
def records(request: HttpRequest, phase: Phase) -> HttpResponse:
    """An import that would lose anything is shown first, and is done only as it was shown."""
    of_kind("quizbowl", phase)
    if request.method != "POST":
        name = phase.file_name("-human-play.csv")
        return downloads.table(partial(records_csv.write_records, phase=phase), name)
    given = cleaned(forms.ImportForm(request.POST, request.FILES))
    upload = given["file"]
    name, content = (upload.name, upload.read()) if upload else _released(given["held"])
    found = _read(name, content, phase)
    with transaction.atomic():
        planned = Import(found, phase)
        planned.check(replace=given["replace"])
        if not any(planned.asks.values()) or given["shown"] == planned.digest:
            delete = given["replace"] and given["missing"] == "delete"
            messages.info(request, planned.apply(delete_missing=delete))
            return redirect("play", *phase.slugs)
    held = _SIGNER.sign_object([name, base64.b64encode(zlib.compress(content)).decode()])
    values = planned.asks | {
        "phase": phase,
        "name": name,
        "replace": given["replace"],
        "shown": planned.digest,
        "held": held if len(held) <= _LONGEST_HELD else "",
    }
    return render(request, "rooms/import.html", values, status=409)


def _released(held: str) -> tuple[str, bytes]:
    try:
        name, packed = _SIGNER.unsign_object(held)
    except signing.BadSignature:
        raise InputError("choose a file to import") from None
    return name, zlib.decompress(base64.b64decode(packed))


def _read(name: str, content: bytes, phase: Phase) -> list[records_csv.FileEntry]:
    with storage.scratch() as folder:
        (path := folder / f"records{Path(name).suffix[:10]}").write_bytes(content)
        try:
            return records_csv.read_entries(path, phase)
        except InputError as error:
            raise InputError(*(Problem(p.cause, name, p.line) for p in error.problems)) from None
