import numpy as np
import pytest

from benchmarks.synthetic.midi import tune
from benchmarks.synthetic.sounds import joined, knock, noise, reverberant, silence, tone
from podium.listeners.tools.signals.counts import Counts


@pytest.mark.parametrize(("seconds", "gap"), [(0.05, 0.08), (0.2, 0.3), (0.6, 1.5)])
def test_beeps_are_counted_at_any_pace(hear, seconds, gap):
    assert "beeps or tones is 4." in hear(Counts, joined([tone(880, seconds)] * 4, gap))


def test_echoes_and_rumble_add_no_knocks(hear, rng):
    knocks = joined(
        [silence(0), *[knock(rng)] * 6, silence(0)], [0.5, 0.1, 0.6, 0.2, 0.4, 0.3, 0.5]
    )
    room = reverberant(rng, knocks, 0.4)
    room += 0.03 * noise(rng, len(room) / 16_000, 1)
    assert hear(Counts, room) == "The number of knocking sounds is 6."


def test_each_kind_has_its_own_count(hear, rng):
    beep, rap = tone(1500, 0.2), knock(rng)
    said = hear(Counts, joined([beep, rap, beep, beep, rap], 0.3))
    assert "beeps or tones is 3." in said
    assert "knocking sounds is 2." in said
    assert "separate sounds in all is 5." in said


def test_high_and_low_beeps_are_told_apart(hear):
    high, low = tone(1200, 0.2), tone(400, 0.2)
    said = hear(Counts, joined([low, high, high, low, high], 0.2))
    assert "beeps or tones is 5." in said
    assert "high-pitched ones is 3." in said
    assert "low-pitched ones is 2." in said


def test_legato_notes_are_counted(hear, play):
    assert "notes or tones is 6." in hear(Counts, play(tune([72, 74, 76, 79, 77, 74], held=1), 73))


def test_separate_words_are_counted(hear, speak):
    assert "separate utterances is 3." in hear(Counts, joined([speak("hello")] * 3, 0.5))


def test_a_quiet_recording_is_counted_alike(hear):
    beeps = joined([tone(600, 0.1)] * 7, np.linspace(0.1, 0.5, 6))
    assert "beeps or tones is 7." in hear(Counts, beeps / 100)


def test_beeps_are_counted_in_noise_as_loud_as_they_are(hear, rng):
    beeps = joined([silence(0), *[tone(1000, 0.15)] * 5, silence(0)], 0.4)
    assert "is 5." in hear(Counts, (beeps + rng.normal(0, 0.35, len(beeps))) / 2)


def test_beeps_are_counted_over_speech(hear, speak):
    talk = speak("This sentence goes on and on while something sounds over the top of it.")
    beeps = joined([silence(0), *[tone(1000, 0.15)] * 4], 0.5)
    talk[: len(beeps)] += beeps / 2
    assert hear(Counts, talk) == "The number of beeps over the speech is 4."
