import os

import numpy as np
import pytest

from podium.files import InputError
from podium.listeners.clips import RATE, Clip, load_clip
from tests.listeners.recordings import encoded, pitch, tone, wav


@pytest.mark.parametrize(
    ("name", "codec", "rate", "channels"),
    [
        ("a.wav", "pcm_u8", 8_000, 1),
        ("a.wav", "pcm_mulaw", 8_000, 1),
        ("a.wav", "pcm_s24le", 192_000, 2),
        ("a.wav", "pcm_f64le", 11_025, 2),
        ("a.flac", "flac", 96_000, 2),
        ("a.mp3", "libmp3lame", 22_050, 1),
        ("a.ogg", "libopus", 48_000, 2),
        ("a.m4a", "aac", 44_100, 2),
        ("a.m4a", "alac", 44_100, 1),
        ("a.webm", "libopus", 48_000, 1),
    ],
)
def test_every_format_gives_the_same_sound(tmp_path, name, codec, rate, channels):
    warnings = []
    clip = load_clip(encoded(tmp_path / name, codec, rate, channels), warnings.append)
    assert (len(clip.channels), clip.channels.dtype, warnings) == (channels, np.float32, [])
    assert clip.seconds == pytest.approx(1, abs=0.05)
    assert pitch(clip.mono) == 440
    assert clip.mono.std() == pytest.approx(tone().std(), rel=0.1)


@pytest.mark.parametrize("count", [3, 4, 6, 8, 9, 16, 32])
def test_no_channel_is_left_out(tmp_path, count):
    for only in range(count):
        channels = np.zeros((count, RATE // 10))
        channels[only] = tone(0.1)
        clip = load_clip(wav(tmp_path / "a.wav", channels))
        assert (len(clip.channels), pitch(clip.mono)) == (2, 440)


def test_surround_sound_keeps_its_left_and_right(tmp_path):
    import soundfile

    channels = np.zeros((6, RATE))
    channels[0], channels[5] = tone(hertz=300), tone(hertz=900)
    soundfile.write(tmp_path / "a.flac", channels.T, RATE)
    assert list(map(pitch, load_clip(tmp_path / "a.flac").channels)) == [300, 900]


def test_channels_out_of_phase_do_not_cancel():
    assert np.allclose(Clip(np.stack([tone(), -tone()])).mono, tone())
    assert np.allclose(Clip(np.stack([tone(), 0 * tone()])).mono, tone() / 2)


def test_a_sample_that_is_no_number_is_silence(tmp_path):
    samples = tone(rate=44_100)
    samples[[10, 500, 900, 2_000]] = np.nan, np.inf, -np.inf, 1e30
    clip = load_clip(wav(tmp_path / "a.wav", samples, 44_100, "FLOAT"))
    assert clip.mono.std() == pytest.approx(tone().std(), rel=0.01)


def test_floats_on_the_scale_of_integers_are_turned_down(tmp_path):
    clip = load_clip(wav(tmp_path / "a.wav", tone() * 32_768, subtype="FLOAT"))
    assert np.allclose(clip.mono, 2 * tone(), atol=1e-3)


@pytest.mark.parametrize(
    "name",
    ["trñ 音.WAV", "-a.wav", "concat:a|b", "pipe:0", "a%03d.mp3", "a", "a.txt", "\udcff.wav"],
)
def test_a_name_is_only_a_name(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    wav(tmp_path / name, tone())
    assert pitch(load_clip(name).mono) == 440


def test_an_address_is_a_file_that_does_not_exist(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        load_clip(f"file:{wav(tmp_path / 'a.wav', tone())}")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.wav", "ffconcat version 1.0\nfile a.mp3\n"),
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\na.mp3\n#EXT-X-ENDLIST\n"),
    ],
)
def test_a_playlist_is_not_followed(tmp_path, monkeypatch, name, text):
    monkeypatch.chdir(tmp_path)
    encoded(tmp_path / "a.mp3", "libmp3lame")
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match="is not audio"):
        load_clip(name)


def test_a_file_with_no_sound_is_refused_with_its_cause(tmp_path):
    (tmp_path / "empty.wav").touch()
    (tmp_path / "page.mp3").write_text("<html>Not found</html>")
    wav(tmp_path / "header.wav", np.zeros(0))
    os.mkfifo(tmp_path / "pipe.wav")
    causes = {
        "empty.wav": "is empty",
        "page.mp3": "is not audio",
        "header.wav": "holds no sound",
        "pipe.wav": "is not a file",
        ".": "is not a file",
        "absent.wav": "No such file",
        "a\0.wav": "cannot be read",
    }
    for name, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            load_clip(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "codec"), [("a.wav", "pcm_s16le"), ("a.flac", "flac"), ("a.mp3", "libmp3lame")]
)
def test_a_file_that_is_cut_off_is_heard_as_far_as_it_goes(tmp_path, name, codec):
    path, warnings = encoded(tmp_path / name, codec, seconds=6), []
    os.truncate(path, path.stat().st_size // 2)
    assert load_clip(path, warnings.append).seconds == pytest.approx(3, abs=0.5)
    assert ["cut off" in warning.cause for warning in warnings] == [True]


def test_files_joined_end_to_end_may_change_their_rate(tmp_path):
    first = encoded(tmp_path / "a.aac", "aac", 44_100, 1, hertz=300).read_bytes()
    second = encoded(tmp_path / "b.aac", "aac", 44_100, 2, hertz=900).read_bytes()
    (tmp_path / "both.aac").write_bytes(first + second)
    clip = load_clip(tmp_path / "both.aac")
    assert (pitch(clip.cut(0, 1).mono), pitch(clip.cut(1.1, 2).mono)) == (300, 900)


def test_ten_minutes_is_the_limit(tmp_path):
    assert load_clip(wav(tmp_path / "a.wav", np.zeros(600 * 100), 100)).seconds > 599
    with pytest.raises(InputError, match="over the limit of 10 minutes"):
        load_clip(wav(tmp_path / "days.wav", np.zeros(500_000), rate=1))


def test_awkward_real_files_are_read(data):
    odd = data / "listening" / "odd"
    seconds = [load_clip(odd / name).seconds for name in ("sample.wav", "trñ00.wav", "empty.wav")]
    assert seconds == pytest.approx([30, 30, 1], abs=0.01)
