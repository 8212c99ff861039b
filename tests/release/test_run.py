"""A run that release 0.1.0 left half played."""

import json
import shutil
from pathlib import Path

import pytest

from podium import samples
from podium.players import builtin
from podium.players.lightweight.player import SHIPPED
from podium.players.packing import pack

FIXTURES = Path(__file__).with_name("fixtures")
IN_FLIGHT = '{"point": ["tossup", 5, 7]}\n'
GIVEN_UP = (
    '{"point": ["tossup", 5, 7], "output": {"guess": "", "failure": "interrupted"}, '
    '"seconds": 0.0, "start_seconds": 0.0, "detail": ""}\n'
)


def rows(run):
    files = (run / name for name in ("tossup.jsonl", "bonus.jsonl"))
    return [json.loads(line) for file in files for line in file.read_text().splitlines()]


def test_it_is_scored_as_it_stands(podium):
    arguments = ("--questions", samples.PACKET, "--runs", FIXTURES / "half-played", "--json")
    scored = podium("quizbowl", "score", *arguments).json
    [system] = scored["systems"]
    assert (system["points"], system["size_bytes"]) == (30, 648)
    assert "does not record the questions that it played" in scored["warnings"][0]


@pytest.mark.parametrize("left", ["", IN_FLIGHT, IN_FLIGHT + GIVEN_UP])
def test_it_resumes_to_the_run_that_the_release_would_have_played(podium, program, tmp_path, left):
    program("bwrap")
    run = shutil.copytree(FIXTURES / "half-played", tmp_path / "run")
    with (run / "calls.jsonl").open("a") as journal:
        journal.write(left)
    arguments = ("--questions", samples.PACKET, "--system", FIXTURES / "entry.zip", "--out", run)
    outcome = podium("quizbowl", "play", *arguments)
    assert outcome.status == 0, outcome.err
    assert rows(run) == rows(FIXTURES / "whole")
    assert (
        (run / "calls.jsonl")
        .read_text()
        .startswith((FIXTURES / "half-played" / "calls.jsonl").read_text())
    )
    scored = podium("quizbowl", "score", "--questions", samples.PACKET, "--runs", run, "--json")
    assert (scored.json["warnings"], scored.json["systems"][0]["size_bytes"]) == ([], 648)


@pytest.fixture
def own_run(program, tmp_path):
    program("bwrap")
    return shutil.copytree(FIXTURES / "lightweight-half-played", tmp_path / "run")


def resume(podium, run, system, *flags):
    arguments = ("--questions", samples.PACKET, "--system", system, "--out", run, *flags)
    return podium("quizbowl", "play", *arguments)


def other_weights(folder, card):
    """A folder that `train` might have written, with the shipped player's name."""
    weights = shutil.copytree(SHIPPED, folder / "lightweight")
    (weights / "player.json").write_text(card((SHIPPED / "player.json").read_text()))
    return weights


def test_a_run_of_podiums_own_player_resumes_after_each_upgrade(podium, own_run, monkeypatch):
    assert resume(podium, own_run, "lightweight", "--stop-after", "1").status == 0

    def pack_later_code(system, out, *arguments, pack=builtin.pack):
        size = pack(system, out, *arguments)
        (out / "lightweight" / "added.py").write_text("A later release has more code.")
        return size

    monkeypatch.setattr(builtin, "pack", pack_later_code)
    outcome = resume(podium, own_run, "lightweight")
    assert outcome.status == 0, outcome.err
    assert rows(own_run) == rows(FIXTURES / "lightweight-whole")
    assert json.loads((own_run / "manifest.json").read_text())["size_bytes"] == 28_016_801


def test_other_weights_do_not_carry_on_a_run_of_podiums_own_player(podium, own_run, tmp_path):
    larger = other_weights(tmp_path / "larger", lambda card: card + " ")
    assert "another system" in resume(podium, own_run, larger).err
    # From here on the run has a hash of the weights, so an equal size is not enough.
    assert resume(podium, own_run, "lightweight", "--stop-after", "1").status == 0
    as_large = other_weights(tmp_path / "as-large", lambda card: card[:-1] + " ")
    assert "another system" in resume(podium, own_run, as_large).err


def test_podiums_own_player_does_not_carry_on_an_entrys_run(podium, program, tmp_path):
    program("bwrap")
    run = shutil.copytree(FIXTURES / "half-played", tmp_path / "run")
    assert "another system" in resume(podium, run, "lightweight").err


def test_packing_over_the_releases_entry_leaves_none_of_its_modules(tmp_path):
    for name in (FIXTURES / "lightweight-files.txt").read_text().splitlines():
        (file := tmp_path / "old" / name).parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    assert pack(tmp_path / "old") == pack(tmp_path / "new")
