"""The Play tab: the way into the rooms, and their records."""

from functools import partial
from pathlib import Path

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from podium.files import InputError, Problem
from podium.server.competitions.access import of_kind, phase_view, with_public_questions
from podium.server.competitions.models import Phase
from podium.server.quizbowl.rooms import forms, opening, records_csv, store
from podium.server.quizbowl.rooms.match import Match
from podium.server.quizbowl.rooms.models import Room
from podium.server.quizbowl.rooms.views import browser_of, gives_a_cookie
from podium.server.web import downloads
from podium.server.web.access import address_of, is_organiser
from podium.server.web.forms import cleaned
from podium.server.web.rate_limits import RateLimit
from podium.server.web.refusals import Refusal

_OPPONENTS = 8
_LOADING_SECONDS = 4
_ROOMS = RateLimit("rooms from your address", 100, 60)


@gives_a_cookie
@phase_view
def play(request: HttpRequest, phase: Phase) -> HttpResponse:
    _playable(request, phase)
    organiser = is_organiser(request)
    form = forms.RoomForm(request.POST or None, phase=phase, by_organiser=organiser)
    if form.is_valid():
        try:
            return redirect(_open(request, phase, form.plan()))
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    rooms = phase.rooms.filter(by_organiser=True) if organiser else phase.rooms.none()
    rooms |= phase.rooms.filter(by_organiser=False, opener=browser_of(request))
    values = {
        "phase": phase,
        "form": form,
        "opponents": opening.systems(phase, to_organiser=organiser)[:_OPPONENTS],
        "rooms": rooms.defer("script", "state")
        .annotate(parts=Count("consultations"))
        .order_by("-pk"),
    }
    return render(request, "rooms/play.html", values)


@require_POST
@gives_a_cookie
@phase_view
def practise(request: HttpRequest, phase: Phase) -> HttpResponse:
    """One person against one system, under way at once."""
    _playable(request, phase)
    offered = opening.systems(phase, to_organiser=is_organiser(request))
    system = get_object_or_404(offered, pk=cleaned(forms.SystemForm(request.POST))["system"])
    played = phase.rooms.filter(opener=browser_of(request)).count()
    packet = played % len(opening.packets(phase.edition.key))
    room = _open(request, phase, opening.Plan(packet=packet, systems=[system]))

    def begin(match: Match) -> None:
        match.join(browser_of(request), "You")
        match.advance(match.state.step, shut_door=not phase.questions_public)
        match.hold(_LOADING_SECONDS)

    store.move(room.code, begin)
    return redirect(room)


@phase_view
def records(request: HttpRequest, phase: Phase) -> HttpResponse:
    """For organisers: the records as CSV, out or in."""
    _playable(request, phase)
    if request.method != "POST":
        name = phase.file_name("-human-play.csv")
        return downloads.table(partial(records_csv.write_records, phase=phase), name)
    given = cleaned(forms.ImportForm(request.POST, request.FILES))
    upload, replace = given["file"], given["replace"]
    try:
        new, old = records_csv.import_records(
            Path(upload.temporary_file_path()), phase, replace=replace
        )
    except InputError as error:
        named = (Problem(each.cause, upload.name, each.line) for each in error.problems)
        raise InputError(*named) from None
    messages.info(request, f"Records imported: {new:,}{f', in place of {old:,}' if old else ''}.")
    return redirect("play", *phase.slugs)


@require_POST
def act_on_room(request: HttpRequest, code: str) -> HttpResponse:
    """For organisers: take a room out of the awards, or put it back."""
    room = get_object_or_404(Room, code=code, practice=False)
    room.withdrawn = request.POST.get("action") == "withdraw"
    room.save(update_fields=["withdrawn"])
    return redirect("play", *room.phase.slugs)


def _open(request: HttpRequest, phase: Phase, plan: opening.Plan) -> Room:
    if not (organiser := is_organiser(request)):
        _ROOMS.count(address_of(request))
    return opening.open_room(phase, plan, browser=browser_of(request), by_organiser=organiser)


def _playable(request: HttpRequest, phase: Phase) -> Phase:
    return with_public_questions(request, of_kind("quizbowl", phase))
