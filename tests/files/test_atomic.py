import errno
import os
import signal
import subprocess
import sys

import pytest

from podium.files.atomic import building_folder, replace_file, replacing_text, updating_folder
from podium.files.folders import check_output_folder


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


def test_a_file_is_synced_unless_the_writer_declines(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", (synced := []).append)
    replace_file(tmp_path / "cached", "reply", sync=False)
    assert (synced, (tmp_path / "cached").read_text()) == ([], "reply")
    replace_file(tmp_path / "kept", "decision")
    assert len(synced) == 1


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


def test_standard_output_is_written_in_place_when_the_shell_sends_it_to_a_file(tmp_path):
    code = (
        "import pathlib\n"
        "from podium.files.atomic import replace_file\n"
        "replace_file(pathlib.Path('/dev/stdout'), 'rows, ')\n"
        "print('then a table')"
    )
    with (tmp_path / "log").open("a") as log:
        subprocess.run([sys.executable, "-c", code], stdout=log, check=True)
    assert (tmp_path / "log").read_text() == "rows, then a table\n"


def contents(folder):
    return {str(p.relative_to(folder)): p.read_text() for p in folder.rglob("*") if p.is_file()}


def test_an_updated_folder_keeps_its_other_files_and_stays_the_same_folder(tmp_path):
    (tmp_path / "notes").write_text("mine")
    inode = tmp_path.stat().st_ino
    for text in ("old", "new"):
        with updating_folder(tmp_path) as draft:
            (draft / "weights").mkdir()
            (draft / "weights/card").write_text(text)
    assert contents(tmp_path) == {"notes": "mine", "weights/card": "new"}
    assert tmp_path.stat().st_ino == inode


@pytest.mark.parametrize("name", [".", "new"])
def test_a_full_disk_leaves_a_folder_as_it_was_and_names_it(tmp_path, name):
    (tmp_path / "card").write_text("old")

    def write():
        with updating_folder(tmp_path / name) as draft:
            (draft / "card").write_text("new")
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(draft / "tables"))

    with pytest.raises(OSError, match="No space") as failure:
        write()
    assert failure.value.filename == str(tmp_path / name)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("card", "old")]


def test_what_a_killed_update_leaves_does_not_stop_the_next_or_outlast_it(tmp_path):
    code = (
        "import os, pathlib, sys\n"
        "from podium.files.atomic import updating_folder\n"
        "with updating_folder(pathlib.Path(sys.argv[1])) as draft:\n"
        "    (draft / 'half').touch()\n"
        "    os.kill(os.getpid(), 9)"
    )
    assert subprocess.run([sys.executable, "-c", code, tmp_path]).returncode == -signal.SIGKILL
    check_output_folder(tmp_path)
    with updating_folder(tmp_path) as draft:
        (draft / "card").write_text("new")
    assert contents(tmp_path) == {"card": "new"}
