"""What holds for every signal tool."""

import gc
import weakref

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.synthetic.sounds import clip_of, joined, knock, noise, silence, tone
from podium.listeners.clips import load_clip
from podium.listeners.tools.signals import TOOLS

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

RNG = np.random.default_rng(0)
AWKWARD = {
    "one sample": np.array([0.5]),
    "a twentieth of a second": tone(440, 0.05),
    "full-scale junk": RNG.choice([-1.0, -0.99, 0.99, 1.0], 16_000),
    "a constant": np.ones(8_000),
    "one click at the very end": np.append(silence(1), 1),
    "one dead channel": np.stack([tone(440, 0.5), silence(0.5)]),
    "a tone at half the rate": np.resize([1.0, -1.0], 8_000),
}
MUSICAL = {"tempo", "rhythm", "melody", "harmony", "instrument", "similarity"}


def findings(clip):
    return {tool.name: found for tool in TOOLS if (found := tool().listen(clip))}


def assert_well_formed(clip):
    heard = findings(clip)
    assert "loudness" in heard
    for found in (each for evidence in heard.values() for each in evidence):
        assert 0 <= found.start <= found.end <= clip.seconds + 0.01, found
        assert 0 < found.confidence <= 1, found
        assert found.statement[0].isupper(), found
        assert not {"nan", "inf"} & set(found.statement.rstrip(".").split()), found


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_audio_gives_well_formed_evidence(name):
    assert_well_formed(clip_of(AWKWARD[name]))


SECONDS = st.floats(0.002, 0.5)
PIECES = st.one_of(
    st.builds(tone, st.floats(20, 7_900), SECONDS),
    st.builds(silence, SECONDS),
    st.builds(lambda seconds: noise(np.random.default_rng(1), seconds, 1), SECONDS),
    st.just(knock(RNG)),
)


@settings(max_examples=25)
@given(st.lists(st.tuples(PIECES, st.floats(0, 1)), min_size=1, max_size=8))
def test_any_run_of_sounds_gives_well_formed_evidence(pieces):
    assert_well_formed(clip_of(np.concatenate([piece * gain for piece, gain in pieces])))


def test_silence_is_only_called_silent():
    heard = findings(clip_of(np.stack([silence(3)] * 2)))
    assert list(heard) == ["loudness"]
    assert "silent" in heard["loudness"][0].statement


@pytest.mark.parametrize("colour", [0, 1, 2])
def test_steady_noise_has_no_music_or_voice(rng, colour):
    assert not set(findings(clip_of(noise(rng, 4, colour)))) & {*MUSICAL, "prosody", "speakers"}


def test_speech_has_no_music_and_no_order(speak):
    clip = clip_of(speak("The next train to the coast leaves from platform four at noon."))
    assert set(findings(clip)) == {"loudness", "prosody", "speakers"}


def test_a_real_conversation_has_no_music_and_no_order(data):
    clip = load_clip(data / "listening" / "odd" / "sample.wav").cut(8, 22)
    assert not set(findings(clip)) & {*MUSICAL, "order"}


def test_measurements_do_not_keep_a_clip_alive():
    clip = clip_of(joined([tone(440, 0.2)] * 5, 0.2))
    findings(clip)
    remains = weakref.ref(clip)
    del clip
    gc.collect()
    assert remains() is None
