"""A workflow against llama.cpp, which enforces the schema and gives log probabilities."""

import json

from PIL import Image

from podium.arena import ServedModel, inspect_artifact, open_system, play
from tests.arena.builders import rows, tossup
from tests.arena.workflows.builders import step, workflow, write
from tests.judge.servers import serving
from tests.judge.test_real_server import write_gguf


def test_a_real_server_plays_typed_steps_and_both_thresholds(program, tmp_path, run):
    weights = tmp_path / "model.gguf"
    command = [program("llama-server"), "--model", weights, "--threads", "1", "--ctx-size", "2048"]
    write_gguf(weights)
    asked = {"temperature": 0, "system_prompt": "Answer in one word."}
    document = workflow(
        step("A", ["question_text", "question_images"], ["answer"], **asked),
        step("B", ["A.answer"], ["sure:bool"], **asked),
        buzzer={"confidence_threshold": 0, "prob_threshold": 1e-30},
    )
    document["outputs"]["confidence"] = "B.sure"
    Image.new("RGB", (8, 8)).save(tmp_path / "clue.png")
    question = tossup("t", tmp_path / "clue.png", "Name the capital of France.")
    with serving(command, tmp_path / "server.log") as url:
        served = {"Lab/small": ServedModel(url=url, size="270MB", max_tokens=100)}
        artifact = inspect_artifact(write(tmp_path / "w.json", document), served_models=served)
        with open_system(artifact) as system:
            summary = play(system, [question], run)
    weights.unlink()
    [output] = rows(run)[0]["run_outputs"]
    assert output["guess"], json.dumps(output)
    assert output["buzz"] is True
    assert output["confidence"] in (0, 1)
    assert summary.tokens["Lab/small"]["calls"] == 2
    assert "refuses pictures" in summary.warnings[0]
