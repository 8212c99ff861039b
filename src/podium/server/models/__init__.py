"""What the site keeps."""

from podium.server.models.adjudication import Decision, Protest, Stake
from podium.server.models.competitions import Competition, Edition, Phase
from podium.server.models.operations import Allowance, Letter, Memo, Worker
from podium.server.models.rooms import Consultation, PlayedTurn, Room, Suggestion
from podium.server.models.submissions import Checkpoint, Score, Status, Submission
from podium.server.models.teams import Account, Division, Enrolment, Member, Team, Token

__all__ = [
    "Account",
    "Allowance",
    "Checkpoint",
    "Competition",
    "Consultation",
    "Decision",
    "Division",
    "Edition",
    "Enrolment",
    "Letter",
    "Member",
    "Memo",
    "Phase",
    "PlayedTurn",
    "Protest",
    "Room",
    "Score",
    "Stake",
    "Status",
    "Submission",
    "Suggestion",
    "Team",
    "Token",
    "Worker",
]
