import pytest

from podium import extras, samples
from tests.players.builders import ROWS


def test_a_trained_folder_can_be_asked_packed_and_played(podium, program, trained, tmp_path):
    program("bwrap")
    asked = podium("quizbowl", "ask", "--system", trained, "wolfram", "--json").json
    assert asked["steps"][0]["guesses"][0]["answer"] == "Tungsten"
    assert podium("quizbowl", "pack", "--system", trained, "--out", tmp_path / "my.zip").status == 0
    for system in (trained, tmp_path / "my.zip"):
        play = ["quizbowl", "play", "--questions", samples.PACKET, "--system", system]
        assert podium(*play, "--out", tmp_path / "runs" / system.name).status == 0


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([ROWS[0], {"question": "Who?"}], "bad.jsonl, line 2: tossup bad-t-2 has no `answer`"),
        ([{**ROWS[0], "year": "soon"}], "bad.jsonl, line 1: `year`"),
        ([{"title": "Mars"}], "bad.jsonl, line 1: `text` is missing"),
        ([{"question": "Who?", "answer": ""}], "no question that has both words and an answer"),
        ([], "bad.jsonl: holds no questions"),
    ],
)
def test_bad_training_data_is_named_by_file_line_and_cause(podium, jsonl, tmp_path, rows, message):
    pytest.importorskip("lightgbm")
    outcome = podium(
        "quizbowl", "train", "--data", jsonl("bad.jsonl", rows), "--out", tmp_path / "o"
    )
    assert (outcome.status, message in outcome.err) == (2, True), outcome.err
    assert not (tmp_path / "o").exists()


def test_training_does_not_write_among_other_files(podium, trained, tmp_path):
    outcome = podium("quizbowl", "train", "--data", tmp_path / "q.jsonl", "--out", trained.parent)
    assert (outcome.status, "holds other files" in outcome.err) == (2, True)


def test_training_without_its_extra_gives_the_install_command(podium, monkeypatch, tmp_path):
    monkeypatch.setattr(extras, "installed", lambda extra: False)
    outcome = podium("quizbowl", "train", "--data", samples.PACKET, "--out", tmp_path / "out")
    assert (outcome.status, 'pip install ".[train]"' in outcome.err) == (2, True)
