"""Tools that report what they are told to, so that a test is about the reasoning alone."""

from dataclasses import dataclass, field

from podium.listeners.clips import Clip
from podium.listeners.evidence import Category, Evidence, Speech
from podium.listeners.tools.classifiers import MADE_BY, SOUNDS_DESCRIPTION
from podium.listeners.tools.whisper import Transcript
from tests.listeners.recordings import tone

CLIP = Clip(tone()[None])
KNOWN = ("a cow", "a dog", "a frog", "a rooster", "rain", "a chainsaw")


@dataclass
class Told:
    name: str
    description: str
    evidence: list = field(default_factory=list)
    costly: bool = False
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
    every = {label: chances.get(label.split()[-1], 0.001) for label in KNOWN}
    return Evidence.of(Category(MADE_BY, every), start, start + 1)


def sounds(*evidence):
    return Told("sounds", SOUNDS_DESCRIPTION, [*evidence])


def transcript(*lines):
    heard = [Evidence.of(Speech(line), n, n + 1, 0.9) for n, line in enumerate(lines)]
    return Told("transcript", Transcript.description, heard, costly=True)


def tool(kind, *values):
    """A signal tool that finds these values."""
    return Told(kind.name, kind.description, [Evidence.of(v, 0, 1, 0.9) for v in values])
