"""What a moderator says to a guess."""

from dataclasses import dataclass
from enum import StrEnum


class Verdict(StrEnum):
    ACCEPT = "accept"
    PROMPT = "prompt"
    REJECT = "reject"


@dataclass(frozen=True, slots=True)
class Ruling:
    verdict: Verdict
    reason: str
    close: bool = False
    """A person should review it."""
