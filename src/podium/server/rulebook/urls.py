"""The routes of the Rules page."""

from django.urls import path

from podium.server.competitions.access import COMPETITION, PHASE
from podium.server.rulebook import views

urlpatterns = [
    path(COMPETITION + "rules/", views.rules, name="rules"),
    path(PHASE + "scoring/<name>", views.scoring_file, name="scoring-file"),
]
