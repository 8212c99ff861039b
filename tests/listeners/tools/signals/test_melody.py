import pytest

from benchmarks.synthetic.midi import tune
from benchmarks.synthetic.sounds import joined, tone
from podium.listeners.tools.signals.melody import Melody


@pytest.mark.parametrize(
    ("patch", "pitches", "names"),
    [
        (0, [60, 64, 64, 67, 61], "C4 E4 E4 G4 C#4"),
        (25, [45, 52, 48, 57], "A2 E3 C3 A3"),
        (33, [28, 33, 31, 38], "E1 A1 G1 D2"),
        (40, [76, 79, 81, 88], "E5 G5 A5 E6"),
    ],
)
def test_notes_are_named_on_any_instrument(hear, play, patch, pitches, names):
    assert f"order: {names.replace(' ', ', then ')}." in hear(
        Melody, play(tune(pitches, held=1), patch)
    )


@pytest.mark.parametrize(
    ("pitches", "shape"),
    [
        ([60, 64, 62, 65, 64, 67, 72], "rises:"),
        ([72, 71, 69, 67], "falls:"),
        ([60, 64, 67, 64, 62], "rises and then falls:"),
        ([67, 64, 60, 65, 72], "falls and then rises:"),
        ([65, 65, 65], "stays the same"),
        ([60, 67, 60, 67, 60, 67], "wanders"),
    ],
)
def test_the_contour_passes_over_ornament(hear, play, pitches, shape):
    assert hear(Melody, play(tune(pitches, 0.3, held=1.5))).startswith(f"The pitch {shape}")


@pytest.mark.parametrize(("start", "end", "way"), [(200, 2000, "rises"), (520, 400, "falls")])
def test_a_glide_has_a_direction_and_no_notes(hear, start, end, way):
    said = hear(Melody, tone(start, 2, to=end))
    assert said.startswith(f"The pitch {way}:")
    assert "glide" in said


def test_a_steady_tone_has_a_name_and_a_frequency(hear):
    assert "The note is A4. The frequency is 440 Hz." in hear(Melody, tone(440, 1))


def test_two_tones_far_apart_in_time_make_an_interval(hear):
    assert "a perfect fifth" in hear(Melody, joined([tone(400, 0.5), tone(600, 0.5)], 1.5))


def test_a_turning_point_is_told(hear):
    said = hear(Melody, joined([tone(hertz, 0.3) for hertz in (600, 450, 300, 450, 600)], 0.1))
    assert "lowest in the middle" in said
