import errno
import os
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from podium import InputError
from podium.arena import HostError, Limits, inspect_artifact, open_system, play
from podium.quizbowl import Rules, read_questions, read_runs
from podium.quizbowl.questions import Answer
from tests.arena.builders import Recorder, bonus, manifest, results, rows, tossups, write_entry
from tests.conftest import ROOT

QUESTIONS = [*tossups("A. B. C.", "D. E. F."), bonus("b1", "G", "H")]


def echo(text, images):
    return {"answer": text, "commit": text == "D."}


def test_batches_on_other_machines_give_the_run_of_one_sitting(tmp_path, run):
    whole, parts, steps = Recorder(echo), Recorder(echo), []
    play(whole, QUESTIONS, run)
    folder = tmp_path / "0"
    for played in (1, 2, 3, 3):
        summary = play(parts, QUESTIONS, folder, stop_after=1, progress=lambda *n: steps.append(n))
        assert (summary.played, summary.complete) == (played, played == 3)
        assert manifest(folder)["complete"] == summary.complete
        folder = shutil.copytree(folder, tmp_path / f"{folder.name}+")
    assert parts.shown == whole.shown
    assert (rows(folder), rows(folder, "bonus")) == (rows(run), rows(run, "bonus"))
    assert summary.answers == len(whole.shown)
    assert [played for played, _ in steps] == [0, 1, 1, 2, 2, 3, 3]


def test_a_point_in_flight_when_podium_is_killed_is_not_asked_again(run, tmp_path):
    script = f"""
import os
from podium.arena import play
from tests.arena.builders import Recorder, tossups
def reply(text, images):
    return os.kill(os.getpid(), 9) if text == "D. E." else "before"
play(Recorder(reply), tossups("A.", "D. E. F."), {str(run)!r})
"""
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    assert (
        subprocess.run([sys.executable, "-c", script], cwd=ROOT, env=environment).returncode == -9
    )
    system = Recorder()
    summary = play(system, tossups("A.", "D. E. F."), run)
    assert system.shown == ["D. E. F."]
    assert results(run) == [["before"], ["before", "<interrupted>", "fine"]]
    assert (summary.interrupted, summary.failures, summary.restarts) == (1, {}, 0)


def test_a_kill_within_any_write_asks_no_point_twice(tmp_path, monkeypatch):
    class Killed(BaseException):
        pass

    write = os.write
    play(whole := Recorder(echo), QUESTIONS, tmp_path / "whole")
    for fatal in range(2 * len(whole.shown) + len(QUESTIONS)):
        system, run, writes = Recorder(echo), tmp_path / str(fatal), iter(range(100))

        def torn(descriptor, data, fatal=fatal, writes=writes):
            if data.startswith(b"{") and next(writes) == fatal:
                write(descriptor, data[: len(data) // 2])
                raise Killed
            return write(descriptor, data)

        with monkeypatch.context() as patch, pytest.raises(Killed):  # noqa: PT012
            patch.setattr(os, "write", torn)
            play(system, QUESTIONS, run)
        summary = play(system, QUESTIONS, run)
        assert len(set(system.shown)) == len(system.shown) == summary.answers + summary.interrupted
        assert set(whole.shown) <= set(system.shown)
        assert summary.complete
        assert summary.interrupted or rows(run) == rows(tmp_path / "whole")


def test_a_full_disk_is_the_hosts_failure_and_loses_nothing(run, monkeypatch):
    system = Recorder()
    play(system, QUESTIONS, run, stop_after=1)
    full = shutil.disk_usage(run)._replace(free=0)
    with monkeypatch.context() as patch, pytest.raises(HostError, match="disk is nearly full"):  # noqa: PT012
        patch.setattr(shutil, "disk_usage", lambda path: full)
        play(system, QUESTIONS, run)
    summary = play(system, QUESTIONS, run)
    assert (summary.answers, summary.failures, summary.interrupted) == (8, {}, 0)


def test_a_write_that_fails_is_never_the_entrys_failure(run, monkeypatch):
    def refuse(descriptor, data):
        raise OSError(errno.ENOSPC, "No space left on device")

    def fill_the_disk(text, images):
        monkeypatch.setattr(os, "write", refuse)
        return "lost"

    with pytest.raises(HostError, match="No space left"):
        play(Recorder(fill_the_disk), QUESTIONS, run)
    monkeypatch.undo()
    summary = play(Recorder(), QUESTIONS, run)
    assert (summary.failures, summary.interrupted) == ({}, 1)


def test_restarts_and_time_are_counted_across_resumes(bwrap, tmp_path, run):
    entry = inspect_artifact(write_entry(tmp_path / "entry", "time.sleep(0.1); sys.exit(1)"))
    spent = []
    for _ in range(3):
        with open_system(entry, limits=Limits(restarts=1)) as system:
            spent.append(play(system, tossups("A.", "B.", "C."), run, stop_after=1).seconds)
    assert results(run) == [["<crash>"], ["<crash>"], ["<not_asked>"]]
    assert spent[0] < spent[1] == spent[2]


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"questions": QUESTIONS[:2]}, "other questions"),
        ({"questions": [*tossups("A. B. X.", "D. E. F."), QUESTIONS[2]]}, "other questions"),
        ({"every_point": True}, "every_point = false, not true"),
        ({"rules": Rules(longest_step=3)}, "longest_step = 7, not 3"),
        ({"system": type("Other", (Recorder,), {})()}, "another system"),
    ],
)
def test_a_run_is_not_resumed_with_something_else(run, change, named):
    play(Recorder(), QUESTIONS, run, stop_after=1)
    before = {path: path.read_bytes() for path in run.iterdir()}
    with pytest.raises(InputError, match=named):
        play(**{"system": Recorder(), "questions": QUESTIONS, "out": run} | change)
    assert {path: path.read_bytes() for path in run.iterdir()} == before


def test_an_artifact_resumes_as_a_zip_but_not_once_edited_or_under_other_limits(
    bwrap, tmp_path, run
):
    def resume(path, **limits):
        with open_system(inspect_artifact(path), limits=Limits(**limits)) as system:
            return play(system, QUESTIONS, run, stop_after=1)

    entry = write_entry(tmp_path / "entry", "1")
    resume(entry)
    assert resume(shutil.make_archive(entry, "zip", entry)).played == 2
    with pytest.raises(InputError, match="cpus = 2, not 1"):
        resume(entry, cpus=1)
    with pytest.raises(InputError, match="another system, or other contents"):
        resume(write_entry(entry, "2"))


def test_a_corrected_answer_does_not_stop_a_resume(run):
    play(Recorder(), QUESTIONS, run, stop_after=1)
    corrected = [replace(QUESTIONS[0], answer=Answer("Other")), *QUESTIONS[1:]]
    assert play(Recorder(), corrected, run).complete


def test_somebody_elses_run_is_not_overwritten(run, jsonl):
    jsonl("run/tossup.jsonl", [{"qid": "t1", "run_outputs": []}])
    with pytest.raises(InputError, match=r"holds a tossup\.jsonl but no manifest"):
        play(Recorder(), QUESTIONS, run)


def test_two_runs_cannot_write_one_folder(run):
    with pytest.raises(InputError, match="being written by another run"):
        play(Recorder(), QUESTIONS, run, progress=lambda *_: play(Recorder(), QUESTIONS, run))


def test_an_unfinished_run_can_be_scored(run, jsonl):
    packet = [{"qid": f"t{n}", "question": "Who?", "answer": "x"} for n in range(3)]
    questions = read_questions(jsonl("q.jsonl", packet))
    play(Recorder(), questions, run, stop_after=2)
    [read] = read_runs(questions, run)
    assert list(read.tossups) == ["t0", "t1"]
