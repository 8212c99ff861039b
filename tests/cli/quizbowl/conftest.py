import pytest

from tests.players.builders import ROWS


@pytest.fixture
def working_folder(tmp_path, monkeypatch, program, jsonl):
    """Work in the test's folder, which has three questions and a data folder of its own."""
    program("bwrap")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    jsonl("q.jsonl", [{"qid": n, "question": "Who? Say.", "answer": "Ada"} for n in range(3)])


@pytest.fixture
def trained(podium, jsonl, tmp_path):
    pytest.importorskip("lightgbm")
    outcome = podium(
        "quizbowl", "train", "--data", jsonl("q.jsonl", ROWS), "--out", tmp_path / "my"
    )
    assert "answers: 9" in outcome.out
    assert "not calibrated" in outcome.err
    return tmp_path / "my"
