import numpy as np
import pytest

from benchmarks.synthetic.midi import tune
from benchmarks.synthetic.sounds import clip_of, joined, noise, tone
from podium.listeners.tools.signals.loudness import Loudness


@pytest.mark.parametrize(
    ("gains", "trend"),
    [
        ([0.05, 1], "gets louder"),
        ([1, 0.05], "gets quieter"),
        ([0.05, 1, 0.05], "swells and then fades"),
        ([1, 1], "stays about the same"),
    ],
)
def test_the_course_of_the_volume_is_told(hear, rng, gains, trend):
    hiss = noise(rng, 3)
    course = np.interp(np.linspace(0, len(gains) - 1, len(hiss)), range(len(gains)), np.log(gains))
    assert trend in hear(Loudness, hiss * np.exp(course))


def test_the_decay_of_each_note_is_no_fade(hear, play):
    assert "stays about the same" in hear(Loudness, play(tune([60] * 4, 0.8)))


def test_the_longest_silence_is_timed():
    clip = clip_of(joined([tone(440, 0.5)] * 3, [0.6, 2]))
    (longest,) = (each for each in Loudness().listen(clip) if "longest" in each.statement)
    assert (longest.start, longest.end) == pytest.approx((1.6, 3.6), abs=0.05)
