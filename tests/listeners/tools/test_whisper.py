import subprocess

import numpy as np
import pytest

pytest.importorskip("faster_whisper")
pytest.importorskip("transformers")

from podium.listeners.clips import RATE, Clip, load_clip
from podium.listeners.tools.whisper import Language, Transcript, Whisper
from tests.listeners.recordings import tone


@pytest.fixture(scope="module")
def whisper(model_cache):
    return Whisper("openai/whisper-tiny")


@pytest.fixture
def spoken(program, tmp_path):
    def say(text, voice="en-us"):
        path = tmp_path / "speech.wav"
        subprocess.run(
            [program("espeak-ng"), "-v", voice, "-s", "140", "-w", path, text], check=True
        )
        return load_clip(path).mono

    return say


def test_words_past_thirty_seconds_are_heard_with_their_times(whisper, spoken):
    parts = (
        spoken("Good morning, my friend."),
        np.zeros(40 * RATE, "f"),
        spoken("Good night, my friend."),
    )
    heard = Transcript(whisper).listen(Clip(np.concatenate(parts)[None]))
    (last,) = (found for found in heard if "says" in found.statement and "night" in found.statement)
    assert last.end > 42
    assert 'The number of times that "friend" is said is 2.' in [found.statement for found in heard]
    assert "The number of words said is 8." in [found.statement for found in heard]


@pytest.mark.parametrize(
    "samples",
    [
        np.zeros(3 * RATE),
        np.zeros(1),
        np.random.default_rng(0).normal(0, 0.1, 3 * RATE),
        np.concatenate([tone(0.4, hertz) for hertz in (262, 330, 392, 523, 392, 330)]),
    ],
    ids=["silence", "one sample", "noise", "tune"],
)
def test_no_words_are_invented(whisper, samples):
    clip = Clip(samples.astype("f")[None])
    assert Transcript(whisper).listen(clip) == Language(whisper).listen(clip) == []


def test_speech_that_gives_nothing_in_the_language_guessed_is_heard_as_english(
    whisper, spoken, monkeypatch
):
    transcribe = whisper.model.transcribe

    def misled(samples, language, **options):
        if language == "cy":
            return [], None
        return transcribe(samples, language=language, **options)

    monkeypatch.setattr(whisper, "_languages", lambda *_: {"cy": 1.0})
    monkeypatch.setattr(whisper.model, "transcribe", misled)
    heard = Transcript(whisper).listen(Clip(spoken("Good morning, my friend.")[None]))
    assert "morning" in heard[0].statement


def test_the_language_is_named_with_its_rivals(whisper, spoken):
    clip = Clip(
        spoken("Buenos días, ¿cómo está usted? Hoy hace mucho calor en la ciudad.", "es")[None]
    )
    (found,) = Language(whisper).listen(clip)
    assert found.statement == "The language spoken is Spanish."
    assert found.rivals["The language spoken is Korean."] < 0.05


def test_whisper_runs_on_the_processor_though_there_is_a_gpu(whisper, monkeypatch):
    # This machine may have no GPU, so it is the request that is checked.
    monkeypatch.setattr("faster_whisper.WhisperModel", lambda _, **options: options)
    assert Whisper("openai/whisper-tiny").model["device"] == "cpu"
