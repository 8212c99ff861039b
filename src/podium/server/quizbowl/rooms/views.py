"""Inside a play room. Players need no account: a browser is known by a cookie."""

import hashlib
import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any

import segno
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_POST

from podium.files import InputError
from podium.server.competitions.models import Phase
from podium.server.quizbowl.pictures import as_jpeg
from podium.server.quizbowl.rooms import forms, moves, records, store, visibility
from podium.server.quizbowl.rooms.hub import HUB, Watch
from podium.server.quizbowl.rooms.match import Match
from podium.server.quizbowl.rooms.models import Room
from podium.server.quizbowl.rooms.script import LONGEST_ANSWER
from podium.server.quizbowl.rooms.visibility import Viewer
from podium.server.web.access import address_of, is_organiser
from podium.server.web.forms import cleaned
from podium.server.web.rate_limits import RateLimit
from podium.server.web.refusals import Refusal, status_of

_COOKIE, _COOKIE_SECONDS = "podium_player", 90 * 24 * 3600
_JOINS = RateLimit("players from your address", 1_000, 10)
_MOST_SCREENS = 50


def gives_a_cookie(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def wrapped(request: HttpRequest, **arguments: Any) -> HttpResponse:
        token = request.COOKIES[_COOKIE] = request.COOKIES.get(_COOKIE) or secrets.token_urlsafe()
        response = view(request, **arguments)
        response.set_cookie(
            _COOKIE,
            token,
            _COOKIE_SECONDS,
            secure=settings.PRODUCTION,
            httponly=True,
            samesite="Lax",
        )
        return response

    return wrapped


def browser_of(request: HttpRequest) -> str:
    token = request.COOKIES.get(_COOKIE)
    return hashlib.sha256(token.encode()).hexdigest()[:32] if token else ""


@gives_a_cookie
def room(request: HttpRequest, code: str) -> HttpResponse:
    found = _room(code)
    link = settings.SITE_URL + found.get_absolute_url()
    screen = "screen" in request.GET
    values = {
        "room": found,
        "phase": found.phase,
        "link": link,
        "code": mark_safe(segno.make(link).svg_inline(omitsize=True, light="#fff")),
        "screen": screen,
        "moderator": not screen and _moderates(request, found),
        "rules": store.questions_of(code)[0].script.human_rules,
        "longest": LONGEST_ANSWER,
    }
    return render(request, "rooms/room.html", values)


def events(request: HttpRequest, code: str) -> StreamingHttpResponse:
    """`code` may be several rooms' codes joined by `_`, each with `-screen` for a projector."""
    keys, watches = code.split("_")[:_MOST_SCREENS], []
    for key in keys:
        # One room that is gone or closed must not silence the browser's others.
        with suppress(*((Http404, Refusal) if len(keys) > 1 else ())):
            found = _room(key.removesuffix("-screen"))
            who = browser_of(request), key != found.code, _viewer(request, found)
            watches.append(Watch(key, store.read(found.code), *who))
    # The header keeps nginx from holding events back.
    return StreamingHttpResponse(
        HUB.stream(watches), content_type="text/event-stream", headers={"X-Accel-Buffering": "no"}
    )


@require_POST
def move(request: HttpRequest, code: str) -> HttpResponse:
    """The result comes to everyone as an event. A refusal comes back here."""
    browser, joining = browser_of(request), request.POST.get("action") == "join"
    try:
        found = _room(code)
        if joining:
            _JOINS.count(address_of(request))
        made = moves.parse(request.POST, found, browser, lambda: _moderates(request, found))
        HUB.publish(snapshot := store.move(code, made))
        if joining and browser not in snapshot.state.seats:
            raise Refusal("this room is closed, so its moderator has been asked to let you in")
    except InputError as error:
        return JsonResponse({"errors": list(map(str, error.problems))}, status=status_of(error))
    return HttpResponse(status=204)


def picture(request: HttpRequest, code: str, turn: int, position: int) -> HttpResponse:
    """Only once it has been revealed, and drawn again, since a file's name or tags can tell."""
    match = _admitted(request, found := _room(code))
    played = turn < len(match.questions) and found.turns.filter(index=turn).exists()
    revealed = visibility.shows_picture(match, turn, position, played)
    path = match.questions[turn].pictures.get(position) if revealed else None
    if path is None or (data := as_jpeg(path)) is None:
        raise Http404
    return HttpResponse(data, "image/jpeg", headers={"Cache-Control": "private, max-age=3600"})


def scoresheet(request: HttpRequest, code: str) -> HttpResponse:
    """The finished questions. Its moderator posts corrections to it."""
    moderator = _moderates(request, found := _room(code))
    if request.method == "POST":
        if not moderator:
            raise Refusal("this is for the room's moderator", status=403)
        ruling = cleaned(forms.RulingForm(request.POST))
        HUB.publish(store.move(code, lambda match: match.overrule(**ruling)))
        return redirect(f"{request.path}#turn-{ruling['turn']}")
    turns, match = records.played_turns(found), _admitted(request, found)
    values = {
        "room": found,
        "moderator": moderator,
        "sides": visibility.view(match, Viewer())["sides"],
        "turns": list(visibility.scoresheet(match, turns)),
    }
    return render(request, "rooms/scoresheet.html", values)


def _room(code: str) -> Room:
    matches = Room.objects.exclude(state="").select_related("phase").defer("script", "state")
    found = get_object_or_404(matches, code=code)
    if not (found.by_organiser or found.phase.questions_public):
        raise Refusal("this room's questions are no longer public", status=403)
    return found


def _moderates(request: HttpRequest, room: Room) -> bool:
    opened_it = not room.by_organiser and room.opener == browser_of(request)
    return opened_it or is_organiser(request)


def _needs_seat(request: HttpRequest, room: Room) -> bool:
    """The link alone must not show secret questions, nor ones that the phase may have dropped."""
    public = room.phase.questions_public and room.edition_id == room.phase.edition_id
    return room.by_organiser and not (public or is_organiser(request))


def _viewer(request: HttpRequest, room: Room) -> Viewer:
    """Before its seat is looked up, which can change while it watches."""
    phases = Phase.objects.filter(competition=room.phase.competition_id) if room.human_rules else ()
    return Viewer(
        admitted=not _needs_seat(request, room),
        moderator=_moderates(request, room),
        public_phases=frozenset(each.pk for each in phases if each.verdicts_public),
    )


def _admitted(request: HttpRequest, room: Room) -> Match:
    match = store.read(room.code).now()
    if _needs_seat(request, room) and browser_of(request) not in match.state.seats:
        raise Refusal(
            "these questions are secret, and only the room's players see them", status=403
        )
    return match
