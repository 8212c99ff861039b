import json

import pytest

from podium.audio import Case, read_benchmark, read_submission
from podium.judge import LocalJudge
from podium.judge.trained.__main__ import LABELS, main
from tests.audio.builders import SAMPLES

pytest.importorskip("transformers")

FILES = SAMPLES / "benchmark.jsonl", SAMPLES / "submissions" / "sample-careful.jsonl"
BENCHMARK = read_benchmark(FILES[0])


@pytest.fixture
def train(jsonl, tmp_path, monkeypatch):
    monkeypatch.setenv("PODIUM_CACHE", str(tmp_path))

    def run(items, name):
        row = {"submission": "sample-careful", "criteria": [1, 1, 1, 1, 0]}
        labels = jsonl("labels.jsonl", [row | {"id": id} for id in BENCHMARK.ids[:items]])
        main(list(map(str, [*FILES, "--labels", labels, "--out", tmp_path / name])))
        return tmp_path / name

    return run


def test_one_seed_gives_one_head_which_has_learnt_its_labels(train):
    first, again = train(6, "first.safetensors"), train(6, "again.safetensors")
    assert first.read_bytes() == again.read_bytes()
    item = BENCHMARK.items[0]
    chain = read_submission(FILES[1], BENCHMARK).predictions[item.id].chain
    *met, unmet = LocalJudge(head=first).assess(Case(item=item, chain=chain))
    assert min(met) > unmet


def test_too_few_labels_are_refused(train, capsys):
    with pytest.raises(SystemExit):
        train(2, "head.safetensors")
    assert "at least 5 items" in capsys.readouterr().err


def test_the_shipped_labels_leave_out_every_item_that_the_judge_is_measured_on(data):
    taught, measured = (
        {json.loads(line)["id"] for line in path.read_text(encoding="utf-8").splitlines()}
        for path in (LABELS, data / "mmar" / "judge-labels.jsonl")
    )
    assert not taught & measured
