import re

import numpy as np
import pytest

from benchmarks.synthetic.midi import DRUMS, HAT, KICK, SNARE, groove
from benchmarks.synthetic.sounds import placed, tone
from podium.listeners.tools.signals.tempo import Rhythm, Tempo

ROCK = {KICK: (0, 4), SNARE: (2, 6), HAT: range(8)}
OFF_BEAT = {KICK: (0, 3), SNARE: (2, 5, 7), HAT: range(8)}


def clicks(tempi):
    return placed([tone(1000, 0.03)] * len(tempi), np.cumsum(60 / np.array(tempi)))


def tempo(said):
    return int(re.search(r"tempo is (\d+) beats per minute", said)[1])


@pytest.mark.parametrize(("bpm", "word"), [(45, "slow"), (108, "moderate"), (200, "fast")])
def test_a_metronome_is_neither_doubled_nor_halved(hear, bpm, word):
    said = hear(Tempo, clicks([bpm] * 8))
    assert tempo(said) == pytest.approx(bpm, abs=1)
    assert word in said
    assert "steady" in said


@pytest.mark.parametrize(("pattern", "bpm"), [(ROCK, 72), (ROCK, 168), (OFF_BEAT, 112)])
def test_the_beat_of_a_kit_is_not_its_hi_hat(hear, play, pattern, bpm):
    assert tempo(hear(Tempo, play(groove(pattern, bpm, 3), DRUMS))) == pytest.approx(bpm, abs=2)


@pytest.mark.parametrize(
    ("tempi", "trend"),
    [
        (np.linspace(80, 160, 12), "speeds up"),
        (np.linspace(150, 110, 12), "slows down"),
        ([90] * 6 + [180] * 8, "speeds up"),
    ],
)
def test_a_change_of_tempo_is_heard(hear, tempi, trend):
    assert trend in hear(Tempo, clicks(tempi))


def test_sounds_at_random_have_no_tempo(hear):
    starts = np.cumsum([0.2, 0.93, 0.31, 0.57, 1.21, 0.17, 0.76, 0.44, 1.02])
    assert hear(Tempo, placed([tone(1000, 0.03)] * 9, starts)) == ""


def test_a_waltz_is_in_three(hear, play):
    assert "3/4" in hear(Rhythm, play(groove({KICK: [0], SNARE: [2, 4]}, 140, 4, 6), DRUMS))


def test_unaccented_clicks_have_no_time_signature(hear):
    assert (
        hear(Rhythm, clicks([120] * 12)) == "The rhythm is straight, with its accents on the beat."
    )


def test_accents_off_the_beat_are_syncopation(hear, play):
    assert "syncopated" in hear(Rhythm, play(groove(OFF_BEAT, 112, 3), DRUMS))


def test_clicks_of_one_sample_have_a_tempo(hear):
    assert tempo(hear(Tempo, placed([np.ones(1)] * 8, np.arange(8) * 0.4))) == 150
