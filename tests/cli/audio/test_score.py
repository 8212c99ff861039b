import json
import subprocess
import sys

import pytest

from podium import extras
from podium.judge import LocalJudge
from tests.audio.builders import SAMPLES, item_row, prediction_row

BENCHMARK = SAMPLES / "benchmark.jsonl"
ENTRIES = sorted((SAMPLES / "submissions").iterdir())
SCORE = ("audio", "score", BENCHMARK, *ENTRIES)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PODIUM_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def model(monkeypatch):
    """Put a function in the model's place, with or without the extra."""
    monkeypatch.setattr(extras, "installed", lambda extra: True)
    return lambda chance: monkeypatch.setattr(LocalJudge, "assess", lambda *_: [chance()] * 5)


def test_without_a_judge_accuracy_ranks_and_the_rest_is_null(podium, tmp_path):
    items = tmp_path / "items.jsonl"
    board = podium(*SCORE, "--judge", "none", "--json", "--items", items).json["submissions"]
    assert [(row["rank"], row["name"], row["accuracy"]) for row in board] == [
        (1, "sample-careful", 11 / 12),
        (2, "sample-hasty", 9 / 12),
        (3, "sample-guesser", 3 / 12),
    ]
    assert (board[0]["items"], board[0]["reasoning"], board[0]["runs"]) == (12, None, None)
    rows = [json.loads(line) for line in items.read_text().splitlines()]
    assert len(rows) == 36
    assert all(row["scores"] is None and row["criteria"] is None for row in rows)


def test_the_tables_name_the_judge_and_call_its_score_an_estimate(podium, model):
    model(lambda: 0.5)
    status, out, err = podium(*SCORE)
    assert status == 0
    assert "Judging" in err
    for words in ("by modality", "by category", "by sub-category", "answer rule differs"):
        assert words in out
    for words in ("Reasoning (estimate)", "nli-deberta-v3-xsmall", "draws"):
        assert words in out


def test_flags_override_the_rules_file(podium, model, tmp_path):
    model(lambda: 0.5)
    rules = tmp_path / "rules.toml"
    rules.write_text('runs = 3\nseed = 7\nprotocol = "official"\n')
    found = podium(*SCORE, "--rules", rules, "--seed", 0, "--json").json
    assert (found["rules"]["seed"], found["rules"]["protocol"]) == (0, "official")
    assert len(found["submissions"][0]["runs"]) == 3


@pytest.mark.parametrize(
    ("setting", "cause"),
    [("rnus = 3", "`rnus` is not a known setting"), ("runs = 2", "leaves none of 2 runs")],
)
def test_a_bad_setting_is_refused(podium, tmp_path, setting, cause):
    rules = tmp_path / "rules.toml"
    rules.write_text(setting)
    status, _, err = podium(*SCORE, "--rules", rules)
    assert status == 2
    assert cause in err


def test_without_the_extra_the_default_is_accuracy_and_local_is_an_error(podium, monkeypatch):
    monkeypatch.setattr(extras, "installed", lambda extra: False)
    default, asked = podium(*SCORE), podium(*SCORE, "--judge", "local")
    assert (default.status, asked.status) == (0, 2)
    assert extras.install_command("judge") in default.err
    assert extras.install_command("judge") in asked.err


def test_a_failing_judge_gives_a_message_and_no_score(podium, model, tmp_path):
    model(lambda: float("nan"))
    status, out, err = podium(*SCORE, "--json", "--items", tmp_path / "items.jsonl")
    assert (status, out) == (1, "")
    assert "failed 3 times on item 'sample-ambulance'" in err
    assert not (tmp_path / "items.jsonl").exists()


def test_bad_outputs_and_every_bad_submission_are_refused_together(podium, jsonl, tmp_path):
    one, two = jsonl("one.jsonl", [{}]), tmp_path / "absent.jsonl"
    nowhere = tmp_path / "no" / "report.html"
    status, _, err = podium(*SCORE, one, two, "--html", nowhere, "--items", one)
    assert status == 2
    for words in ("folder does not exist", "choose another name", "line 1", "cannot be read"):
        assert words in err


def test_a_benchmark_with_nothing_to_judge_against_gets_accuracy(podium, jsonl, model):
    files = jsonl("bench.jsonl", [item_row()]), jsonl("team.jsonl", [prediction_row()])
    outcome = podium("audio", "score", *files, "--json")
    assert outcome.json["submissions"][0]["accuracy"] == 1
    assert "Accuracy only" in outcome.err


@pytest.mark.parametrize(
    "row",
    [
        {"answer_prediction": "Tea"},
        {"answer_prediction": "Tea", "thinking_prediction": None},
        {"model_output": "Tea"},
    ],
)
def test_answers_with_no_chains_are_scored_for_accuracy_alone(podium, jsonl, model, row):
    model(lambda: 0.5)
    files = BENCHMARK, jsonl("team.jsonl", [{"id": "sample-kettle"} | row])
    for judge in ((), ("--judge", "none")):
        (entry,) = podium("audio", "score", *files, *judge, "--json").json["submissions"]
        assert (entry["accuracy"], entry["reasoning"]) == (1 / 12, None)
    for command in (("score", *files, "--judge", "local"), ("validate", *files)):
        status, _, err = podium("audio", *command)
        assert status == 2
        assert "no row has a `thinking_prediction`" in err


def test_mmau_scores_a_submission(podium, jsonl, data):
    mmau = data / "formats" / "mmau.json"
    rows = json.loads(mmau.read_text(encoding="utf-8"))
    path = jsonl("team.jsonl", [prediction_row(row["id"], row["answer"]) for row in rows[3:]])
    (entry,) = podium("audio", "score", mmau, path, "--json").json["submissions"]
    assert entry["accuracy"] == entry["official_accuracy"] == 40 / 43
    assert list(entry["breakdowns"]["modality"]) == ["sound"]
    assert list(entry["breakdowns"]["category"]) == ["Reasoning"]


def test_scoring_without_a_judge_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "podium", *SCORE, "--judge=none", "--json"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert not loaded & {"torch", "transformers", "rich", "jinja2"}


def test_the_real_submissions_get_the_published_counts(podium, data):
    mmar = data / "mmar"
    command = ("audio", "score", mmar / "MMAR-meta.jsonl", *(mmar / "submissions").iterdir())
    refused = podium(*command, "--judge", "none")
    assert refused.status == 2
    assert "agent-b.jsonl, line 553" in refused.err
    assert "16,969 characters" in refused.err
    board = podium(*command, "--judge", "none", "--lenient", "--json").json["submissions"]
    assert [(row["name"], row["official_accuracy"], row["accuracy"]) for row in board] == [
        ("agent-a", 0.769, 0.766),
        ("agent-b", 0.651, 0.647),
    ]
