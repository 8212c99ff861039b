"""What the manual of release 0.1.0 shows is still there."""

import json
from pathlib import Path
from pkgutil import resolve_name

import pytest
import typer

from podium.cli.app import app

COMMANDS = json.loads(Path(__file__).with_name("fixtures").joinpath("commands.json").read_text())
NAMES = {
    "podium": "InputError",
    "podium.arena": """Artifact HostError Limits OpenSystem RunSummary System check_sandbox
        inspect_artifact open_system play""",
    "podium.audio": """JudgeError JudgeInfo assess read_benchmark read_submission score
        Benchmark.subset""",
    "podium.judge": "CachedJudge JudgeSettings LocalJudge open_judge",
    "podium.judge.trained.__main__": "main",
    "podium.listeners.agent": "AgentSettings open_agent",
    "podium.listeners.clips": "load_clip",
    "podium.listeners.evidence": "Evidence likeliest",
    "podium.listeners.tools.signals": "TOOLS",
    "podium.players": "Player.bonus Player.consider Player.tossup",
    "podium.players.building": "build",
    "podium.players.middleweight": "Player.bonus Player.consider Player.tossup",
    "podium.players.packing": "pack",
    "podium.players.packing.middleweight": "pack",
    "podium.players.training": "train",
    "podium.quizbowl": """Results.board Results.to_json Rules Scorecard match read_adjudications
        read_questions read_runs score write_review""",
    "podium.quizbowl.answers": "judge parse_answer_line",
    "podium.report": "write_html",
    "podium.samples": "PACKET RUNS",
}


@pytest.mark.parametrize("module", NAMES)
def test_every_python_name_is_at_its_import_path(module):
    assert all(resolve_name(f"{module}:{name}") for name in NAMES[module].split())


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_keeps_its_flags(name):
    command = typer.main.get_command(app)
    for word in name.split()[1:]:
        command = command.commands[word]
    assert {flag for each in command.params for flag in each.opts} >= set(COMMANDS[name])
