import re

import pytest

from benchmarks.synthetic.midi import tune
from benchmarks.synthetic.sounds import clip_of, joined, knock, noise, tone
from podium.listeners.tools.signals.order import Order


@pytest.mark.parametrize("gap", [0, 0.3, 1.5])
def test_kinds_are_told_in_order_with_or_without_silence(hear, rng, speak, gap):
    said = hear(Order, joined([noise(rng, 1), tone(700, 1), speak("Good morning to you.")], gap))
    assert re.search(r"order: noise[^,]*, then a tone[^,]*, then speech[^,]*$", said)


def test_the_order_is_a_value(rng, play):
    samples = joined([play(tune([60, 64, 67, 72])), knock(rng), knock(rng)], 0.5)
    (found,) = Order().listen(clip_of(samples))
    assert [item.split()[0] for item in found.value.items] == ["music", "knocks"]


def test_one_kind_of_sound_has_no_order(hear):
    assert hear(Order, joined([tone(700, 0.2)] * 3, 0.3)) == ""
