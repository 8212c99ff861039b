"""A run that release 0.1.0 left half played."""

import json
import shutil
from pathlib import Path

from podium import samples

FIXTURES = Path(__file__).with_name("fixtures")


def rows(run):
    files = (run / name for name in ("tossup.jsonl", "bonus.jsonl"))
    return [json.loads(line) for file in files for line in file.read_text().splitlines()]


def test_it_is_scored_as_it_stands(podium):
    arguments = ("--questions", samples.PACKET, "--runs", FIXTURES / "half-played", "--json")
    [system] = podium("quizbowl", "score", *arguments).json["systems"]
    assert (system["points"], system["size_bytes"]) == (30, 648)


def test_it_resumes_to_the_run_that_the_release_would_have_played(podium, program, tmp_path):
    program("bwrap")
    run = shutil.copytree(FIXTURES / "half-played", tmp_path / "run")
    arguments = ("--questions", samples.PACKET, "--system", FIXTURES / "entry.zip", "--out", run)
    outcome = podium("quizbowl", "play", *arguments)
    assert outcome.status == 0, outcome.err
    assert rows(run) == rows(FIXTURES / "whole")
    assert (
        (run / "calls.jsonl")
        .read_text()
        .startswith((FIXTURES / "half-played" / "calls.jsonl").read_text())
    )
