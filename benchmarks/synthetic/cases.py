"""What a synthetic case is, and the random sampler that its makers draw on."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from .midi import INSTRUMENTS, SOUNDFONT, humanised, play
from .sounds import VOICES, speech


@dataclass(frozen=True)
class Case:
    """`topic` names the wordings that can ask about it, and `truth` is the right choice's key.

    A tool has it right if its evidence matches `expected`, a regular expression.
    """

    samples: np.ndarray
    topic: str
    truth: object
    expected: str
    slots: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Sampler:
    rng: np.random.Generator
    soundfont: Path = SOUNDFONT

    def pick(self, options):
        options = list(options)
        return options[self.rng.integers(len(options))]

    def some(self, options, count):
        options = list(options)
        return [options[index] for index in self.rng.permutation(len(options))[:count]]

    def instrument(self, names=None, reach=12):
        """A program, and a note from which it can go up by `reach` semitones."""
        programs, lowest, highest = INSTRUMENTS[self.pick(names or [*INSTRUMENTS, "piano"])]
        return self.pick(programs), self.pick(range(lowest, max(lowest, highest - reach) + 1))

    def play(self, notes, program):
        return play(humanised(self.rng, notes), program, self.soundfont)

    def speak(self, text):
        return speech(text, self.pick(VOICES), self.pick(range(130, 181)))
