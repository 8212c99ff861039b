import pytest

from benchmarks.synthetic.midi import chord, tune
from benchmarks.synthetic.sounds import tone
from podium.listeners.tools.signals.harmony import Harmony


@pytest.mark.parametrize(
    ("patch", "pitches", "name"),
    [
        (0, [60, 64, 67], "C major."),
        (0, [48, 53, 56], "F minor."),
        (25, [45, 52, 57, 60, 64], "A minor."),
        (0, [59, 62, 65], "B diminished."),
        (0, [55, 59, 62, 65], "G dominant seventh."),
    ],
)
def test_a_chord_is_named_in_any_voicing(hear, play, patch, pitches, name):
    assert hear(Harmony, play(chord(pitches, seconds=1), patch)).endswith(name)


def test_an_arpeggio_is_a_chord(hear, play):
    assert "D minor." in hear(Harmony, play(tune([62, 65, 69, 65, 62])))


def test_a_chord_out_of_tune_keeps_its_quality(hear):
    assert "The chord is minor" in hear(
        Harmony, sum(tone(452 * 2 ** (n / 12), 1) for n in (0, 3, 7))
    )


def test_one_note_is_no_major_chord(hear, play):
    assert hear(Harmony, play(chord([45], seconds=1), 25)) == ""


def test_a_cadence_has_a_key_and_a_progression(hear, play):
    cadence = [[55, 59, 62], [48, 55, 64], [50, 54, 57], [55, 59, 62]]
    notes = [note for start, pitches in enumerate(cadence) for note in chord(pitches, start, 0.9)]
    said = hear(Harmony, play(notes))
    assert "key of G major" in said
    assert "G major, then C major, then D major, then G major" in said
