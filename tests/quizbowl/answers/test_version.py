import pytest

from podium.files.code_hash import code_hash
from podium.quizbowl.answers import matcher_version

FILES = {"rules.py": b"a = 1\nb = 2\n", "aliases.tsv": b"tin\tSn\n"}


def version(folder, files=FILES, library="1.0"):
    folder.mkdir()
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return code_hash(folder, {"lexicon": library})


def test_the_installed_matcher_has_a_short_version():
    assert len(matcher_version()) == 16


@pytest.mark.parametrize(
    "change",
    [
        {"files": FILES | {"rules.py": b"a = 2\nb = 2\n"}},
        {"files": FILES | {"aliases.tsv": b"lead\tPb\n"}},
        {"library": "1.1"},
    ],
)
def test_the_version_changes_with_the_code_the_table_and_the_libraries(tmp_path, change):
    assert version(tmp_path / "old") != version(tmp_path / "new", **change)


def test_the_version_ignores_line_endings_and_the_place_of_the_install(tmp_path):
    windows = {name: data.replace(b"\n", b"\r\n") for name, data in FILES.items()}
    assert version(tmp_path / "here") == version(tmp_path / "there", windows | {"a.pyc": b"x"})
