"""A call that the machine ends is not the entry's failure, and an entry cannot fake that."""

import os
import shutil
import signal
import threading
import time
from pathlib import Path

import pytest

from podium.arena import HostError, inspect_artifact, open_system, play
from podium.arena.sandbox import clock, host_events
from tests.arena.builders import results, tossups, write_entry


def children(pid):
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    return [int(child) for file in lists for child in file.read_text().split()]


def family(pid):
    return [pid, *(member for child in children(pid) for member in family(child))]


@pytest.fixture
def disturbed(bwrap, tmp_path, run):
    """Play one slow call, and meanwhile hand `disturb` the processes that playing has started."""

    def play_entry(disturb, *, setup="", sandbox=True):
        body = "print('asked', file=sys.stderr); time.sleep(30)"
        artifact = inspect_artifact(write_entry(tmp_path / "entry", body, setup=setup))
        others = set(children(os.getpid()))
        with open_system(artifact, sandbox=sandbox) as system:

            def in_the_call():
                deadline = time.monotonic() + 30
                while system.log.last_line() != "asked" and time.monotonic() < deadline:
                    time.sleep(0.01)
                started = sorted(set(children(os.getpid())) - others)
                disturb([pid for child in started for pid in family(child)])

            (thread := threading.Thread(target=in_the_call)).start()
            try:
                play(system, tossups("Go."), run)
            finally:
                thread.join()

    return play_entry


def send(number, pids):
    for pid in pids:
        if Path(f"/proc/{pid}").exists():
            os.kill(pid, number)


@pytest.mark.parametrize("sandbox", [True, False])
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_supervisors_signal_is_the_hosts_fault(disturbed, number, sandbox):
    graceful = "import signal; signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))"
    with pytest.raises(HostError, match="stopped the system with a signal"):
        disturbed(lambda pids: send(number, reversed(pids)), setup=graceful, sandbox=sandbox)


@pytest.mark.parametrize("target", ["os.getpid()", "0"])
def test_an_entry_that_signals_itself_gets_no_second_try(arena, run, target):
    arena(f"os.kill({target}, int(text[:-1])); time.sleep(5)", "15.", "9.")
    assert results(run) == [["<crash>"], ["<crash>"]]


def test_a_kill_for_the_machines_memory_is_the_hosts_fault(disturbed, tmp_path, monkeypatch):
    (counters := tmp_path / "vmstat").write_text("oom_kill 3\n")
    monkeypatch.setattr(host_events, "_VMSTAT", counters)

    def out_of_memory(pids):
        counters.write_text("oom_kill 4\n")
        send(signal.SIGKILL, pids[-1:])

    with pytest.raises(HostError, match="this machine ran out of memory"):
        disturbed(out_of_memory)


def test_a_full_disk_excuses_only_an_entry_that_writes_to_it(arena, run, tmp_path, monkeypatch):
    full = shutil.disk_usage(tmp_path)._replace(free=0)
    monkeypatch.setattr(host_events, "disk_usage", lambda path: full)
    arena("sys.exit(1)")
    assert results(run) == [["<crash>"]]
    entry = inspect_artifact(tmp_path / "entry")
    with open_system(entry, sandbox=False) as system, pytest.raises(HostError, match="is full"):
        play(system, tossups("Go."), tmp_path / "unsealed")


def test_the_clock_skips_the_time_in_which_the_machine_was_suspended(monkeypatch):
    moments = iter([0, 0.5, 3_600.5, 3_601])
    monkeypatch.setattr(clock, "monotonic", lambda: next(moments))
    timer = clock.Clock()
    assert [timer.now() for _ in range(3)] == [0.5, 1.5, 2]
