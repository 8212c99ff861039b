"""Teams' protests against verdicts, and the emails that answer them."""

from collections.abc import Iterable
from datetime import datetime

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Coalesce

from podium.server.accounts.models import Team
from podium.server.competitions.models import Phase
from podium.server.quizbowl.adjudication.cases import guess_of
from podium.server.quizbowl.adjudication.decisions import REVERSED
from podium.server.quizbowl.adjudication.models import Decision, Protest
from podium.server.web.refusals import Refusal


def protest(phase: Phase, case: str, team: Team, reason: str) -> Protest:
    """Ask for a verdict to be looked at, on the team's own guess or on a rival's."""
    with transaction.atomic():
        if not phase.locked().takes_protests:
            raise Refusal("this phase takes no protests now")
        if not phase.submissions.standing().filter(enrolment__team=team).exists():
            raise Refusal("only a team that took part in this phase can protest", status=403)
        if Protest.objects.filter(phase=phase, case=case, team=team).exists():
            raise Refusal("your team has already protested this verdict")
        return Protest.objects.create(**guess_of(phase, case).naming, team=team, reason=reason)


def settle(phase: Phase, lines: Iterable[Decision], made_before: datetime | None = None) -> None:
    """Answer the protests on each new line's case, or open them again if it is a reversal.

    A decision that an undo restores answers only those that were `made_before` it.
    """
    on_phase = Protest.objects.filter(phase=phase)
    protested = set(on_phase.values_list("case", flat=True))
    if not (lines := [line for line in lines if line.case in protested]):
        return
    for line in lines:
        for each in on_phase.filter(case=line.case).select_related("decision"):
            if each.decision is None or each.decision.last_position == line.last_position:
                in_time = made_before is None or each.made_at <= made_before
                each.decision = line if line.verdict != REVERSED and in_time else None
                each.save(update_fields=["decision"])
    email_teams(phase)


def email_teams(phase: Phase) -> None:
    """Tell each team what has become of its protest, unless the log is being held back."""
    if not (phase.verdicts_public and _untold(phase).exists()):
        return
    with transaction.atomic():
        if not phase.locked().verdicts_public:
            return
        untold = _untold(phase)
        for each in untold.select_related("decision", "team__account"):
            each.team.send_mail("adjudication/decided.txt", phase=phase, protest=each)
        untold.update(emailed=F("decision"))


def _untold(phase: Phase) -> QuerySet[Protest]:
    protests = Protest.objects.filter(phase=phase).alias(now=Coalesce(F("decision"), 0))
    return protests.exclude(now=Coalesce(F("emailed"), 0))
