import numpy as np
import pytest

from benchmarks.synthetic.midi import DRUMS, HAT, KICK, SNARE, groove, tune
from benchmarks.synthetic.sounds import clip_of
from podium.listeners.tools.signals.instrument import Instrument
from podium.listeners.tools.signals.melody import Melody


@pytest.mark.parametrize(
    ("patch", "low", "name"),
    [(0, 60, "piano"), (25, 52, "guitar"), (33, 33, "bass"), (73, 72, "flute")],
)
def test_an_instrument_is_named_with_its_rivals(play, patch, low, name):
    clip = clip_of(play(tune(low + np.array([0, 4, 7, 5, 2])), patch))
    (found,) = Instrument().listen(clip)
    assert name in found.statement
    assert found.confidence > max(found.rivals.values())
    assert found.confidence + sum(found.rivals.values()) < 1


def test_drums_are_drums_and_play_no_melody(hear, play):
    kit = play(groove({KICK: (0, 4), SNARE: (2, 6), HAT: range(8)}, 120, 2), DRUMS)
    assert "drums" in hear(Instrument, kit)
    assert hear(Melody, kit) == ""
