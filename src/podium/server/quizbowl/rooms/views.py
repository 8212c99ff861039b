"""Inside a play room. Players need no account: a browser is known by a cookie."""

import hashlib
import io
import secrets
from collections.abc import Callable
from functools import lru_cache, wraps
from pathlib import Path
from typing import Any

import segno
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_POST

from podium.files import InputError
from podium.files.pictures import load_picture
from podium.server.quizbowl.rooms import forms, store, visibility
from podium.server.quizbowl.rooms.hub import HUB
from podium.server.quizbowl.rooms.match import Match
from podium.server.quizbowl.rooms.models import Room
from podium.server.quizbowl.rooms.script import LONGEST_ANSWER, one_line
from podium.server.quizbowl.rooms.state import Stage, Turn
from podium.server.web.access import address_of, is_organiser
from podium.server.web.forms import cleaned
from podium.server.web.rate_limits import RateLimit
from podium.server.web.refusals import Refusal, status_of

_COOKIE, _COOKIE_SECONDS = "podium_player", 90 * 24 * 3600
_PICTURE_SIDE = 1_280
_JOINS = RateLimit("players from your address", 1_000, 10)

Move = Callable[[Match], object]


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
        "longest": LONGEST_ANSWER,
    }
    return render(request, "rooms/room.html", values)


def events(request: HttpRequest, code: str) -> StreamingHttpResponse:
    needs_seat = _needs_seat(request, _room(code))
    stream = HUB.stream(store.read(code), browser_of(request), needs_seat=needs_seat)
    # The header keeps nginx from holding events back.
    return StreamingHttpResponse(
        stream, content_type="text/event-stream", headers={"X-Accel-Buffering": "no"}
    )


@require_POST
def move(request: HttpRequest, code: str) -> HttpResponse:
    """The result comes to everyone as an event. A refusal comes back here."""
    try:
        HUB.publish(store.move(code, _move_of(request, _room(code))))
    except InputError as error:
        return JsonResponse({"errors": list(map(str, error.problems))}, status=status_of(error))
    return HttpResponse(status=204)


def picture(request: HttpRequest, code: str, turn: int, position: int) -> HttpResponse:
    """Only once it has been revealed, and drawn again, since a file's name or tags can tell."""
    match = _admitted(request, _room(code))
    revealed = match.state.stage is not Stage.LOBBY and (turn, position) <= (
        match.state.turn.index,
        match.position,
    )
    path = match.questions[turn].pictures.get(position) if revealed else None
    if path is None or (data := _as_jpeg(path)) is None:
        raise Http404
    return HttpResponse(data, "image/jpeg", headers={"Cache-Control": "private, max-age=3600"})


def scoresheet(request: HttpRequest, code: str) -> HttpResponse:
    found = _room(code)
    turns = [Turn.model_validate_json(each.turn) for each in found.turns.all()]
    match = _admitted(request, found)
    values = {
        "room": found,
        "sides": visibility.view(match, None, admitted=True)["sides"],
        "turns": [
            visibility.recap(each, match.state, match.questions[each.index]) for each in turns
        ],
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


def _admitted(request: HttpRequest, room: Room) -> Match:
    match = store.read(room.code).now()
    if _needs_seat(request, room) and browser_of(request) not in match.state.seats:
        raise Refusal(
            "these questions are secret, and only the room's players see them", status=403
        )
    return match


def _move_of(request: HttpRequest, room: Room) -> Move:
    action, given, browser = request.POST.get("action"), request.POST, browser_of(request)
    if action in ("buzz", "lapse"):
        step = cleaned(forms.StepForm(given))["step"]
        return lambda match: (match.buzz if action == "buzz" else match.lapse)(browser, step)
    if action == "answer":
        said = cleaned(forms.AnswerForm(given))
        said["guess"] = one_line(said["guess"], LONGEST_ANSWER)
        return lambda match: match.answer(browser, **said)
    if action == "join":
        if not browser:
            raise Refusal("playing needs cookies; allow them, and reload the page", status=403)
        team = cleaned(forms.JoinForm(given))["team"]
        _JOINS.count(address_of(request))
        return lambda match: match.join(browser, team)
    if not _moderates(request, room):
        raise Refusal("this is for the room's moderator", status=403)
    return _moderators_move(request, room)


def _moderators_move(request: HttpRequest, room: Room) -> Move:
    given = request.POST
    match action := given.get("action"):
        case "next":
            step = cleaned(forms.StepForm(given))["step"]
            guarded = not (room.practice and room.phase.questions_public)
            return lambda match: match.advance(step, shut_door=guarded)
        case "end":
            step = cleaned(forms.StepForm(given))["step"]
            return lambda match: match.end(step)
        case "overrule":
            ruling = cleaned(forms.RulingForm(given))
            return lambda match: match.overrule(**ruling)
        case "remove":
            return lambda match: match.remove(given.get("target", ""))
        case "pause" | "resume":
            return lambda match: match.pause(action == "pause")
        case "open" | "shut":
            return lambda match: match.set_door(action == "open")
    raise InputError("there is no such move")


@lru_cache(maxsize=64)
def _as_jpeg(path: Path) -> bytes | None:
    try:
        drawn = load_picture(path, _PICTURE_SIDE)
    except InputError:
        return None
    drawn.save(data := io.BytesIO(), "JPEG", quality=90, subsampling=0)
    return data.getvalue()
