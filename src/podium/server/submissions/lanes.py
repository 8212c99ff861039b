"""The queues. Each worker runs one job at a time from each of its lanes.

Trials and sealed runs have lanes of their own. If a team could see one of its entries wait behind
another that is reading secret questions, the length of the wait could spell them out. A trial
that has no quick verdict starts again in a lane for long ones, so that it holds no quick one up.
"""

from podium.server.competitions.kinds import kind_named, kind_of
from podium.server.competitions.models import Phase
from podium.server.competitions.protocols import RunsPrograms
from podium.server.submissions.models import Status


def lane_for(phase: Phase, status: Status) -> str:
    suffix = "-trial" if status == Status.TRIAL else "-sealed" if phase.sealed else ""
    return phase.competition.kind + suffix


def long_trial_lane(kind: str) -> str:
    return f"{kind}-long-trial"


def first_status(phase: Phase) -> Status:
    return Status.TRIAL if isinstance(kind_of(phase), RunsPrograms) else Status.QUEUED


def lanes_of(kind: str) -> list[str]:
    if not isinstance(kind_named(kind), RunsPrograms):
        return [kind]
    return [kind, f"{kind}-trial", long_trial_lane(kind), f"{kind}-sealed"]
