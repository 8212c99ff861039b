"""The routes of the organiser's pages."""

from podium.server.competitions.access import PHASE
from podium.server.organiser import views
from podium.server.web.access import organiser_path

urlpatterns = [
    organiser_path("", views.overview, "organise"),
    organiser_path("teams/", views.teams, "organise-teams"),
    organiser_path("teams/<int:pk>/", views.act_on_team, "organise-team"),
    organiser_path("submissions/<uuid:pk>/", views.act_on_submission, "organise-submission"),
    organiser_path(PHASE, views.manage_phase, "organise-phase"),
]
