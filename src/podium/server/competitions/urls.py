"""The routes of competitions."""

from django.urls import path

from podium.server.competitions import api, views
from podium.server.competitions.access import COMPETITION, PHASE

api_router = api.router
urlpatterns = [
    path("", views.home, name="home"),
    path(COMPETITION, views.competition, name="competition"),
    path(PHASE + "key.zip", views.key, name="key"),
]
