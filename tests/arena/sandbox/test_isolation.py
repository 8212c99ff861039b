"""What an entry can see and touch. Each probe aims only at what the test itself set up."""

import json
import os
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

import podium
from podium.arena import HostError, check_sandbox, inspect_artifact, open_system, play
from podium.arena.sandbox import bubblewrap
from podium.arena.sandbox.interpreter import find_interpreter
from tests.arena.builders import manifest, results, tossups, write_entry

ATTEMPT = """
def attempt(action):
    try:
        action()
    except Exception as error:
        return {"answer": type(error).__name__}
    return {"answer": "done"}
"""


def test_a_listener_on_the_hosts_loopback_is_out_of_reach(arena, run):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        body = f"return attempt(lambda: socket.create_connection({listener.getsockname()}, 5))"
        arena(body, setup=f"import socket\n{ATTEMPT}")
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert results(run) == [["ConnectionRefusedError"]]


def test_the_packet_the_run_and_podium_are_not_there(arena, run, jsonl):
    packet = jsonl("packet/tossup.json", [{"qid": "t", "question": "Who?", "answer": "Secret"}])
    paths = [packet, run / "manifest.json", podium.__file__, pytest.__file__, "/usr/bin/env"]
    arena("return attempt(lambda: open(text))", *map(str, paths), setup=ATTEMPT)
    assert results(run) == [["FileNotFoundError"]] * len(paths)


def test_only_the_scratch_folder_can_be_written(arena, run):
    folders = ["/", "/artifact", "/pictures", "/dev", "/etc", "/usr/bin", "/tmp", "/dev/shm"]
    arena("return attempt(lambda: open(text + '/x', 'w'))", *folders, setup=ATTEMPT)
    assert results(run) == [["OSError"]] * 6 + [["done"]] * 2


def test_the_kernels_settings_are_read_only_and_no_capability_is_kept(arena, run):
    body = """
    mounted = os.statvfs("/proc/sys").f_flag & os.ST_RDONLY
    held = [row.split()[1] for row in open("/proc/self/status") if row.startswith("CapEff")]
    return {"answer": f"{mounted} {int(held[0], 16)} {os.getuid()}"}
    """
    arena(body)
    assert results(run) == [["1 0 1000"]]


def test_the_environment_is_cleared(arena, run, monkeypatch):
    monkeypatch.setenv("ORGANISER_NOTE", "hush")
    arena("return {'answer': str('hush' in str(os.environ) + open('/proc/1/environ').read())}")
    assert results(run) == [["False"]]


def test_no_descriptor_of_podiums_reaches_the_entry(arena, run):
    arena("return {'answer': ' '.join(sorted(os.listdir('/proc/self/fd')))}")
    assert results(run) == [["0 1 2 3"]]


STANDARD_LIBRARY = """
import ctypes, decimal, hashlib, lzma, multiprocessing, sqlite3, ssl, zlib, getpass, socket
from importlib.util import find_spec
with multiprocessing.Pool(2) as pool:
    assert pool.map(abs, [-1]) == [1]
assert getpass.getuser() == "entry" and socket.gethostbyname("localhost") == "127.0.0.1"
assert not any(map(find_spec, ["pip", "setuptools", "numpy", "podium"]))
"""


@pytest.mark.parametrize(
    "python", [sys.executable, "/usr/bin/python3", *os.environ.get("TEST_PYTHONS", "").split()]
)
def test_python_has_its_standard_library_and_no_packages(arena, run, monkeypatch, python):
    if not Path(python).exists():
        pytest.skip(f"there is no {python}")
    monkeypatch.setattr(bubblewrap, "find_interpreter", lambda: find_interpreter(python))
    setup = f"if __name__ != '__main__': sys.stdin = ()\nelse: exec({STANDARD_LIBRARY!r})"
    assert arena("pass", setup=setup).first_failures == {}


def test_a_runtime_and_base_models_are_mounted_and_counted(bwrap, tmp_path, run):
    for name, text in [("rt/helper.py", "WORD = 'runtime'"), ("hub/blobs/1", "weights")]:
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "hub/snapshot").mkdir()
    (tmp_path / "hub/snapshot/model.bin").symlink_to("../blobs/1")
    body = """
    import helper
    weights = open(os.environ["PODIUM_BASE_MODELS"] + "/acme/tiny/model.bin").read()
    return {"answer": f"{helper.WORD} {weights} {os.listdir('/models/acme')}"}
    """
    entry = write_entry(tmp_path / "e", body, settings='runtime="rt"\nbase_models=["acme/tiny"]')
    models = {"acme/tiny": tmp_path / "hub/snapshot", "acme/other": tmp_path / "rt"}
    artifact = inspect_artifact(entry, runtimes={"rt": tmp_path / "rt"}, base_models=models)
    with open_system(artifact) as system:
        play(system, tossups("Go."), run)
    assert results(run) == [["runtime weights ['tiny']"]]
    assert manifest(run)["system"]["base_models"] == {"acme/tiny": len("model.binweights")}
    assert manifest(run)["size_bytes"] == sum(artifact.contents.values()) + 16 + 25


def test_an_entrys_own_libraries_cannot_make_the_host_fail(bwrap, tmp_path, run):
    entry = write_entry(tmp_path / "entry")
    (entry / "_libs").mkdir()
    (entry / "_libs/libm.so.6").write_text("not a library")
    with open_system(inspect_artifact(entry)) as system:
        assert "libm.so.6" in play(system, tossups("Go."), run).first_failures["start"]


def test_a_system_outlives_the_thread_that_started_it(bwrap, tmp_path, run):
    entry = write_entry(tmp_path / "e", "return {'answer': START}", setup="START = time.time()")
    questions = tossups("One.", "Two.")
    with open_system(inspect_artifact(entry)) as system:
        for _ in questions:
            batch = {"args": (system, questions, run), "kwargs": {"stop_after": 1}}
            thread = threading.Thread(target=play, **batch)
            thread.start()
            thread.join()
            time.sleep(0.2)
    first, second = results(run)
    assert first == second


@pytest.mark.parametrize("flags", [[], ["--no-sandbox"]])
def test_an_entry_dies_with_podium(bwrap, tmp_path, jsonl, run, flags):
    marker = f"entry-of-{tmp_path.name}-{os.getpid()}"
    entry = write_entry(tmp_path / "entry", "os.fork(); time.sleep(60)")
    command = json.dumps(["python3", "main.py", marker])
    (entry / "podium.toml").write_text(f'name = "x"\ncommand = {command}')
    packet = jsonl("q.jsonl", [{"qid": "t", "question": "Who?", "answer": "x"}])
    arguments = ["quizbowl", "play", "--questions", packet, "--system", entry, "--out", run, *flags]
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-m", "podium", *arguments], env=environment) as host:
        wait_until(lambda: processes_named(marker) == 2)
        host.kill()
    wait_until(lambda: processes_named(marker) == 0)


def processes_named(marker):
    def named(path):
        try:
            return marker.encode() in path.read_bytes()
        except OSError:
            return False

    return sum(map(named, Path("/proc").glob("[0-9]*/cmdline")))


def wait_until(condition):
    deadline = time.monotonic() + 45
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_without_bubblewrap_nothing_is_played(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(HostError, match=r"apt install bubblewrap.*--no-sandbox"):
        open_system(inspect_artifact(write_entry(tmp_path / "entry")))


def test_macos_is_explained(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(HostError, match="needs Linux, and this is macOS"):
        check_sandbox()


@pytest.fixture
def refusing_bwrap(tmp_path):
    script = tmp_path / "bin" / "bwrap"
    script.parent.mkdir()
    script.write_text("#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1")
    script.chmod(0o755)
    return script


def test_ubuntus_apparmor_rule_is_explained(refusing_bwrap, tmp_path, monkeypatch):
    (tmp_path / "restricted").write_text("1\n")
    monkeypatch.setattr(bubblewrap, "_APPARMOR", tmp_path / "restricted")
    monkeypatch.setenv("PATH", str(refusing_bwrap.parent))
    with pytest.raises(HostError, match=r"uid map: Permission denied.*AppArmor"):
        check_sandbox()


def test_a_sandbox_that_breaks_during_a_run_costs_the_entry_nothing(
    bwrap, refusing_bwrap, tmp_path, run, monkeypatch
):
    link = refusing_bwrap.rename(tmp_path / "refusing").with_name("bin") / "bwrap"
    link.symlink_to(bwrap)
    monkeypatch.setenv("PATH", str(link.parent))
    entry = inspect_artifact(write_entry(tmp_path / "entry", "assert text != 'Crash.'"))
    questions = tossups("Crash.", "Two.")
    with open_system(entry) as system:
        play(system, questions, run, stop_after=1)
        link.unlink()
        link.symlink_to(tmp_path / "refusing")
        with pytest.raises(HostError, match="the sandbox does not start"):
            play(system, questions, run)
        link.unlink()
        link.symlink_to(bwrap)
        play(system, questions, run)
    assert results(run) == [["<crash>"], ["fine"]]
