"""Who may see the verdicts, the log and the cases' pictures."""

from django.http import HttpRequest

from podium.server.competitions.access import of_kind
from podium.server.competitions.models import Phase
from podium.server.web.access import is_organiser
from podium.server.web.refusals import Refusal


def with_public_verdicts(request: HttpRequest, phase: Phase) -> Phase:
    if not (of_kind("quizbowl", phase).verdicts_public or is_organiser(request)):
        raise Refusal("this opens when the phase's questions and scores are public", status=403)
    return phase
