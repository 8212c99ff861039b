import numpy as np
import pytest

from benchmarks.synthetic.sounds import clip_of, joined
from podium.listeners.analysis.diarisation import turns
from podium.listeners.analysis.frames import Span
from podium.listeners.clips import load_clip
from podium.listeners.tools.signals.voices import Speakers, Voice

LINES = (
    "Did you remember to water the tomatoes?",
    "I did, and I fed the neighbour's cat as well.",
    "Then we can leave before the traffic begins.",
)


def test_a_deep_slow_voice_is_told_from_a_high_fast_one(hear, speak):
    deep, high = speak(LINES[1], "en-us", 100), speak(LINES[1], "en-us+f3", 260)
    assert "low and deep" in hear(Voice, deep)
    assert "slowly" in hear(Voice, deep)
    assert "is high" in hear(Voice, high)
    assert "talks fast" in hear(Voice, high)


def test_one_voice_with_pauses_is_one_speaker(hear, speak):
    assert "speakers is 1." in hear(Speakers, joined([speak(line) for line in LINES], 0.5))


def test_a_voice_that_returns_keeps_its_number(speak):
    parts = list(map(speak, LINES, ["en-us", "en-us+f3", "en-us"]))
    taken = turns(clip_of(joined(parts, 0.4)))
    assert [turn.speaker for turn in taken] == [0, 1, 0]
    assert taken[1].start == pytest.approx(len(parts[0]) / 16_000 + 0.4, abs=0.2)


def test_a_real_conversation_has_two_speakers_who_take_turns(data):
    odd = data / "listening" / "odd"
    clip = load_clip(odd / "sample.wav")
    assert Speakers().listen(clip)[0].value.amount == 2
    heard = np.full(3_001, -1)
    for turn in turns(clip):
        heard[turn.frames] = turn.speaker
    talking = np.zeros((2, 3_001), bool)
    for fields in map(str.split, (odd / "sample.rttm").read_text().splitlines()):
        start, seconds = float(fields[3]), float(fields[4])
        talking[int(fields[7][-1]), Span(start, start + seconds).frames] = True
    alone = talking.sum(axis=0) == 1
    truth = talking.argmax(axis=0)[alone]
    share = max(np.mean(heard[alone] == names) for names in (truth, 1 - truth))
    assert share > 0.7
