import re

import pytest
import typer

from podium.cli.app import app
from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)


def commands(command, words=("podium",)):
    for name, child in getattr(command, "commands", {}).items():
        yield from commands(child, (*words, name))
    if not hasattr(command, "commands"):
        yield " ".join(words), command


@pytest.mark.parametrize(("name", "command"), list(commands(typer.main.get_command(app))))
def test_every_command_and_flag_is_in_the_manual(name, command):
    flags = [
        flag
        for option in command.params
        if not getattr(option, "hidden", False)
        for flag in option.opts
        if flag.startswith("--")
    ]
    assert [word for word in [name, *flags] if not re.search(rf"{word}(?![\w-])", MANUAL)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_quiz_bowl_example_runs(tmp_path, monkeypatch, capsys):
    page = (ROOT / "docs" / "quizbowl.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
    assert capsys.readouterr().out.startswith("1 sample-pocket")
    assert (tmp_path / "report.html").exists()
