import numpy as np
import pytest

from benchmarks.synthetic.midi import DRUMS, HAT, KICK, SNARE, groove, humanised, tune
from benchmarks.synthetic.sounds import joined
from podium.listeners.tools.signals.similarity import Similarity

TUNE = np.array([60, 64, 67, 65, 69, 71, 62, 60])
ODD = np.array([60, 64, 67, 65, 68, 71, 62, 60])
OTHER = np.array([64, 62, 60, 69, 67, 72, 71, 67])
ROCK = {KICK: (0, 4), SNARE: (2, 6), HAT: range(8)}


@pytest.mark.parametrize(
    ("second", "expected"),
    [
        (tune(TUNE, 0.3), "identical note for note"),
        (tune(TUNE - 5, 0.3), "higher or lower. The transposition down is 5 semitones"),
        (tune(TUNE + 12, 0.22), "The transposition up is 12 semitones"),
        (tune(ODD, 0.3), "out of key, Ab4, is in the second melody"),
        (tune(OTHER, 0.3), "different tunes"),
    ],
)
def test_melodies_are_compared_note_by_note(hear, play, second, expected):
    assert expected in hear(Similarity, joined([play(tune(TUNE, 0.3)), play(second)], 1))


def test_each_later_section_is_compared_with_the_first(hear, play):
    said = hear(Similarity, joined([play(tune(each, 0.25)) for each in (TUNE, OTHER, TUNE)], 1))
    assert "first and second melodies are different" in said
    assert "first and third melodies are the same" in said


@pytest.mark.parametrize(
    ("second", "expected"),
    [
        (ROCK, "the same rhythm"),
        (ROCK | {KICK: (0, 5)}, "different rhythms"),
        (ROCK | {KICK: (0, 2), SNARE: (4, 6)}, "different rhythms"),
    ],
)
def test_drum_patterns_are_compared_through_a_players_slips(hear, play, rng, second, expected):
    parts = [play(humanised(rng, groove(each, 130, 2)), DRUMS) for each in (ROCK, second)]
    assert expected in hear(Similarity, joined(parts, 1.5))
