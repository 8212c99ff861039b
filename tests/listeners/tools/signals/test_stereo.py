import numpy as np
import pytest

from benchmarks.synthetic.sounds import noise
from podium.listeners.tools.signals.stereo import Stereo


@pytest.mark.parametrize(
    ("left", "right", "side"), [(1, 0.3, "left"), (0, 1, "right"), (1, 0.9, "centre")]
)
def test_the_louder_channel_gives_the_side(hear, rng, left, right, side):
    samples = np.outer([left, right], noise(rng, 1))
    assert hear(Stereo, samples) == f"The sound comes from the {side}."


def test_of_two_level_channels_the_earlier_gives_the_side(hear, rng):
    hiss = noise(rng, 1)
    assert "from the right" in hear(Stereo, np.stack([np.roll(hiss, 8), hiss]))


def test_a_pan_is_movement(hear, rng):
    hiss = noise(rng, 2)
    pan = np.linspace(0, 1, len(hiss))
    assert "moves from the right to the left" in hear(Stereo, np.stack([pan, 1 - pan]) * hiss)


def test_one_channel_has_no_position(hear, rng):
    assert hear(Stereo, noise(rng, 1)) == ""
