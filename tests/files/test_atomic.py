import errno
import os
import signal
import subprocess
import sys

import pytest

from podium.files.atomic import building_folder, replace_file, replacing_text


def test_a_full_disk_leaves_the_old_file_whole_and_names_it(tmp_path):
    path = tmp_path / "decisions.csv"
    path.write_text("old")

    def write():
        with replacing_text(path) as stream:
            stream.write("half")
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with pytest.raises(OSError, match=r"decisions\.csv"):
        write()
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(path.name, "old")]


def test_a_killed_process_leaves_the_old_file_whole(tmp_path):
    path = tmp_path / "decisions.csv"
    path.write_text("old")
    code = (
        "import os, pathlib, sys\n"
        "from podium.files.atomic import replacing_text\n"
        "with replacing_text(pathlib.Path(sys.argv[1])) as stream:\n"
        "    print('half', file=stream, flush=True)\n"
        "    os.kill(os.getpid(), 9)"
    )
    assert subprocess.run([sys.executable, "-c", code, path]).returncode == -signal.SIGKILL
    assert path.read_text() == "old"


def test_a_replaced_file_keeps_its_permissions_and_its_links(tmp_path):
    path, link = tmp_path / "key.json", tmp_path / "link.json"
    path.touch(mode=0o600)
    link.symlink_to(path)
    replace_file(link, "é\r\n")
    assert link.is_symlink()
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == ("é\r\n".encode(), 0o600)


def test_a_pipe_is_written_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    replace_file(pipe, "rows")
    assert os.read(reader, 10) == b"rows"
    os.close(reader)


def test_a_folder_appears_whole_or_not_at_all(tmp_path):
    def build():
        with building_folder(tmp_path / "model") as draft:
            (draft / "half").touch()
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build()
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("replace", "kept"), [(False, "first"), (True, "second")])
def test_a_finished_folder_is_replaced_only_on_request(tmp_path, replace, kept):
    for name in ("first", "second"):
        with building_folder(tmp_path / "model", replace=replace) as draft:
            (draft / name).touch()
    assert [path.name for path in tmp_path.rglob("*")] == ["model", kept]
