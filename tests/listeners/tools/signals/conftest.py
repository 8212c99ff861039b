import numpy as np
import pytest

from benchmarks.synthetic import midi, sounds


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(scope="session")
def play(program):
    program("fluidsynth")
    return midi.play


@pytest.fixture(scope="session")
def speak(program):
    program("espeak-ng")
    return sounds.speech


@pytest.fixture(scope="session")
def hear():
    """What a tool says of some samples, as one text."""

    def statements(tool, samples):
        return " ".join(found.statement for found in tool().listen(sounds.clip_of(samples)))

    return statements
