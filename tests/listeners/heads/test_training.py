import errno
import json
import shutil

import numpy as np
import pytest

pytest.importorskip("transformers")
pytest.importorskip("faster_whisper")

from podium.cli import main
from podium.files import InputError
from podium.listeners.clips import RATE, Clip
from podium.listeners.heads.encoder import Encoder
from podium.listeners.heads.examples import read_examples
from podium.listeners.heads.store import Heads
from podium.listeners.tools.classifiers import Sounds
from tests.listeners.recordings import tone, wav

TINY = "openai/whisper-tiny"


def siren(seed, seconds=2):
    time = np.arange(seconds * RATE) / RATE
    hertz = 900 + 20 * seed + 400 * np.sin(2 * np.pi * 6 * time)
    return (0.4 * np.sign(np.sin(2 * np.pi * np.cumsum(hertz) / RATE))).astype("f")


def rattle(seed, seconds=2):
    gate = np.arange(seconds * RATE) % (1_500 + 20 * seed) < 300
    return (np.random.default_rng(seed).normal(0, 0.2, len(gate)) * gate).astype("f")


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    rows = [
        {
            "audio_path": wav(folder / f"{kind.__name__}{n}.wav", kind(n)).name,
            "label": kind.__name__,
        }
        for kind in (siren, rattle)
        for n in range(5)
    ]
    rows.append({"audio_path": "missing.wav", "label": "siren"})
    data = folder / "data.jsonl"
    data.write_text("".join(json.dumps(row) + "\n" for row in rows))
    with pytest.raises(SystemExit, match="0"):
        main(["audio", "train", f"--data={data}", f"--out={folder / 'heads'}", f"--encoder={TINY}"])
    return folder / "heads"


@pytest.fixture(scope="module")
def hear(trained):
    heads = Heads.load(trained)
    tool = Sounds(Encoder(heads.card.encoder), *heads.heads)
    return lambda *parts: tool.listen(Clip(np.concatenate(parts).astype("f")[None]))


def test_the_card_says_what_was_learnt_and_how_well(trained):
    card = json.loads((trained / "heads.json").read_text())
    assert (card["format"], card["encoder"]) == (1, TINY)
    assert card["heads"] == [
        {"name": "sounds", "labels": ["rattle", "siren"], "clips": 10, "held_out_accuracy": 1}
    ]


@pytest.mark.parametrize("pause", [0, 1.5, 40])
def test_new_sounds_are_named_with_their_times(hear, pause):
    first, second, kinds, *times = hear(siren(7, 3), np.zeros(int(pause * RATE)), rattle(7, 3))
    assert first.statement == "The sound is made by a siren."
    assert second.statement == "The sound is made by a rattle."
    assert kinds.statement == "The number of different kinds of sound is 2."
    assert sorted(found.value.amount for found in times) == [first.start, second.start]
    times = [first.start, first.end, second.start, second.end]
    assert times == pytest.approx([0, 3, 3 + pause, 6 + pause], abs=0.6)


def test_an_unknown_sound_is_none_of_these(hear):
    assert ["none of those" in found.statement for found in hear(tone(2))] == [True]


@pytest.mark.parametrize("samples", [np.zeros(RATE), np.full(RATE, 0.5), np.ones(1)])
def test_silence_is_no_sound(hear, samples):
    assert hear(samples) == []


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("heads.json", lambda b: b.replace(b'"format": 1', b'"format": 2'), "not in format 1"),
        ("heads.json", lambda b: b.replace(b'"rattle",', b""), "does not hold the `sounds` head"),
        ("heads.json", lambda b: b[:20], "Invalid JSON"),
        ("heads.safetensors", lambda b: b[:100], "cannot be read"),
    ],
)
def test_damaged_or_newer_heads_are_refused(trained, tmp_path, name, change, message):
    copy = shutil.copytree(trained, tmp_path / "heads")
    (copy / name).write_bytes(change((copy / name).read_bytes()))
    with pytest.raises(InputError, match=message):
        Heads.load(copy)


def test_a_full_disk_leaves_the_old_heads_whole(trained, tmp_path, monkeypatch):
    def full(arrays):
        raise OSError(errno.ENOSPC, "No space left on device")

    copy = shutil.copytree(trained, tmp_path / "heads")
    before = {path: path.read_bytes() for path in copy.iterdir()}
    monkeypatch.setattr("safetensors.numpy.save", full)
    with pytest.raises(OSError, match="No space"):
        Heads.load().save(copy)
    assert {path: path.read_bytes() for path in copy.iterdir()} == before


def test_labels_teach_heads_by_modality_and_category(jsonl):
    rows = [
        {"audio_path": "a", "label": "dog"},
        {"audio_path": "b", "label": "A dog barking"},
        {"audio_path": "c", "label": "guitar"},
        {"audio_path": "d", "label": "electric guitar"},
        {"audio_path": "e", "label": "calm", "modality": "speech", "category": "Mood"},
        {"audio_path": "e", "label": "Calm", "modality": "Ｓpeech.", "category": "mood"},
        {"audio_path": "e", "label": "Welsh", "modality": "speech", "category": "Language"},
    ]
    assert [example.labels for example in read_examples(jsonl("data.jsonl", rows))] == [
        {"sounds": "A dog barking"},
        {"sounds": "A dog barking"},
        {"sounds": "guitar"},
        {"sounds": "electric guitar"},
        {"sounds": "speech", "mood": "calm"},
    ]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"audio_path": "b"}, "line 2: `label` is missing"),
        ({"audio_path": "a", "label": "cat"}, "line 2: the clip is labelled 'cat' here"),
        ({"audio_path": "b", "label": "x", "modality": "speech"}, "line 2: speech needs"),
        ({"audio_path": "b", "label": "cat"}, "two clips or more, unlike 'cat', 'dog'"),
        ({"audio_path": "b", "label": "dog"}, "none of its clips can be heard"),
    ],
)
def test_bad_data_is_refused_and_nothing_is_written(podium, jsonl, tmp_path, row, message):
    data = jsonl("data.jsonl", [{"audio_path": "a", "label": "dog"}, row])
    outcome = podium("audio", "train", "--data", data, "--out", tmp_path / "out")
    assert (outcome.status, message in outcome.err) == (2, True), outcome.err
    assert not (tmp_path / "out").exists()


def test_a_file_in_the_way_is_found_before_training(podium, jsonl):
    data = jsonl("data.jsonl", [])
    outcome = podium("audio", "train", "--data", data, "--out", data / "heads")
    assert (outcome.status, "not a writable folder" in outcome.err) == (2, True)
