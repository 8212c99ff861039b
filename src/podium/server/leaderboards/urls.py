"""The routes of leaderboards."""

from django.urls import path

from podium.server.competitions.access import PHASE
from podium.server.leaderboards import api, views
from podium.server.web.access import organiser_path

api_router = api.router
urlpatterns = [
    path(PHASE, views.leaderboard, name="leaderboard"),
    path(PHASE + "leaderboard.csv", views.leaderboard_csv, name="leaderboard-csv"),
    path(PHASE + "awards/", views.awards_page, name="awards"),
    organiser_path(PHASE + "finalise/", views.finalise, "finalise"),
    organiser_path(PHASE + "export.zip", views.export, "export"),
]
