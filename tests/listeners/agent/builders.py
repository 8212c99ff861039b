"""Tools that report what they are told to, so that a test is about the reasoning alone."""

from dataclasses import dataclass, field

from podium.listeners.clips import Clip
from podium.listeners.evidence import Evidence, likeliest
from tests.listeners.recordings import tone

CLIP = Clip(tone()[None])
KNOWN = ("a cow", "a dog", "a frog", "a rooster", "rain", "a chainsaw")


@dataclass
class Told:
    name: str
    description: str
    evidence: list = field(default_factory=list)
    calls: int = 0

    def listen(self, clip):
        self.calls += 1
        if isinstance(self.evidence, Exception):
            raise self.evidence
        return self.evidence


def said(statement, start=0, end=1, confidence=0.9):
    return Evidence(statement, start, end, confidence)


def sound(start=0, **chances):
    """`sound(cow=0.9)`, with the other known sounds as rivals."""
    every = {f"The sound is made by {s}.": chances.get(s.split()[-1], 0.001) for s in KNOWN}
    return likeliest(every, start, start + 1)


def sounds(*evidence):
    return Told("sounds", "Which animal or machine makes the sound, in what order?", [*evidence])
