"""The manual's Python examples run as they are written."""

import re

import pytest

from podium.listeners.clips import load_clip
from tests.docs.manual import DOCS, PAGES, blocks, page_id
from tests.listeners.recordings import tone, wav

# Building this player takes minutes, so only the example's imports are run.
MIDDLEWEIGHT = DOCS / "how-to" / "build-the-middleweight-player.md"
NEW_TOOL = DOCS / "how-to" / "extend-the-audio-agent.md"

PRINTS = {
    "answer-lines.md": r"^accept\naccept True\n$",
    "audio-agent.md": r"(?m)^melody .*440",
    "audio-scoring.md": r"^0\.\d+\n$",
    "entries.md": r"^\d\d\.\d+\n$",
    "judge.md": r"name='mine'",
    "quizbowl-scoring.md": r"^1 sample-pocket",
    "runs.md": r"^(The run can be copied now\.\n){2}$",
    "use-the-lightweight-player.md": r"(?s)Melville.*Lima.*Mars",
}
WITH_EXAMPLES = [p for p in PAGES if blocks(p, "python") and p not in (MIDDLEWEIGHT, NEW_TOOL)]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PODIUM_CACHE", str(tmp_path / "cache"))


def run(page):
    names = {}
    for code in blocks(page, "python"):
        exec(code, names)
    return names


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=page_id)
def test_an_example_runs_and_prints_its_result(page, podium, program, tmp_path, capsys):
    if page.name == "runs.md":
        program("bwrap")
        podium("quizbowl", "new", "bot")
    wav(tmp_path / "drums.wav", tone(hertz=440))
    run(page)
    assert re.search(PRINTS[page.name], capsys.readouterr().out)


def test_the_example_tool_hears_distortion(tmp_path):
    tool = run(NEW_TOOL)["Clipping"]()
    [clean] = tool.listen(load_clip(wav(tmp_path / "clean.wav", tone())))
    [loud] = tool.listen(load_clip(wav(tmp_path / "loud.wav", (4 * tone()).clip(-1, 1))))
    assert "clean" in clean.statement
    assert "distorted" in loud.statement


def test_the_middleweight_example_imports_real_names():
    [code] = blocks(MIDDLEWEIGHT, "python")
    imports, _ = code.split("\n\n", 1)
    names = {}
    exec(imports, names)
    assert callable(names["build"])
    assert callable(names["Player"].consider)
