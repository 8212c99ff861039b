"""The Play tab: the way into the rooms, and the human teams' standings."""

from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from podium.server.competitions.access import of_kind, phase_view, with_public_questions
from podium.server.competitions.models import Phase
from podium.server.quizbowl.rooms import forms, opening, records, seating, store
from podium.server.quizbowl.rooms.match import Match
from podium.server.quizbowl.rooms.models import Room
from podium.server.quizbowl.rooms.packets import packets
from podium.server.quizbowl.rooms.views import browser_of, gives_a_cookie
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
        "standings": records.wins_and_losses(phase).values(),
        "rooms": rooms.defer("script", "state")
        .annotate(parts=Count("consultations"))
        .order_by("-pk"),
    }
    return render(request, "rooms/play.html", values)


@require_POST
@gives_a_cookie
@phase_view
def practise(request: HttpRequest, phase: Phase) -> HttpResponse:
    """One person, at once: against one system, or by the Human Rules against a team of them."""
    _playable(request, phase)
    offered = opening.systems(phase, to_organiser=is_organiser(request))
    if human_rules := request.POST.get("game") == "human":
        systems = list(offered[:_OPPONENTS])
    else:
        systems = [get_object_or_404(offered, pk=cleaned(forms.SystemForm(request.POST))["system"])]
    played = phase.rooms.filter(opener=browser_of(request)).count()
    packet = played % len(packets(phase.edition.key))
    plan = opening.Plan(packet=packet, systems=systems, human_rules=human_rules)
    room = _open(request, phase, plan)

    def begin(match: Match) -> None:
        seating.join(match.state, match.human_rules, browser_of(request), "You")
        if human_rules:
            match.state.automatic = seating.new_team(match.state, "The systems")
        match.start({}, shut_door=not phase.questions_public)
        if not human_rules:
            match.hold(_LOADING_SECONDS)

    store.move(room.code, begin)
    return redirect(room)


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
