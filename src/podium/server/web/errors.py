"""Every error's response: JSON for a program, and for a person a page that says what to do."""

import sys
from collections.abc import Iterable
from contextlib import suppress

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.http import url_has_allowed_host_and_scheme

from podium.files import InputError
from podium.server.services import disk
from podium.server.web.refusals import NO_ROOM, status_of

_TITLES = {
    400: "That request cannot be read",
    403: "That is not open to you",
    404: "Not found",
    405: "That address is not a page",
    413: "That is too large",
    429: "That is too many for now",
    500: "The site has failed",
    507: "The site has no room",
}


def respond(
    request: HttpRequest, status: int, problems: Iterable[object], title: str = ""
) -> HttpResponse:
    errors = list(map(str, problems))
    if request.path.startswith("/api/") and "text/html" not in request.headers.get("Accept", ""):
        return JsonResponse({"errors": errors}, status=status)
    came_from = request.headers.get("Referer", "")
    ours = url_has_allowed_host_and_scheme(came_from, {request.headers.get("Host", "")})
    values = {
        "title": title or _TITLES.get(status, "That is not possible"),
        "problems": errors,
        "status": status,
        "back": came_from if ours else "",
    }
    # Knowing who asks takes the session and the database, either of which may be missing.
    if status < 500 and hasattr(request, "user"):
        with suppress(DatabaseError):
            return HttpResponse(render_to_string("error.html", values, request), status=status)
    return HttpResponse(render_to_string("error.html", values | {"anyone": True}), status=status)


def refused(request: HttpRequest, error: InputError) -> HttpResponse:
    if disk.ran_out(error):  # A file that could not be unpacked is not its sender's fault.
        return no_room(request)
    return respond(request, status_of(error), error.problems)


def no_room(request: HttpRequest) -> HttpResponse:
    return respond(request, 507, [NO_ROOM])


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        where = f"this site answers only at {settings.SITE_URL}/"
        return respond(request, 400, [f"{where}. If that is wrong, its organiser sets PODIUM_URL"])
    return respond(request, 400, ["it is malformed, or holds too much; check it and send it again"])


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return respond(request, 403, ["your account may not do this"])


def expired_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = "Go back, reload the page and send it again. The site needs cookies to be allowed"
    cause = "the form is out of date, as happens when you sign in or out in another tab"
    return respond(request, 403, [f"{cause}. {advice}"], "That form has expired")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return respond(request, 404, ["there is no such page, or it belongs to another team"])


def wrong_method(request: HttpRequest, allowed: str) -> HttpResponse:
    cause = f"this address takes {allowed} and not {request.method}"
    if request.method == "GET" and not request.path.startswith("/api/"):
        cause = "it only receives a form. To send that again, go to the form's own page"
    response = respond(request, 405, [cause])
    response.headers["Allow"] = allowed
    return response


def failed(request: HttpRequest) -> HttpResponse:
    """This is called while the exception is being handled, after it has been logged."""
    if disk.ran_out(error := sys.exception()) or (isinstance(error, DatabaseError) and disk.full()):
        return no_room(request)
    advice = "Try again in a minute, and tell the organiser if it goes on"
    return respond(request, 500, [f"the fault is the site's, and it has been logged. {advice}"])
