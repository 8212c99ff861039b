import os
import signal
import subprocess
import sys
import time

import pytest

from podium import samples
from tests.arena.builders import manifest, results, write_entry

pytestmark = pytest.mark.usefixtures("working_folder")

PLAY = ("quizbowl", "play", "--questions", "q.jsonl", "--system", "entry", "--out", "run")


def test_a_claim_to_be_correct_earns_nothing(podium, tmp_path):
    write_entry(tmp_path / "entry", "return {'answer': 'Bob', 'commit': 'commit', 'correct': 1}")
    podium(*PLAY)
    scored = podium("quizbowl", "score", "--questions", "q.jsonl", "--runs", "run", "--json")
    assert scored.json["systems"][0]["points"] == 0
    assert "correct" not in (tmp_path / "run/tossup.jsonl").read_text()


def test_play_warns_of_a_file_that_gave_no_questions(podium, tmp_path):
    write_entry(tmp_path / "entry")
    (tmp_path / "set").mkdir()
    (tmp_path / "set/tossup.json").write_text('{"question": "Who?", "answer": "Bob"}')
    (tmp_path / "set/bonus.json").write_text("")
    outcome = podium(*PLAY, "--questions", "set")
    assert outcome.status == 0
    assert outcome.err.count("warning: set/bonus.json: holds no questions") == 1


def test_play_reads_limits_stops_early_and_resumes(podium, tmp_path):
    write_entry(tmp_path / "entry")
    (tmp_path / "limits.toml").write_text("call_seconds = 5\nmemory_bytes = 1e9\n")
    first = podium(*PLAY, "--limits", "limits.toml", "--stop-after", 2, "--json")
    assert (first.json["played"], first.json["complete"]) == (2, False)
    assert "Questions played: 2 of 3" in first.err
    (tmp_path / "limits.toml").write_text("call_seconds = 30\n")
    assert "call_seconds = 5.0, not 30.0" in podium(*PLAY, "--limits", "limits.toml").err
    assert podium(*PLAY, "--json").json["complete"]
    assert manifest(tmp_path / "run")["limits"]["call_seconds"] == 5


def test_a_system_that_never_starts_fails_the_command_and_cannot_fake_output(podium, tmp_path):
    write_entry(tmp_path / "entry", setup=r"sys.exit('\x1b[2Jno weights')")
    outcome = podium(*PLAY)
    assert outcome.status == 1
    assert r"failed call (start): it exited with status 1: \x1b[2Jno weights" in outcome.err
    assert outcome.out.startswith("Nothing was played: the system did not start")
    assert "3 of 3" not in outcome.err
    assert '"played": 0' in podium(*PLAY, "--json").out
    write_entry(tmp_path / "entry")
    assert podium(*PLAY).out.startswith("Played 3 of 3")


def test_a_run_with_no_answer_is_not_offered_for_scoring(podium, tmp_path):
    write_entry(tmp_path / "entry", setup="""for _ in sys.stdin: print('{"answer": []}')""")
    outcome = podium(*PLAY)
    assert outcome.out.startswith("Nothing was played: the system answered no call")
    assert "Score it" not in outcome.err


def test_without_a_sandbox_play_stops_unless_it_is_told_not_to(podium, tmp_path, monkeypatch):
    write_entry(tmp_path / "entry")
    monkeypatch.setenv("PATH", str(tmp_path))
    refused = podium(*PLAY)
    assert (refused.status, (tmp_path / "run").exists()) == (2, False)
    assert "error: the sandbox needs bubblewrap" in refused.err
    assert podium(*PLAY, "--no-sandbox").status == 0
    assert manifest(tmp_path / "run")["sandbox"] is False


def test_questions_or_a_run_inside_the_artifact_are_refused(podium, tmp_path):
    write_entry(tmp_path)
    outcome = podium("quizbowl", "play", "--questions", "q.jsonl", "--system", ".", "--out", "run")
    assert outcome.status == 2
    assert outcome.err.count("which the system can read") == 2


def test_bad_questions_are_refused_before_a_run_is_begun(podium, tmp_path):
    write_entry(tmp_path / "entry")
    with (tmp_path / "q.jsonl").open("a") as file:
        file.write("{broken\n")
    outcome = podium(*PLAY)
    assert (outcome.status, (tmp_path / "run").exists()) == (2, False)
    assert "q.jsonl, line 4: not valid JSON" in outcome.err


def test_ctrl_c_loses_no_call(podium, tmp_path):
    write_entry(tmp_path / "entry", "time.sleep(0.4)")
    command = [sys.executable, "-m", "podium", *PLAY]
    with subprocess.Popen(command, start_new_session=True) as process:
        while not (tmp_path / "run/calls.jsonl").exists() and process.poll() is None:
            time.sleep(0.01)
        os.killpg(process.pid, signal.SIGINT)
    assert process.returncode == 130
    podium(*PLAY)
    assert results(tmp_path / "run") == [["fine", "fine"]] * 3


def test_a_borrowed_runtime_leaves_the_size_unmeasured(podium, tmp_path):
    write_entry(tmp_path / "entry", setup="import jinja2", settings='runtime = "web"')
    assert podium(*PLAY, "--no-sandbox", "--json").json["failures"] == {}
    assert manifest(tmp_path / "run")["size_bytes"] is None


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
