"""These run real models, one of each kind, which the first run downloads."""

import json
import math
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from podium import InputError
from podium.audio import Case, Criterion, JudgeError
from podium.judge import JudgeSettings, prompt
from podium.judge.pretrained import PretrainedJudge
from podium.judge.trained.base_models import ENCODER, ENTAILER
from tests.audio.builders import item

torch = pytest.importorskip("torch")

CHAT = "HuggingFaceTB/SmolLM2-135M-Instruct"
RUBRIC = tuple(
    Criterion("", f"Award 1 point if the test-taker notes that {fact}.")
    for fact in ("a dog barks", "a piano is playing")
)
CASE = Case(item=item(rubric=RUBRIC), chain="A dog is barking loudly.", criteria=2)


def named(model, **settings):
    return PretrainedJudge(JudgeSettings(model=str(model), **settings))


@pytest.fixture(scope="module")
def entailer():
    return named(ENTAILER[0])


@pytest.fixture(scope="module")
def chat():
    return named(CHAT)


def test_an_entailment_model_finds_a_point_at_the_end_of_a_long_chain(entailer):
    filler = " ".join(f"The level at second {n} is steady." for n in range(32))
    assert entailer.assess(replace(CASE, chain=filler))[0] < 0.5
    bark, piano = entailer.assess(replace(CASE, chain=f"{filler} {CASE.chain}"))
    assert bark > 0.5 > piano


def test_a_text_to_text_model_answers_yes_or_no():
    bark, piano = named("google/flan-t5-small").assess(CASE)
    assert bark > piano


def test_a_chat_model_that_reads_the_chain_once_answers_as_if_asked_afresh(chat):
    shared = chat.assess(CASE)
    alone = Case(item=item(rubric=RUBRIC[1:]), chain=CASE.chain, criteria=1)
    assert prompt.item_and_chain(alone) == prompt.item_and_chain(CASE)
    assert chat.assess(alone) == pytest.approx(shared[1:], abs=1e-3)
    assert shared[0] != shared[1]


def test_a_context_too_short_for_the_item_is_a_failure_and_no_score(chat, monkeypatch):
    monkeypatch.setattr(chat._reader._model.config, "max_position_embeddings", 64)
    with pytest.raises(JudgeError, match="context of 64 tokens is too short"):
        chat.assess(CASE)


def test_a_calibration_moves_the_log_odds_and_makes_another_judge(entailer):
    fitted = named(ENTAILER[0], calibration=(0.5, -1))
    raw = entailer.assess(CASE)[0]
    expected = 1 / (1 + math.exp(1 - 0.5 * math.log(raw / (1 - raw))))
    assert fitted.assess(CASE)[0] == pytest.approx(expected, abs=1e-3)
    assert fitted.info != entailer.info


def test_a_folder_judges_as_its_hub_model_and_is_known_by_its_contents(entailer, tmp_path):
    from huggingface_hub import hf_hub_download

    expected = entailer.assess(CASE)
    snapshot = Path(hf_hub_download(ENTAILER[0], "config.json")).parent
    assert entailer.info.revision == snapshot.name
    folder = shutil.copytree(snapshot, tmp_path / "mine", copy_function=link)
    before = named(folder)
    assert before.assess(CASE) == pytest.approx(expected)
    (folder / "notes.json").write_text(json.dumps("retrained"))
    assert named(folder).info.name == "mine"
    assert named(folder).info != before.info


def link(source, target):
    Path(target).symlink_to(Path(source).resolve())


def test_what_cannot_judge_is_named(tmp_path):
    with pytest.raises(InputError, match=r"no config\.json"):
        named(tmp_path)
    with pytest.raises(InputError, match="is no folder"):
        named(tmp_path / "absent")
    with pytest.raises(JudgeError, match="not a chat, text-to-text or entailment model"):
        named(ENCODER[0]).assess(CASE)
