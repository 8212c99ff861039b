"""Which team is asking, and whether it may take part."""

from django.http import HttpRequest

from podium.server.accounts.models import Enrolment, Team
from podium.server.competitions.models import Competition
from podium.server.web.refusals import Refusal


def team_of(request: HttpRequest) -> Team:
    team: Team | None = getattr(request.user, "team", None)
    if team is None:
        raise Refusal("this is for a team that is signed in", status=403)
    return team


def admitted(team: Team, competition: Competition) -> Enrolment:
    enrolment = team.enrolments.filter(competition=competition).first()
    if enrolment is None:
        raise Refusal(f"your team has not joined {competition}", status=403)
    if enrolment.disqualification:
        raise Refusal(f"your team is disqualified: {enrolment.disqualification}", status=403)
    if enrolment.declined:
        raise Refusal(f"the organiser has declined your team: {enrolment.declined}", status=403)
    if not enrolment.approved:
        raise Refusal("the organiser has not yet approved your team", status=403)
    return enrolment
