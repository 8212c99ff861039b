from benchmarks.synthetic.midi import DRUMS, HAT, KICK, SNARE, groove
from benchmarks.synthetic.sounds import joined, tone
from podium.listeners.tools.signals.comparison import Comparison


def test_two_tones_are_compared_in_pitch_level_and_length(hear):
    said = hear(Comparison, joined([tone(300, 1.2), tone(500, 0.5) / 3], 1))
    assert "second section is higher" in said
    assert "first section is louder" in said
    assert "first section is longer" in said


def test_three_have_a_highest_and_a_lowest(hear):
    said = hear(Comparison, joined([tone(hertz, 0.4) for hertz in (500, 800, 300)], 0.2))
    assert said == "The second sound is the highest in pitch, and the third is the lowest."


def test_the_rests_of_a_slow_beat_do_not_cut_it_into_sections(hear):
    slow, fast = (joined([tone(900, 0.04)] * 6, gap) for gap in (0.95, 0.4))
    assert "second section is faster" in hear(Comparison, joined([slow, fast], 1.5))


def test_the_pattern_with_more_hits_off_the_beat_is_more_syncopated(hear, play):
    patterns = [{KICK: (0, 3), SNARE: (1, 5)}, {KICK: (0, 3), SNARE: (2, 6)}]
    parts = [play(groove(each | {HAT: range(8)}, 120, 2), DRUMS) for each in patterns]
    assert "first section is more syncopated" in hear(Comparison, joined(parts, 1.5))
