import io
import re
import socket
import subprocess
import sys

import pytest

from podium import extras, samples
from tests.players.builders import ROWS

CLUES = ["This planet has a volcano", "called Olympus Mons, and the moons Phobos and Deimos."]


@pytest.fixture
def trained(podium, jsonl, tmp_path):
    pytest.importorskip("lightgbm")
    outcome = podium(
        "quizbowl", "train", "--data", jsonl("q.jsonl", ROWS), "--out", tmp_path / "my"
    )
    assert "answers: 9" in outcome.out
    assert "not calibrated" in outcome.err
    return tmp_path / "my"


def test_the_shipped_player_plays_in_the_sandbox_resumes_and_is_scored_with_its_size(
    podium, program, tmp_path
):
    program("bwrap")
    play = ["quizbowl", "play", "--questions", samples.PACKET, "--system", "lightweight"]
    assert podium(*play, "--out", tmp_path / "run", "--stop-after", 2).status == 0
    assert podium(*play, "--out", tmp_path / "run").status == 0
    score = ["quizbowl", "score", "--questions", samples.PACKET, "--runs", tmp_path / "run"]
    [system] = podium(*score, "--json").json["systems"]
    assert (
        system["size_bytes"]
        == podium("quizbowl", "size", "lightweight", "--json").json["size_bytes"]
    )
    assert system["size_bytes"] <= 50_000_000
    assert system["raw_accuracy"] > 0.5


def test_a_trained_folder_can_be_asked_packed_and_played(podium, program, trained, tmp_path):
    program("bwrap")
    asked = podium("quizbowl", "ask", "--system", trained, "wolfram", "--json").json
    assert asked["steps"][0]["guesses"][0]["answer"] == "Tungsten"
    assert podium("quizbowl", "pack", "--system", trained, "--out", tmp_path / "my.zip").status == 0
    for system in (trained, tmp_path / "my.zip"):
        play = ["quizbowl", "play", "--questions", samples.PACKET, "--system", system]
        assert podium(*play, "--out", tmp_path / "runs" / system.name).status == 0


@pytest.mark.usefixtures("trained")
def test_pack_trains_first_when_it_is_given_data(podium, jsonl, tmp_path):
    data = [jsonl("a.jsonl", ROWS[:2]), jsonl("b.jsonl", ROWS[2:])]
    outcome = podium("quizbowl", "pack", "--data", *data, "--out", tmp_path / "entry")
    assert outcome.status == 0
    assert podium("quizbowl", "size", tmp_path / "entry", "--json").json["size_bytes"] < 200_000


def test_ask_shows_the_guesses_change_and_an_empty_line_starts_afresh(podium, monkeypatch):
    typed = "\n".join([*CLUES, "", "qqqqq"]).encode()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed)))
    _, first, second, third = podium("quizbowl", "ask").out.split("> ")
    assert "(commits)" not in first
    assert re.search(r"\d+%  Mars  \(commits\)", second)
    assert "Mars" not in third


def test_serve_speaks_the_protocol_that_play_uses(podium, tmp_path):
    command = [sys.executable, "-m", "podium", "quizbowl", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://127.0.0.1:\d+", server.stderr.readline())[0]
            play = ["quizbowl", "play", "--questions", samples.PACKET, "--system", url, "--json"]
            assert podium(*play, "--out", tmp_path / "run").json["failures"] == {}
        finally:
            server.terminate()


def test_a_port_that_is_taken_is_named(podium):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        outcome = podium("quizbowl", "serve", "--port", port := taken.getsockname()[1])
    assert (outcome.status, f"cannot listen on 127.0.0.1:{port}" in outcome.err) == (2, True)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([ROWS[0], {"question": "Who?"}], "bad.jsonl, line 2: tossup has no `answer`"),
        ([{**ROWS[0], "year": "soon"}], "bad.jsonl, line 1: `year`"),
        ([{"title": "Mars"}], "bad.jsonl, line 1: `text` is missing"),
        ([{"question": "Who?", "answer": ""}], "no question that has both words and an answer"),
        ([], "bad.jsonl: holds no questions or articles"),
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


@pytest.mark.parametrize(
    ("system", "cause"), [("featherweight", "is neither `lightweight`"), (".", "no player.json")]
)
def test_a_system_that_is_no_player_is_refused(podium, system, cause):
    outcome = podium("quizbowl", "ask", "--system", system, "A clue.")
    assert (outcome.status, cause in outcome.err) == (2, True)


def test_the_demo_plays_it_live_with_no_sandbox_at_hand(podium, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    outcome = podium("demo", "--html", tmp_path / "demo.html")
    assert re.search(r"\d +lightweight\b.* MB", outcome.out), outcome.out
    assert "played live" in (tmp_path / "demo.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["pack", "--gallery", ".", "--out", "entry"], "give it --system middleweight"),
        (
            ["pack", "--system", "middleweight", "--format", "huggingface", "--out", "e"],
            "use --format",
        ),
        (["pack", "--system", "middleweight", "--gallery", "gone", "--out", "e"], "gone"),
        (["pack", "--system", "middleweight", "--data", "gone", "--out", "e"], "gone"),
        (["ask", "--picture", "a.png", "Name it."], "only the Middleweight player sees"),
    ],
)
def test_what_cannot_be_built_is_refused_before_any_work(
    podium, tmp_path, monkeypatch, arguments, cause
):
    pytest.importorskip("onnx")
    monkeypatch.chdir(tmp_path)
    outcome = podium("quizbowl", *arguments)
    assert (outcome.status, cause in outcome.err) == (2, True)
    assert not any(tmp_path.iterdir())


def test_the_middleweight_player_names_its_extra(podium, monkeypatch):
    monkeypatch.setitem(extras.MODULES, "vision", ("not_installed",))
    outcome = podium("quizbowl", "ask", "--system", "middleweight", "Name it.")
    assert (outcome.status, ".[vision]" in outcome.err) == (2, True)
