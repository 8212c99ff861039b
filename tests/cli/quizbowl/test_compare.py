"""`compare` and `score --items`, which must agree with `score` and with each other."""

import json
import shutil
from collections import Counter

import pytest

from podium import samples

COMPARE = "quizbowl", "compare", "--questions", samples.PACKET
HASTY, STEADY = samples.RUNS / "sample-hasty", samples.RUNS / "sample-steady"


def assert_they_agree(podium, folder, questions, runs, *flags):
    given = "--questions", questions, "--runs", runs, "--items", folder / "items.jsonl"
    systems = json.loads(podium("quizbowl", "score", *given, "--json", *flags).out)["systems"]
    rows = list(map(json.loads, (folder / "items.jsonl").read_text().splitlines()))
    by_question = {system["name"]: Counter() for system in systems}
    for system in systems:
        own = [row for row in rows if row["system"] == system["name"]]
        assert sum(row["points"] for row in own) == pytest.approx(system["points"])
        assert sum(row["points"] for row in own if not row["part"]) == system["tossup_points"]
        assert sum(row["points_human"] for row in own) == pytest.approx(system["points_human"])
        for row in own:
            by_question[system["name"]][row["qid"]] += row["points_human"]
    second, first = systems[:2]
    paths = (runs / each["name"] for each in (first, second))
    outcome = podium("quizbowl", "compare", "--questions", questions, *paths, "--json", *flags)
    found, (old, new) = json.loads(outcome.out), (by_question[s["name"]] for s in (first, second))
    assert found["difference"] == pytest.approx(second["overall_human"] - first["overall_human"])
    assert found["interval"][0] < found["difference"] < found["interval"][1]
    assert found["won"] == [qid for qid in old if new[qid] > old[qid]]
    assert found["lost"] == [qid for qid in old if new[qid] < old[qid]]


def test_they_agree_under_adjudications_and_a_penalty(podium, tmp_path):
    (tmp_path / "rules.toml").write_text("penalty = 5")
    flags = "--adjudications", samples.ADJUDICATIONS, "--rules", tmp_path / "rules.toml"
    assert_they_agree(podium, tmp_path, samples.PACKET, samples.RUNS, *flags)


def test_they_agree_on_the_real_runs(podium, tmp_path, data):
    real = data / "qanta2026"
    assert_they_agree(podium, tmp_path, real / "packets", real / "runs")


def test_the_last_two_paths_are_the_runs_wherever_the_flags_stand(podium):
    expected = podium(*COMPARE, HASTY, STEADY, "--json").out
    assert podium(*COMPARE, "--json", HASTY, STEADY).out == expected
    assert podium(*COMPARE, HASTY, "--json", STEADY).out == expected
    assert "sample-steady less sample-hasty: +" in podium(*COMPARE, HASTY, STEADY).out
    assert "two runs" in podium(*COMPARE, HASTY).err
    assert "holds 4 runs" in podium(*COMPARE, HASTY, samples.RUNS).err


def test_runs_of_one_name_are_told_apart_by_their_paths(podium, tmp_path):
    other = shutil.copytree(STEADY, tmp_path / HASTY.name)
    found = json.loads(podium(*COMPARE, HASTY, other, "--json").out)
    assert (found["second"]["name"], found["difference"] > 0) == (str(other), True)
    same = json.loads(podium(*COMPARE, HASTY, HASTY, "--json").out)
    assert (same["difference"], same["interval"], same["won"]) == (0, [0, 0], [])
