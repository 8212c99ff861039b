import errno
import json
import os
import shutil
import subprocess
import sys

import pytest

from podium.arena import HostError, inspect_artifact, open_system, play
from podium.arena.failures import LostTooOftenError
from podium.arena.systems.lines import LinesSystem
from tests.arena.builders import Recorder, results, rows, tossups, write_entry
from tests.arena.runs.test_resuming import QUESTIONS, echo
from tests.conftest import ROOT


class Killed(BaseException):
    pass


def killing(fatal):
    def reply(text, images):
        if text == fatal:
            raise Killed
        return "fine"

    return Recorder(reply)


def both(run):
    return rows(run), rows(run, "bonus")


def test_only_the_call_in_flight_when_podium_is_killed_is_asked_again(run, tmp_path):
    script = f"""
import os
from podium.arena import play
from tests.arena.builders import Recorder, tossups
def reply(text, images):
    assert text != "C."
    return os.kill(os.getpid(), 9) if text == "C. D. E." else "before"
play(Recorder(reply), tossups("A.", "C. D. E. F."), {str(run)!r})
"""
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    killed = subprocess.run([sys.executable, "-c", script], cwd=ROOT, env=environment)
    assert killed.returncode == -9
    summary = play(system := Recorder(), tossups("A.", "C. D. E. F."), run)
    assert system.shown == ["C. D. E.", "C. D. E. F."]
    assert results(run) == [["before"], ["<error>", "before", "fine", "fine"]]
    assert (summary.asked_again, summary.interrupted, summary.restarts) == (1, 0, 0)


def test_a_kill_within_any_write_gives_the_undisturbed_run(tmp_path, monkeypatch):
    write = os.write
    play(whole := Recorder(echo), QUESTIONS, tmp_path / "whole")
    for fatal in range(2 * len(whole.shown) + len(QUESTIONS) + 1):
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
        assert len(system.shown) - len(whole.shown) == summary.asked_again <= 1
        for name in ("tossup.jsonl", "bonus.jsonl", "fingerprints.jsonl"):
            assert (run / name).read_text() == (tmp_path / "whole" / name).read_text()


def test_a_point_lost_three_times_fails_the_run_until_it_is_resumed(run):
    for _ in range(3):
        with pytest.raises(Killed):
            play(killing("A. B."), QUESTIONS, run)
    with pytest.raises(LostTooOftenError, match="t1, token 2 was lost 3 times"):
        play(Recorder(), QUESTIONS, run)
    summary = play(Recorder(), QUESTIONS, run)
    assert (summary.complete, summary.failures, summary.asked_again) == (True, {}, 3)


def test_losses_at_different_points_never_add_up(run):
    for fatal in ("A.", "A.", "A. B.", "A. B.", "D.", "D."):
        with pytest.raises(Killed):
            play(killing(fatal), QUESTIONS, run)
    assert play(Recorder(), QUESTIONS, run).complete


def test_the_third_outage_at_one_point_says_so_at_once(bwrap, tmp_path, run, monkeypatch):
    def down(system, call, seconds):
        raise HostError("the model is down")

    with open_system(inspect_artifact(write_entry(tmp_path / "entry"))) as system:
        with monkeypatch.context() as patch:
            patch.setattr(LinesSystem, "ask", down)
            for message in ("^the model", "^the model", r"lost 3 times \(the model is down"):
                with pytest.raises(HostError, match=message):
                    play(system, QUESTIONS, run)
        assert play(system, QUESTIONS, run).failures == {}


# It answers with all that it has heard of this question, and forgets it at a crash.
REMEMBERING = """
if text in ("A.", "G"):
    heard.clear()
heard.append(text[-2:])
assert text != "A. B."
return {"answer": " ".join(heard)}
"""


@pytest.mark.parametrize("fatal", ["A. B. C. D. E.", "H"])
def test_an_entry_that_remembers_a_question_is_brought_back_to_where_it_was(
    bwrap, tmp_path, run, monkeypatch, fatal
):
    entry = inspect_artifact(write_entry(tmp_path / "entry", REMEMBERING, setup="heard = []"))
    questions, ask = [*tossups("A. B. C. D. E."), QUESTIONS[2]], LinesSystem.ask

    def dying(system, call, seconds):
        if call.steps[-1].text == fatal:
            raise Killed
        return ask(system, call, seconds)

    with open_system(entry) as system:
        undisturbed = play(system, questions, tmp_path / "whole")
        with monkeypatch.context() as patch, pytest.raises(Killed):  # noqa: PT012
            patch.setattr(LinesSystem, "ask", dying)
            play(system, questions, run)
        resumed = play(system, questions, run)
    assert results(run) == [["A.", "<crash>", "C.", "C. D.", "C. D. E."]]
    assert both(run) == both(tmp_path / "whole")
    assert (resumed.answers, resumed.restarts) == (undisturbed.answers, 1)


def test_a_crash_while_podium_is_being_stopped_is_not_the_entrys(bwrap, tmp_path, run):
    def stopping():
        if (run / "calls.jsonl").exists():
            raise Killed

    entry = inspect_artifact(write_entry(tmp_path / "entry", "sys.exit(143)"))
    with open_system(entry) as system, pytest.raises(Killed):
        play(system, QUESTIONS, run, between_calls=stopping)
    assert "failure" not in (run / "calls.jsonl").read_text()


def test_a_call_that_the_release_gave_up_is_asked_unless_its_row_is_written(run):
    with pytest.raises(Killed):
        play(killing("D. E."), QUESTIONS, run)
    given_up = {"output": {"guess": "", "failure": "interrupted"}, "seconds": 0.0}
    with (run / "calls.jsonl").open("a") as journal:
        for point in (["tossup", 0, 3], ["tossup", 1, 2]):
            print(json.dumps({"point": point} | given_up), file=journal)
    for _ in range(2):
        assert play(Recorder(), QUESTIONS, run).interrupted == 1
    assert results(run)[1] == ["fine"] * 3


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
    assert (summary.failures, summary.asked_again, results(run)[0][0]) == ({}, 1, "fine")
