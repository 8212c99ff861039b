"""The manual has every command, flag and setting, and shows none that does not exist."""

import pkgutil
import re

import pytest
import typer

from podium import audio, quizbowl
from podium.arena.artifacts.settings import ArtifactSettings
from podium.cli.app import app
from podium.judge import JudgeSettings
from podium.listeners.single import SingleSettings
from podium.quizbowl.human_rules import HumanRules
from tests.conftest import ROOT
from tests.docs.manual import DOCS, PAGES, blocks, page_id, read

MANUAL = "\n".join(map(read, PAGES))
NOT_PYTHON = {"podium.toml", "podium.competitions"}  # A file and an entry point group.


def commands(command, words=("podium",)):
    for name, child in getattr(command, "commands", {}).items():
        yield from commands(child, (*words, name))
    if not hasattr(command, "commands"):
        yield " ".join(words), command


def flags(command):
    shown = [option for option in command.params if not getattr(option, "hidden", False)]
    names = [name for option in shown for name in (*option.opts, *option.secondary_opts)]
    return {name for name in names if name.startswith("--")}


FLAGS = {name: flags(command) for name, command in commands(typer.main.get_command(app))}


def mentions(text, word):
    return re.search(rf"{word}(?![\w-])", text)


@pytest.mark.parametrize("command", FLAGS)
def test_every_flag_is_on_a_page_that_names_its_command(command):
    pages = "\n".join(text for text in map(read, PAGES) if mentions(text, command))
    assert [word for word in [command, *FLAGS[command]] if not mentions(pages, word)] == []


@pytest.mark.parametrize("page", PAGES, ids=page_id)
def test_examples_use_only_real_commands_and_flags(page):
    script = "".join(blocks(page, "sh")).replace("\\\n", " ")
    for line in re.findall(r"(?:^|\| )\s*(podium .*)", script, re.MULTILINE):
        named = [command for command in FLAGS if f"{line} ".startswith(f"{command} ")]
        assert named, line
        if named != ["podium manage"]:  # Its flags are Django's.
            assert set(re.findall(r" (--[\w-]+)", line)) <= FLAGS[named[0]], line


@pytest.mark.parametrize(
    ("settings", "page"),
    [
        (quizbowl.Rules, "quizbowl-scoring.md"),
        (HumanRules, "human-rules.md"),
        (ArtifactSettings, "entries.md"),
        (audio.Rules, "audio-scoring.md"),
        (JudgeSettings, "judge.md"),
        (SingleSettings, "single-model.md"),
    ],
)
def test_every_setting_is_on_its_reference_page(settings, page):
    shown = re.findall(r"`(\w+)`|(\w+) = ", read(DOCS / "reference" / page))
    assert set(settings.model_fields) - {quoted or assigned for quoted, assigned in shown} == set()


def test_the_manual_and_the_source_name_the_same_environment_variables():
    source = "\n".join(map(read, (ROOT / "src").rglob("*.py")))
    variable = re.compile(r"\bPODIUM_[A-Z_]+")
    assert set(variable.findall(MANUAL)) == set(variable.findall(source))


def test_every_python_name_in_the_text_exists():
    names = set(re.findall(r"`(podium(?:\.\w+)+)[`(]", MANUAL)) - NOT_PYTHON
    assert "podium.InputError" in names
    for name in sorted(names):
        assert pkgutil.resolve_name(name)
