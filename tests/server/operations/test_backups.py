"""Backups that would overwrite, and backups that are damaged."""

import random
import shutil
import zipfile

import pytest

from podium.files import InputError
from podium.server.operations import backups
from podium.server.operations.damage import check_intact
from tests.conftest import ROOT
from tests.server.live import Site

RELEASED = ROOT / "tests" / "release" / "fixtures" / "backup.zip"


def contents(backup):
    with zipfile.ZipFile(backup) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewritten(target, change):
    """A backup whose checksums are right, as after an edit."""
    with zipfile.ZipFile(target, "w") as archive:
        for name, data in contents(RELEASED).items():
            if (data := change(name, data)) is not None:
                archive.writestr(name, data)
    return target


def test_a_backup_replaces_no_file_unless_it_is_told_to(podium, tmp_path):
    (kept := tmp_path / "site.zip").write_text("last week's")
    done = podium("backup", kept, "--data", tmp_path / "none")
    assert (done.status, "already exists" in done.err, kept.read_text()) == (2, True, "last week's")
    assert "holds no site" in podium("backup", kept, "--overwrite", "--data", tmp_path / "none").err


def test_a_backup_never_replaces_a_file_of_the_site(podium, tmp_path):
    def refused(file):
        return "site's own files" in podium("backup", file, "--overwrite", "--data", tmp_path).err

    (tmp_path / "files").mkdir()
    entry, earlier = (shutil.copy(RELEASED, tmp_path / name) for name in ("files/a.zip", "b.zip"))
    assert (refused(entry), refused(earlier)) == (True, False)
    (database := tmp_path / "podium.sqlite3").write_text("rows")
    assert (refused(database), database.read_text()) == (True, "rows")


def test_changed_bytes_are_found_or_change_nothing(db, tmp_path):
    whole, chance, file = RELEASED.read_bytes(), random.Random(0), tmp_path / "backup.zip"
    listing = whole.index(b"PK\x01\x02")
    refused = 0
    for trial in range(200):
        data = bytearray(whole)
        for _ in range(chance.randint(1, 3)):  # Half of the time in the zip's list of files.
            data[chance.randrange(listing * (trial % 2), len(data))] ^= 1 << chance.randrange(8)
        file.write_bytes(data[: chance.randrange(len(data))] if trial % 10 == 0 else data)
        try:
            check_intact(file)
            if contents(file) != contents(RELEASED):
                backups.restore(file)
                pytest.fail(f"trial {trial} was restored")
        except InputError as error:
            refused += 1
            assert "is damaged" in str(error)  # noqa: PT017
    assert refused > 100


@pytest.mark.parametrize(
    ("prefix", "edit", "cause"),
    [
        ("files/entries/", lambda data: None, "no item named 'files/entries/"),
        ("rows/team.", lambda data: None, "no item named 'rows/team.jsonl'"),
        ("rows/team.", lambda data: data[:-9], "is damaged"),
        ("rows/team.", lambda data: b"[]\n", "is damaged"),
        ("rows/team.", lambda data: data.replace(b"+00:00", b"noon"), "invalid format"),
        ("rows/submission.", lambda data: data.replace(b'"entries/', b'"../'), "path traversal"),
        ("backup.json", lambda data: b"{}", "is damaged"),
        ("backup.json", lambda data: data.replace(b":1", b":2"), "made by a newer Podium"),
        ("backup.json", lambda data: data.replace(b"0002", b"0999"), "made by a newer Podium"),
    ],
)
def test_an_edited_backup_is_refused_before_anything_is_written(db, tmp_path, prefix, edit, cause):
    file = rewritten(
        tmp_path / "b.zip", lambda n, data: edit(data) if n.startswith(prefix) else data
    )
    with pytest.raises(InputError, match=cause):
        backups.restore(file)


def test_a_failed_restore_leaves_no_site_and_a_good_copy_then_restores(podium, tmp_path):
    site, file = Site(tmp_path / "site"), tmp_path / "backup.zip"
    file.write_bytes(RELEASED.read_bytes()[:-100])
    assert (podium("restore", file, "--data", site.data).status, site.data.exists()) == (2, False)
    rewritten(file, lambda name, data: b"" if name == "rows/team.jsonl" else data)
    done = site.podium("restore", file, check=False)
    assert (done.returncode, "is damaged" in done.stderr) == (2, True)
    assert not [each for each in (site.data / "files").rglob("*") if each.is_file()]
    site.podium("restore", RELEASED)
