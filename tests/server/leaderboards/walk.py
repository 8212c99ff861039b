"""All that a visitor can read of a phase, found from the URL configuration."""

import io
import re
import zipfile
from itertools import product

from django.test import Client
from django.urls import get_resolver

from tests.server.conftest import body

_PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>")
_NEW_EACH_TIME = re.compile(
    rb'((?:name="(?:csrfmiddlewaretoken|request_key)" value|data-csrf)=")[^"]+'
)
# These belong to accounts or to a room's pictures, and any value does.
_OTHERS = {"token": ["x"], "uidb64": ["x"], "turn": [0], "position": [1]}
_BOARDS = ("", "board=lightweight", "division=academic", "live=1")
_QUERIES = {
    **dict.fromkeys(("leaderboard", "leaderboard-csv"), _BOARDS),
    "awards": ("", "live=1"),
    "verdicts": ("", "show=lost"),
    "cases": ("", "open=1"),
}


def _routes(patterns, prefix):
    for each in patterns:
        if not hasattr(each, "url_patterns"):
            yield each.name, prefix + str(each.pattern)
        elif each.namespace != "admin":
            yield from _routes(each.url_patterns, prefix + str(each.pattern))


def addresses(phase, *, submissions, rooms=(), track=""):
    """Every route, filled in. One with a new kind of parameter fails here until it is listed."""
    competition, slug = phase.split("/")
    values = _OTHERS | {"competition": [competition], "phase": [slug], "code": rooms}
    values |= {"name": ["questions.jsonl"], "role": ["entry", "record"], "id": submissions}
    found = set()
    for name, route in _routes(get_resolver().url_patterns, "/"):
        values["pk"] = submissions if "<uuid:pk>" in route else [1]
        for chosen in product(*(values[each] for each in _PARAMETER.findall(route))):
            address = _PARAMETER.sub("{}", route).format(*chosen)
            found |= {f"{address}?track={track}&{query}" for query in _QUERIES.get(name, [""])}
    return sorted(found)


def walk(visitor, pages):
    """Each address's status, headers and content."""
    browser = Client(headers=visitor.headers)  # It signs in once, which is much quicker.
    if visitor.account:
        browser.force_login(visitor.account)
    browser.cookies.update({k: v for k, v in visitor.cookies.items() if k != "sessionid"})
    return {page: _read(browser.get(page)) for page in pages}


def differences(before, after):
    return sorted({page.partition("?")[0] for page in before if before[page] != after[page]})


def _read(response):
    # A room's stream has no end, and tells only of the script that the room was opened with.
    content = b"" if response.get("Content-Type") == "text/event-stream" else body(response)
    if content.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(content))
        content = b"".join(map(archive.read, archive.namelist()))
    del response["Expires"]
    return response.status_code, dict(response.headers), _NEW_EACH_TIME.sub(rb"\1", content)
