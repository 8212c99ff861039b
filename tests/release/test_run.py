"""A run that release 0.1.0 left half played."""

import json
import shutil
from pathlib import Path

import pytest

from podium import samples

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
