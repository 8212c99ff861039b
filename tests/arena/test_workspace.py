import os
import tempfile

from podium.arena.workspace import PREFIX, workspace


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
