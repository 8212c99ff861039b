"""What the site keeps."""

from podium.server.models.adjudication import Decision, Protest, Stake
from podium.server.models.competitions import Competition, Edition, Phase
from podium.server.models.operations import Allowance, Letter, Memo, Worker
from podium.server.models.submissions import Checkpoint, Score, Status, Submission
from podium.server.models.teams import Account, Division, Enrolment, Member, Team, Token

__all__ = [
    "Account",
    "Allowance",
    "Checkpoint",
    "Competition",
    "Decision",
    "Division",
    "Edition",
    "Enrolment",
    "Letter",
    "Member",
    "Memo",
    "Phase",
    "Protest",
    "Score",
    "Stake",
    "Status",
    "Submission",
    "Team",
    "Token",
    "Worker",
]
