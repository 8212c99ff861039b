"""The way into the play rooms, their records, and the awards."""

from functools import partial
from pathlib import Path

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from podium.files import InputError, Problem
from podium.quizbowl.human_awards import FEWEST_PARTS, FEWEST_TO_FIT
from podium.server import access, awards, downloads, rate_limits
from podium.server.forms import cleaned
from podium.server.kinds import kind_of
from podium.server.models import Phase, Room
from podium.server.refusals import Refusal
from podium.server.rooms import forms, opening, sheets, standings, store
from podium.server.rooms.match import Match
from podium.server.views.rooms import browser_of, gives_a_cookie

_OPPONENTS = 8
_LOADING_SECONDS = 4


@gives_a_cookie
def play(request: HttpRequest, competition: str, phase: str) -> HttpResponse:
    found = access.playable(request, access.phase_named(competition, phase))
    organiser = access.is_organiser(request)
    form = forms.RoomForm(request.POST or None, phase=found, by_organiser=organiser)
    if form.is_valid():
        try:
            return redirect(_open(request, found, form.plan()))
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    rooms = found.rooms.filter(by_organiser=True) if organiser else found.rooms.none()
    rooms |= found.rooms.filter(by_organiser=False, opener=browser_of(request))
    values = {
        "phase": found,
        "form": form,
        "opponents": opening.systems(found, to_organiser=organiser)[:_OPPONENTS],
        "rooms": rooms.defer("script", "state")
        .annotate(parts=Count("consultations"))
        .order_by("-pk"),
    }
    return render(request, "rooms/play.html", values)


@require_POST
@gives_a_cookie
def practise(request: HttpRequest, competition: str, phase: str) -> HttpResponse:
    """One person against one system, under way at once."""
    found = access.playable(request, access.phase_named(competition, phase))
    offered = opening.systems(found, to_organiser=access.is_organiser(request))
    system = get_object_or_404(offered, pk=cleaned(forms.SystemForm(request.POST))["system"])
    played = found.rooms.filter(opener=browser_of(request)).count()
    packet = played % len(opening.packets(found.edition.key))
    room = _open(request, found, opening.Plan(packet=packet, systems=[system]))

    def begin(match: Match) -> None:
        match.join(browser_of(request), "You")
        match.advance(match.state.step, shut_door=not found.questions_public)
        match.hold(_LOADING_SECONDS)

    store.move(room.code, begin)
    return redirect(room)


def awards_page(request: HttpRequest, competition: str, phase: str) -> HttpResponse:
    found = access.phase_named(competition, phase)
    live = request.GET.get("live") == "1" and bool(access.organiser_of(request))
    values = {"phase": found, "live": live, "fewest": FEWEST_PARTS, "to_fit": FEWEST_TO_FIT}
    if live or found.scores_public:
        values["awards"] = list(awards.shown(found, live=live))
    if kind_of(found).playable and (live or found.verdicts_public):
        values["rows"] = rows = standings.standings(found)
        values["human"] = [
            (*award, standings.winners(rows, key)) for key, award in standings.AWARDS.items()
        ]
    return render(request, "awards.html", values)


def records(request: HttpRequest, competition: str, phase: str) -> HttpResponse:
    """For organisers: the records as CSV, out or in."""
    found = access.playable(request, access.phase_named(competition, phase))
    if request.method != "POST":
        name = f"{competition}-{phase}-human-play.csv"
        return downloads.table(partial(sheets.write_sheet, phase=found), name)
    given = cleaned(forms.SheetForm(request.POST, request.FILES))
    upload, replace = given["file"], given["replace"]
    try:
        new, old = sheets.read_sheet(Path(upload.temporary_file_path()), found, replace=replace)
    except InputError as error:
        named = (Problem(each.cause, upload.name, each.line) for each in error.problems)
        raise InputError(*named) from None
    messages.info(request, f"Records imported: {new:,}{f', in place of {old:,}' if old else ''}.")
    return redirect("play", competition, phase)


@require_POST
def act_on_room(request: HttpRequest, code: str) -> HttpResponse:
    """For organisers: take a room out of the awards, or put it back."""
    room = get_object_or_404(Room, code=code, practice=False)
    room.withdrawn = request.POST.get("action") == "withdraw"
    room.save(update_fields=["withdrawn"])
    return redirect("play", room.phase.competition.slug, room.phase.slug)


def _open(request: HttpRequest, phase: Phase, plan: opening.Plan) -> Room:
    if not (organiser := access.is_organiser(request)):
        rate_limits.spend(rate_limits.Limit.ROOMS, access.address_of(request))
    return opening.open_room(phase, plan, browser=browser_of(request), by_organiser=organiser)
