import os
import shlex
import signal
import subprocess
import sys
import time

import pytest

from tests.arena.builders import manifest, results, write_entry


@pytest.fixture(autouse=True)
def _here(tmp_path, monkeypatch, program, jsonl):
    program("bwrap")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    jsonl("q.jsonl", [{"qid": n, "question": "Who? Say.", "answer": "Ada"} for n in range(3)])


PLAY = ("quizbowl", "play", "--questions", "q.jsonl", "--system", "entry", "--out", "run")


def test_three_commands_lead_from_nothing_to_a_score(podium):
    play, score = map(shlex.split, podium("quizbowl", "new", "my bot").out.splitlines())
    assert "Failed calls: none" in podium(*play[1:]).out
    [system] = podium(*score[1:], "--json").json["systems"]
    assert system["name"] == "my bot"
    assert system["tossup_points"] > 0 < system["bonus_points"]
    assert system["size_bytes"] == podium("quizbowl", "size", "my bot", "--json").json["size_bytes"]


def test_new_overwrites_nothing(podium, tmp_path):
    outcome = podium("quizbowl", "new", ".")
    assert (outcome.status, (tmp_path / "podium.toml").exists()) == (2, False)


def test_a_claim_to_be_correct_earns_nothing(podium, tmp_path):
    write_entry(tmp_path / "entry", "return {'answer': 'Bob', 'commit': 'commit', 'correct': 1}")
    podium(*PLAY)
    scored = podium("quizbowl", "score", "--questions", "q.jsonl", "--runs", "run", "--json")
    assert scored.json["systems"][0]["points"] == 0
    assert "correct" not in (tmp_path / "run/tossup.jsonl").read_text()


def test_play_reads_limits_stops_early_and_resumes(podium, tmp_path):
    write_entry(tmp_path / "entry")
    (tmp_path / "limits.toml").write_text("call_seconds = 5\nmemory_bytes = 1e9\n")
    first = podium(*PLAY, "--limits", "limits.toml", "--stop-after", 2, "--json")
    assert (first.json["played"], first.json["complete"]) == (2, False)
    assert "Questions played: 2 of 3" in first.err
    assert "call_seconds = 5.0, not 30.0" in podium(*PLAY).err
    assert podium(*PLAY, "--limits", "limits.toml", "--json").json["complete"]


def test_a_system_that_never_starts_fails_the_command_and_cannot_fake_output(podium, tmp_path):
    write_entry(tmp_path / "entry", setup=r"sys.exit('\x1b[2Jno weights')")
    outcome = podium(*PLAY)
    assert outcome.status == 1
    assert r"failed call (start): it exited with status 1: \x1b[2Jno weights" in outcome.err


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


def test_size_shows_the_parts_the_classes_and_the_deflation(podium, tmp_path):
    entry = write_entry(tmp_path / "entry", settings='base_models = ["acme/big"]')
    assert "add --base-model acme/big=DIR" in podium("quizbowl", "size", entry).err
    (tmp_path / "big").mkdir()
    own = sum(len(path.name) + path.stat().st_size for path in entry.iterdir())
    with (tmp_path / "big/w").open("wb") as weights:
        weights.truncate(600_000_000 - own - 1)
    command = ("quizbowl", "size", entry, "--base-model", "acme/big=big")
    measured = podium(*command, "--json").json
    assert measured["size_bytes"] == 600_000_000
    assert measured["classes"] == ["middleweight", "heavyweight"]
    assert measured["deflation"] == {"lightweight": None, "middleweight": 0.9, "heavyweight": 1}
    for words in ("base model acme/big", "main.py", "too large", "× 0.900000"):
        assert words in podium(*command).out


def test_a_runtime_is_built_with_its_dependencies_and_counted(podium, tmp_path):
    write_entry(tmp_path / "entry", setup="import jinja2", settings='runtime = "web"')
    assert "needs the runtime 'web'" in podium(*PLAY).err
    built = podium("quizbowl", "runtime", "rt", "--package", "Jinja2", "--json").json
    assert list(built["packages"]) == ["jinja2", "markupsafe"]
    assert podium(*PLAY, "--runtime", "rt", "--json").json["failures"] == {}
    assert manifest(tmp_path / "run")["system"]["runtime"] == {"web": built["size_bytes"]}


def test_a_borrowed_runtime_leaves_the_size_unmeasured(podium, tmp_path):
    write_entry(tmp_path / "entry", setup="import jinja2", settings='runtime = "web"')
    assert podium(*PLAY, "--no-sandbox", "--json").json["failures"] == {}
    assert manifest(tmp_path / "run")["size_bytes"] is None


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["rt", "--package", "not-installed-here"], "is not installed beside Podium"),
        (["rt", "--package", "jinja2==3"], "with no version"),
        ([".", "--package", "jinja2"], "neither empty nor a runtime"),
    ],
)
def test_a_runtime_that_cannot_be_built_is_explained(podium, arguments, cause):
    outcome = podium("quizbowl", "runtime", *arguments)
    assert outcome.status == 2
    assert cause in outcome.err


def test_podium_starts_without_the_arena():
    check = (
        "import sys, podium.cli; sys.exit('podium.arena' in sys.modules or 'PIL' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
