import subprocess
import sys

import pytest

from tests.arena.builders import write_entry

pytestmark = pytest.mark.usefixtures("working_folder")


def test_size_shows_the_parts_the_classes_and_the_deflation(podium, tmp_path):
    entry = write_entry(tmp_path / "entry", settings='base_models = ["acme/big"]')
    assert "add --base-model acme/big=DIR" in podium("quizbowl", "size", entry).err
    (tmp_path / "big").mkdir()
    own = sum(len(path.name) + path.stat().st_size for path in entry.iterdir())
    with (tmp_path / "big/w").open("wb") as weights:
        weights.truncate(600_000_000 - own - 1)
    command = ("quizbowl", "size", entry, "--base-model", "acme/big=big")
    measured = podium(*command, "--json").json
    assert measured["size_bytes"] == 600_000_000
    assert measured["classes"] == ["middleweight", "heavyweight"]
    assert measured["deflation"] == {"lightweight": None, "middleweight": 0.9, "heavyweight": 1}
    for words in ("base model acme/big", "main.py", "too large", "× 0.900000"):
        assert words in podium(*command).out


def test_a_runtime_that_is_not_needed_gets_a_warning(podium, tmp_path):
    outcome = podium("quizbowl", "size", write_entry(tmp_path / "entry"), "--runtime", tmp_path)
    assert (outcome.status, outcome.err.count("so --runtime is not used")) == (0, 1)


def test_a_base_model_that_is_not_listed_gets_a_warning(podium, tmp_path):
    entry = write_entry(tmp_path / "entry")
    outcome = podium("quizbowl", "size", entry, "--base-model", f"acme/big={entry}")
    assert (outcome.status, outcome.err.count("lists no `base_models`")) == (0, 1)


def test_on_windows_the_remedy_is_named():
    code = "import sys, podium.cli.app; sys.platform = 'win32'; podium.cli.main(sys.argv[1:])"
    command = [sys.executable, "-c", code, "quizbowl", "size", "lightweight"]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert (ran.returncode, "run Podium under WSL 2" in ran.stderr) == (2, True), ran.stderr
