"""What Podium's own starters and contestants make is what the site takes."""

import io
import json
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from podium.server.organiser.loading import load
from podium.server.services import storage
from podium.server.submissions.models import Submission
from tests.judge.servers import faulty, says
from tests.listeners.recordings import tone, wav
from tests.server.conftest import body, path
from tests.server.entries import AUDIO, QUIZ, artifact, edit

# The real agent, with a small reasoner and none of the tools that need Whisper.
SETTINGS = """
[agent]
model = "google/flan-t5-small"
without = ["transcript", "language", "sounds", "emotion", "gender"]

[single]
url = "{url}"
model = "ears"
"""


@pytest.fixture
def handouts(files, team, tmp_path):
    """A team, and the folder into which it has downloaded the phase's questions and clips."""
    benchmark = files[AUDIO].with_name("benchmark.jsonl")
    for line in benchmark.read_text().splitlines():
        wav(benchmark.parent / json.loads(line)["audio_path"], tone(0.5))
    load(files[AUDIO])
    owls, folder = team(), tmp_path / "laptop"
    route = f"/api{path(f'{AUDIO}/preliminary')}files"
    zipfile.ZipFile(io.BytesIO(body(owls.get(f"{route}/audio.zip")))).extractall(folder)
    (folder / "questions.jsonl").write_bytes(body(owls.get(f"{route}/questions.jsonl")))
    return owls, folder


@pytest.mark.parametrize("track", ["single-model", "agent"])
def test_an_answered_phase_is_valid_and_scores_alike_here_and_there(
    handouts, files, podium, jsonl, track
):
    owls, folder = handouts
    questions, out, log = (folder / n for n in ("questions.jsonl", "a.jsonl", "a.jsonl.log"))
    min((folder / "audio").iterdir()).unlink()
    with faulty() as server:
        server.script += [says("<think>A tone.</think><answer>B</answer>")] * 8
        (settings := folder / "settings.toml").write_text(SETTINGS.format(url=server.url))
        flags = ["--track", track.removesuffix("-model"), "--settings", settings, "--json"]
        assert podium("audio", "answer", questions, "--out", out, *flags).json["answered"] == 7
    assert podium("audio", "validate", questions, out, "--json").json["answered"] == 8

    asked = {json.loads(line)["id"] for line in questions.open()}
    items = map(json.loads, files[AUDIO].with_name("benchmark.jsonl").open())
    key = jsonl("key.jsonl", [item for item in items if item["id"] in asked])
    [local] = podium("audio", "score", key, out, "--judge", "none", "--json").json["submissions"]
    logs = {"logs": SimpleUploadedFile(log.name, log.read_bytes())} if track == "agent" else {}
    pk = owls.entered(AUDIO, (out.name, out.read_bytes()), track=track, **logs)
    shown = owls.shown(pk)
    assert (shown["status"], shown["warnings"]) == ("scored", [])
    [row] = owls.board(f"{AUDIO}/preliminary", track=track)["rows"]
    assert row["score"] == local["accuracy"]
    if not logs:
        assert local["accuracy"] > 0
    else:
        choices = {item["id"]: item["choices"] for item in map(json.loads, questions.open())}
        assert all(r["answer_prediction"] in choices[r["id"]] for r in map(json.loads, out.open()))
        assert sum(bool(json.loads(line).get("calls")) for line in log.open()) == 7
        with storage.fetched(Submission.objects.get(pk=pk).logs) as kept:
            assert kept.read_bytes() == log.read_bytes()


def test_a_base_model_and_a_runtime_count_on_the_board(files, team, sandbox, podium, tmp_path):
    for name, size in [("rt", 1_000_000), ("model", 600_000_000)]:
        (tmp_path / name).mkdir()
        with (tmp_path / name / "w").open("wb") as file:
            file.truncate(size)
    offers = f'[runtimes]\nrt = "{tmp_path}/rt"\n[base_models]\n"acme/big" = "{tmp_path}/model"\n'
    load(edit(files[QUIZ], "[[tracks]]", f"{offers}[[tracks]]"))
    name, packed = artifact(settings='runtime = "rt"\nbase_models = ["acme/big"]')
    (tmp_path / name).write_bytes(packed)
    parts = ["--runtime", tmp_path / "rt", "--base-model", f"acme/big={tmp_path}/model"]
    size = podium("quizbowl", "size", tmp_path / name, *parts, "--json").json["size_bytes"]
    owls = team()
    owls.entered(QUIZ, (name, packed))
    [row] = owls.board(f"{QUIZ}/practice", board="heavyweight")["rows"]
    assert row["columns"]["size_bytes"] == size > 601_000_000
    assert owls.ranks(f"{QUIZ}/practice", board="lightweight") == []
