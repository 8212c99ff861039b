"""The queues. Each worker runs one job at a time from each of its lanes.

Trials and sealed runs have lanes of their own. If a team could see one of its entries wait behind
another that is reading secret questions, the length of the wait could spell them out.
"""

from podium.server.competitions.kinds import kind_named, kind_of
from podium.server.competitions.models import Phase
from podium.server.competitions.protocols import RunsPrograms
from podium.server.submissions.models import Status


def lane_for(phase: Phase, status: Status) -> str:
    suffix = "-trial" if status == Status.TRIAL else "-sealed" if phase.sealed else ""
    return phase.competition.kind + suffix


def first_status(phase: Phase) -> Status:
    return Status.TRIAL if isinstance(kind_of(phase), RunsPrograms) else Status.QUEUED


def lanes_of(kind: str) -> list[str]:
    programs = isinstance(kind_named(kind), RunsPrograms)
    return [kind, f"{kind}-trial", f"{kind}-sealed"] if programs else [kind]
