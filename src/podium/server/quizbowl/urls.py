"""The routes of adjudication and of the play room."""

from django.urls import path

from podium.server.competitions.access import PHASE
from podium.server.quizbowl.adjudication import api
from podium.server.quizbowl.adjudication import views as adjudication
from podium.server.quizbowl.rooms import play_views, record_views
from podium.server.quizbowl.rooms import views as rooms
from podium.server.web.access import organiser_path

_ROOM = "rooms/<slug:code>/"

api_router = api.router
urlpatterns = [
    path(PHASE + "verdicts/", adjudication.verdicts, name="verdicts"),
    path(PHASE + "adjudications/", adjudication.log, name="log"),
    path(PHASE + "adjudications.csv", adjudication.log_csv, name="log-csv"),
    path(PHASE + "protest/", adjudication.protest, name="protest"),
    path(PHASE + "case-picture", adjudication.picture, name="case-picture"),
    organiser_path(PHASE + "desk/", adjudication.desk_page, "desk"),
    path(PHASE + "play/", play_views.play, name="play"),
    path(PHASE + "practise/", play_views.practise, name="practise"),
    organiser_path(PHASE + "human-play.csv", record_views.records, "human-play"),
    organiser_path(_ROOM, play_views.act_on_room, "organise-room"),
    path(_ROOM, rooms.room, name="room"),
    path(_ROOM + "events", rooms.events, name="room-events"),
    path(_ROOM + "move", rooms.move, name="room-move"),
    path(_ROOM + "pictures/<int:turn>/<int:position>", rooms.picture, name="room-picture"),
    path(_ROOM + "scoresheet/", rooms.scoresheet, name="scoresheet"),
]
