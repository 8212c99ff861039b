import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from podium.arena.workspace import PREFIX, locked, workspace


def test_a_killed_runs_folder_is_swept_and_a_live_ones_is_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with workspace() as live:
        abandoned, unrelated = tmp_path / f"{PREFIX}killed", tmp_path / "other"
        for folder in (live, abandoned, unrelated):
            folder.mkdir(exist_ok=True)
            os.utime(folder, (0, 0))
        with workspace():
            assert live.exists()
    assert list(tmp_path.iterdir()) == [unrelated]


def test_a_lock_holds_across_threads_and_leaves_no_file(tmp_path):
    with ExitStack() as held:
        with ThreadPoolExecutor() as pool:
            pool.submit(held.enter_context, locked(tmp_path)).result()
        with pytest.raises(TimeoutError):
            held.enter_context(locked(tmp_path))
    with locked(tmp_path):
        pass
    assert list(tmp_path.iterdir()) == []
