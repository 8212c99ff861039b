"""Every greedy entry here stops by itself, so that a broken guard fails a test and nothing else."""

import os

import pytest

from podium.arena import HostError, Limits, check_sandbox
from podium.arena.failures import Cause
from podium.arena.sandbox import bubblewrap
from podium.arena.sandbox.cgroup import SPARE_PROCESSES, make_cgroup
from tests.arena.builders import manifest, results
from tests.conftest import ROOT

MEGABYTE = 1_000_000
HARMLESS = [["fine"], ["<memory>"], ["fine"]]


def on_cue(action):
    return "if text == 'Now.':\n" + "".join(f"    {line}\n" for line in action.split("\n"))


@pytest.mark.parametrize(
    "action",
    [
        "global kept; kept = b'x' * 300_000_000",
        "import mmap; global kept; kept = mmap.mmap(-1, 300_000_000)\n"
        "for _ in range(300): kept.write(b'x' * 1_000_000)",
        "for _ in range(5):\n"
        "    if not os.fork(): os.setsid(); kept = b'x' * 60_000_000; time.sleep(20); os._exit(0)\n"
        "time.sleep(20)",
        "import ctypes, threading\n"
        "def eat(): time.sleep(0.2); kept = b'x' * 300_000_000; time.sleep(20); os._exit(0)\n"
        "threading.Thread(target=eat).start(); ctypes.CDLL(None).pthread_exit(0)",
    ],
    ids=["heap", "shared", "spread over children", "behind an ended main thread"],
)
def test_eating_memory_costs_one_point(arena, run, action):
    arena(on_cue(action), "One.", "Now.", "Two.", memory_bytes=150 * MEGABYTE)
    assert results(run) == HARMLESS


def test_pages_that_forked_workers_share_count_once(arena, run):
    body = """
    kept = b"x" * 80_000_000
    for _ in range(4):
        if not os.fork():
            time.sleep(20)
            os._exit(0)
    time.sleep(0.3)
    """
    arena(body, memory_bytes=200 * MEGABYTE)
    assert results(run) == [["fine"]]


def test_a_python_without_pidfds_runs_the_sandbox(arena, run, monkeypatch):
    monkeypatch.delattr("os.pidfd_open", raising=False)
    monkeypatch.delattr("signal.pidfd_send_signal", raising=False)
    arena(on_cue("time.sleep(60)"), "One.", "Now.", "Two.", call_seconds=1)
    assert results(run) == [["fine"], ["<timeout>"], ["fine"]]


@pytest.mark.parametrize("cgroups", [True, False])
@pytest.mark.parametrize(
    "start",
    ["os.fork() or (time.sleep(20), os._exit(0))", "Thread(target=time.sleep, args=[20]).start()"],
    ids=["processes", "threads"],
)
def test_forking_costs_one_point(arena, run, monkeypatch, start, cgroups):
    if not cgroups:
        monkeypatch.setattr(bubblewrap, "make_cgroup", lambda limits: None)
    action = f"for _ in range(80):\n    with suppress(OSError, RuntimeError): {start}"
    setup = "from contextlib import suppress\nfrom threading import Thread"
    arena(on_cue(action), "One.", "Now.", "Two.", setup=setup, processes=20)
    assert results(run) == [["fine"], ["<processes>"], ["fine"]]
    assert cgroups or "cgroup" not in manifest(run)["hosts"][0]["means"]["processes"]


@pytest.mark.parametrize("folder", ["/tmp", "/dev/shm"])
def test_filling_the_disk_costs_one_point(arena, run, folder):
    action = f"for n in range(50): open(f'{folder}/{{n}}', 'wb').write(bytes(1_000_000))"
    arena(on_cue(action), "One.", "Now.", "Two.", scratch_bytes=5 * MEGABYTE)
    assert results(run) == [["fine"], ["<scratch>"], ["fine"]]


def test_empty_files_count_as_memory(arena, run):
    action = "for n in range(60_000): os.mknod(f'/tmp/{n}')"
    arena(on_cue(action), "One.", "Now.", "Two.", memory_bytes=40 * MEGABYTE)
    assert results(run) == HARMLESS


def test_an_entry_cannot_take_more_cpus(arena, run):
    before = os.sched_getaffinity(0)
    arena(
        "os.sched_setaffinity(0, range(64)); return {'answer': len(os.sched_getaffinity(0))}",
        cpus=1,
    )
    assert results(run) == [["1"]]
    assert os.sched_getaffinity(0) == before


def test_the_manifest_records_the_limits_and_their_means(arena, run):
    arena("pass", cpus=1)
    recorded = manifest(run)
    assert recorded["sandbox"] is True
    assert Limits(**recorded["limits"]) == Limits(cpus=1)
    means = recorded["hosts"][0]["means"]
    assert set(means) == {"isolation", "cpus", "memory", "processes", "scratch", "output", "time"}


def test_a_control_group_is_capped_and_removed():
    if (group := make_cgroup(Limits(processes=10))) is None:
        pytest.skip("this user may not make a control group")
    cap = int((group.folder / "pids.max").read_text())
    group.remove()
    assert cap == 10 + SPARE_PROCESSES
    assert not group.folder.exists()


def test_a_named_control_group_that_limits_nothing_is_refused(bwrap, tmp_path, monkeypatch):
    monkeypatch.setenv("PODIUM_CGROUP", str(tmp_path))
    with pytest.raises(HostError, match="no pids or memory controller"):
        check_sandbox()


def test_every_limit_and_failure_is_in_the_manual():
    page = (ROOT / "docs" / "reference" / "sandbox.md").read_text(encoding="utf-8")
    assert [name for name in [*Limits.model_fields, *Cause] if f"`{name}`" not in page] == []
