"""Every route of the site."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import admin
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import LogoutView
from django.http import HttpRequest
from django.urls import path
from django.views.generic import RedirectView

from podium.server import access
from podium.server.api import api
from podium.server.views import accounts, organiser, play, public, rooms, team

_COMPETITION = "competitions/<slug:competition>/"
_PHASE = _COMPETITION + "phases/<slug:phase>/"


def _for_organisers(view: Callable[..., Any]) -> Callable[..., Any]:
    @login_required
    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> Any:
        access.organiser_of(request)
        return view(request, **arguments)

    return guarded


_ORGANISER: list[tuple[str, Callable[..., Any], str]] = [
    ("", organiser.overview, "organise"),
    ("teams/", organiser.teams, "organise-teams"),
    ("teams/<int:pk>/", organiser.act_on_team, "organise-team"),
    ("submissions/<uuid:pk>/", organiser.act_on_submission, "organise-submission"),
    (_PHASE, organiser.phase, "organise-phase"),
    (_PHASE + "desk/", organiser.desk, "desk"),
    (_PHASE + "finalise/", organiser.finalise, "finalise"),
    (_PHASE + "export.zip", organiser.export, "export"),
    (_PHASE + "human-play.csv", play.records, "human-play"),
    ("rooms/<slug:code>/", play.act_on_room, "organise-room"),
]

urlpatterns = [
    path("", public.home, name="home"),
    path("health", public.health, name="health"),
    path(_COMPETITION, public.competition, name="competition"),
    path(_PHASE, public.leaderboard, name="leaderboard"),
    path(_PHASE + "leaderboard.csv", public.leaderboard_csv, name="leaderboard-csv"),
    path(_PHASE + "verdicts/", public.verdicts, name="verdicts"),
    path(_PHASE + "adjudications/", public.log, name="log"),
    path(_PHASE + "adjudications.csv", public.log_csv, name="log-csv"),
    path(_PHASE + "key.zip", public.key, name="key"),
    path(_PHASE + "files/<name>", public.handout, name="handout"),
    path(_PHASE + "awards/", play.awards_page, name="awards"),
    path(_PHASE + "play/", play.play, name="play"),
    path(_PHASE + "practise/", play.practise, name="practise"),
    path("rooms/<slug:code>/", rooms.room, name="room"),
    path("rooms/<slug:code>/events", rooms.events, name="room-events"),
    path("rooms/<slug:code>/move", rooms.move, name="room-move"),
    path(
        "rooms/<slug:code>/pictures/<int:turn>/<int:position>", rooms.picture, name="room-picture"
    ),
    path("rooms/<slug:code>/scoresheet/", rooms.scoresheet, name="scoresheet"),
    path("register/", accounts.register, name="register"),
    path("confirm/<token>/", accounts.confirm, name="confirm"),
    path("sign-in/", accounts.SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("password/", accounts.change_password, name="change-password"),
    path("password/reset/", accounts.Reset.as_view(), name="reset"),
    path("password/reset/<uidb64>/<token>/", accounts.new_password, name="new-password"),
    path("tokens/", accounts.tokens, name="tokens"),
    path("tokens/<int:pk>/revoke/", accounts.revoke, name="revoke"),
    path("team/", team.dashboard, name="team"),
    path("team/join/", team.join, name="join"),
    path(_COMPETITION + "submit/", team.submit, name="submit"),
    path(_PHASE + "protest/", team.protest, name="protest"),
    path("submissions/<uuid:pk>/", team.submission, name="submission"),
    path("submissions/<uuid:pk>/report/", team.report, name="report"),
    path("submissions/<uuid:pk>/files/<slug:role>", team.file, name="submission-file"),
    *(
        path(f"organise/{route}", _for_organisers(view), name=name)
        for route, view, name in _ORGANISER
    ),
    # The admin's own sign-in page would be a way round the rate limit.
    path("admin/login/", RedirectView.as_view(pattern_name="sign-in", query_string=True)),
    path("admin/", admin.site.urls),
    path("api/", api.urls),
]
