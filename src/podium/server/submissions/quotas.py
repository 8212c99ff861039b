"""Which phase a submission falls in, and how many more a team may send."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from podium.server.accounts.models import Enrolment
from podium.server.competitions.models import Competition, Phase
from podium.server.submissions.models import Submission
from podium.server.web.refusals import Refusal

MOMENT = "%Y-%m-%d %H:%M:%S UTC"


@dataclass(frozen=True)
class Quota:
    """`left` is None where there is no limit, and `resets_at` where waiting brings no more."""

    left: int | None
    resets_at: datetime | None


def quota(enrolment: Enrolment, phase: Phase, track: str, moment: datetime) -> Quota:
    """Limits are per team, track and phase, and a day turns at 00:00 UTC."""
    used = Submission.objects.filter(enrolment=enrolment, phase=phase, track=track, counted=True)
    in_all = None if phase.total is None else max(0, phase.total - used.count())
    if phase.per_day is None or in_all == 0:
        return Quota(in_all, None)
    midnight = moment.astimezone(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
    tomorrow = midnight + timedelta(days=1)
    today = used.filter(received_at__gte=midnight, received_at__lt=tomorrow).count()
    left = max(0, phase.per_day - today)
    return Quota(min(left, in_all or left), tomorrow if tomorrow < phase.ends else None)


def phase_at(competition: Competition, moment: datetime) -> Phase:
    phases = list(competition.phases.all())
    if current := next((phase for phase in phases if phase.is_open(moment)), None):
        return current
    if coming := next((phase for phase in phases if phase.opens > moment), None):
        raise Refusal(f"no phase is open; {coming.title} opens at {coming.opens:{MOMENT}}")
    raise Refusal(f"{competition} is over; it closed at {phases[-1].last_second:{MOMENT}}")
