"""The routes of submissions."""

from django.urls import path

from podium.server.competitions.access import COMPETITION, PHASE
from podium.server.submissions import api, views

api_router = api.router
urlpatterns = [
    path("team/", views.dashboard, name="team"),
    path(COMPETITION + "submit/", views.submit, name="submit"),
    path(PHASE + "files/<name>", views.handout, name="handout"),
    path("submissions/<uuid:pk>/", views.submission, name="submission"),
    path("submissions/<uuid:pk>/report/", views.report, name="report"),
    path("submissions/<uuid:pk>/files/<slug:role>", views.file, name="submission-file"),
    path(
        "submissions/<uuid:pk>/scoring/<name>", views.scoring_file, name="submission-scoring-file"
    ),
]
