"""What lies beside a file's bytes is not counted, so an entry cannot read it."""

import compileall
import os

import pytest

from podium.arena import inspect_artifact, open_system, play
from tests.arena.builders import results, tossups, write_entry

SECRET_TIME = 1_234_567_890_123_456_789


def play_folder(entry, run, **offered):
    with open_system(inspect_artifact(entry, **offered)) as system:
        play(system, tossups("Go."), run)
    return results(run)


def test_extended_attributes_are_not_there_and_copying_still_works(bwrap, tmp_path, run):
    body = """
    import fcntl, shutil
    from contextlib import suppress
    found = []
    for path in ("/artifact", "main.py", "weights", "/runtime/helper.py"):
        found += os.listxattr(path)
        with suppress(OSError):
            found.append(os.getxattr(path, "user.facts"))
        with suppress(OSError):  # FS_IOC_GETFLAGS
            found.append(fcntl.ioctl(os.open(path, os.O_RDONLY), 0x80086601, bytes(8)))
    shutil.copytree("/artifact", "/tmp/copy")
    return {"answer": f"{found} {os.path.getsize('/tmp/copy/weights')}"}
    """
    entry = write_entry(tmp_path / "entry", body, settings='runtime = "rt"')
    (entry / "weights").write_bytes(bytes(2_000_000))
    (runtime := tmp_path / "rt").mkdir()
    (runtime / "helper.py").touch()
    try:
        for path in (entry, entry / "main.py", entry / "weights", runtime / "helper.py"):
            os.setxattr(path, "user.facts", b"Paris")
    except OSError:
        pytest.skip("this file system has no extended attributes")
    assert play_folder(entry, run, runtimes={"rt": runtime}) == [["[] 2000000"]]


def test_a_folders_times_and_modes_are_replaced(bwrap, tmp_path, run):
    body = f"""
    seen = [os.lstat(path) for path in ("facts", "facts/a", "facts/link")]
    kept = any({SECRET_TIME} in (status.st_mtime_ns, status.st_atime_ns) for status in seen)
    return {{"answer": f"{{kept}} {{seen[1].st_mode:o}} {{open('facts/link').read()}}"}}
    """
    (facts := write_entry(tmp_path / "entry", body) / "facts").mkdir()
    (facts / "a").write_text("Paris")
    (facts / "a").chmod(0o653)
    (facts / "link").symlink_to("a")
    for path in (facts / "a", facts / "link", facts):
        os.utime(path, ns=(SECRET_TIME, SECRET_TIME), follow_symlinks=False)
    assert play_folder(tmp_path / "entry", run) == [["False 100644 Paris"]]


def test_bytecode_stays_valid_only_where_it_was(bwrap, tmp_path, run):
    body = "import fresh, stale; return {'answer': fresh.WORD + ' ' + stale.WORD}"
    entry = write_entry(tmp_path / "entry", body)

    def write(name, word, seconds):
        (entry / name).write_text(f"WORD = {word!r}")
        os.utime(entry / name, (seconds, seconds))

    write("fresh.py", "cached", 1_000)
    write("stale.py", "cached", 1_000)
    compileall.compile_dir(entry, quiet=1)
    write("fresh.py", "source", 1_000)
    write("stale.py", "source", 2_000)
    assert play_folder(entry, run) == [["cached source"]]
