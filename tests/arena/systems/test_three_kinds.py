"""One system gives one run, however it is packaged."""

import json
import shutil
import subprocess
import sys

import pytest
from PIL import Image

from podium import InputError, samples
from podium.arena import inspect_artifact, open_system, play
from podium.files.pictures import load_picture
from podium.quizbowl import read_questions
from tests.arena.builders import ENTRIES, bonus, manifest, package, results, rows, tossup, tossups


@pytest.fixture(scope="session")
def pipeline_folder(runtime, tmp_path_factory):
    import torch
    from safetensors.torch import save_file

    folder = tmp_path_factory.mktemp("pipeline")
    task = {"impl": "as_pipeline.Player", "pt": ["AutoModel"]}
    saved_again = task | {"impl": "team/earlier--as_pipeline.Player"}
    config = {
        "model_type": "bert",
        "vocab_size": 6,
        "hidden_size": 4,
        "intermediate_size": 4,
        "num_hidden_layers": 1,
        "num_attention_heads": 1,
        "dtype": "bfloat16",
        "custom_pipelines": {"quizbowl-tossup": saved_again, "quizbowl-bonus": task},
    }
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "vocab.txt").write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\nhello\n")
    weights = {"embeddings.word_embeddings.weight": torch.ones(6, 4)}
    save_file(weights, folder / "model.safetensors", {"format": "pt"})
    for name in ("brain.py", "as_pipeline.py"):
        shutil.copy(ENTRIES / name, folder)
    return folder


@pytest.fixture
def url():
    command = [sys.executable, "-B", ENTRIES / "as_http.py", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        yield f"http://127.0.0.1:{int(server.stdout.readline())}"
        server.kill()


@pytest.fixture
def play_every_way(bwrap, runtime, pipeline_folder, url, tmp_path):
    def play_all(questions):
        sources = {
            "lines": inspect_artifact(package(tmp_path / "as-lines", "lines")),
            "http": inspect_artifact(package(tmp_path / "as-http", "http")),
            "url": url,
            "pipeline": inspect_artifact(pipeline_folder, runtimes={"transformers": runtime}),
        }
        for name, source in sources.items():
            with open_system(source) as system:
                assert play(system, questions, tmp_path / name).first_failures == {}
            for kind in ("tossup", "bonus"):
                assert rows(tmp_path / name, kind) == rows(tmp_path / "lines", kind), name
        return tmp_path / "pipeline"

    return play_all


def seen(path):
    picture = load_picture(path)
    return f"{picture.width}x{picture.height}#{bytes(picture.getpixel((0, 0))).hex()}"


def test_every_kind_gives_the_same_run_on_the_real_packets(data, play_every_way):
    questions = read_questions(data / "pictures", data / "qanta2026" / "packets")
    run = play_every_way(questions)

    assert len(rows(run)) == len(rows(run, "bonus")) == 90
    for row, question in zip(rows(run)[:30], questions.tossups.values(), strict=False):
        expected = [seen(token.picture) for token in question.tokens if token.picture]
        assert row["run_outputs"][-1]["guess"].split()[1:] == expected != []
    for row, question in zip(rows(run, "bonus")[:30], questions.bonuses.values(), strict=False):
        for output, part in zip(row["part_outputs"], question.parts, strict=True):
            assert output["guess"].split()[1:] == [
                seen(question.leadin_picture),
                seen(part.picture),
            ]
    assert len(manifest(run)["warnings"]) == 1


def test_lines_and_http_give_the_same_run_on_the_sample_packet(bwrap, url, tmp_path):
    sources = [inspect_artifact(package(tmp_path / way, way)) for way in ("lines", "http")]
    runs = []
    for source in [*sources, url]:
        with open_system(source) as system:
            play(system, read_questions(samples.PACKET), out := tmp_path / f"run{len(runs)}")
        runs.append((rows(out), rows(out, "bonus")))
    assert runs[0] == runs[1] == runs[2]
    assert "#" in results(out)[0][-1]


def test_a_pipeline_that_raises_fails_one_call_and_pays_100_mb_for_its_runtime(
    pipeline_folder, runtime, run, tmp_path
):
    Image.new("RGB", (3, 2), "red").save(tmp_path / "red.png")
    questions = [*tossups("Raise."), tossup("t2", "See", tmp_path / "red.png")]
    artifact = inspect_artifact(pipeline_folder, runtimes={"transformers": runtime})
    with open_system(artifact) as system:
        summary = play(system, questions, run)

    [failed], [answered] = results(run)
    assert (failed, answered.split()[1]) == ("<error>", "3x2#ff0000")
    assert summary.first_failures == {"error": "it raised ValueError: no idea"}
    assert summary.restarts == 0
    assert artifact.runtime.size_bytes > 500_000_000
    assert manifest(run)["size_bytes"] == sum(artifact.contents.values()) + 100_000_000


def test_a_pipeline_without_a_task_is_not_started_for_it(bwrap, tmp_path, run):
    for name in ("entry", "runtime"):
        (tmp_path / name).mkdir()
    config = {"custom_pipelines": {"quizbowl-tossup": {}}}
    (tmp_path / "entry/config.json").write_text(json.dumps(config))
    artifact = inspect_artifact(tmp_path / "entry", runtimes={"transformers": tmp_path / "runtime"})
    with open_system(artifact) as system, pytest.raises(InputError, match="plays no bonuses"):
        play(system, [bonus("b1", "One.", "Two.")], run)
