import json

import pytest

from podium import extras
from podium.judge import LocalJudge
from tests.audio.builders import SAMPLES

BENCHMARK = SAMPLES / "benchmark.jsonl"
CAREFUL, GUESSER, HASTY = sorted((SAMPLES / "submissions").iterdir())


@pytest.fixture(autouse=True)
def judge_by_length(tmp_path, monkeypatch):
    monkeypatch.setenv("PODIUM_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(extras, "installed", lambda extra: True)
    monkeypatch.setattr(LocalJudge, "assess", lambda _, case: [min(1, len(case.chain) / 400)] * 5)


@pytest.mark.parametrize(
    "flags", [("--judge", "none"), ("--seed", 3), ("--protocol", "official")], ids=str
)
def test_the_difference_and_the_items_agree_with_score(podium, tmp_path, flags):
    files, items = (BENCHMARK, HASTY, CAREFUL, *flags, "--json"), tmp_path / "items.jsonl"
    careful, hasty = podium("audio", "score", *files, "--items", items).json["submissions"]
    found = podium("audio", "compare", *files).json
    measure = "accuracy" if "none" in flags else "reasoning"
    assert found["measure"] == measure
    assert found["difference"] == pytest.approx(careful[measure] - hasty[measure])
    low, high = found["interval"]
    assert low <= found["difference"] <= high
    assert (low <= 0 <= high) == careful["close_to_next"]
    rows = list(map(json.loads, items.read_text().splitlines()))
    for new, old in zip(rows[:12], rows[12:], strict=True):
        if new["correct"] != old["correct"]:
            assert new["id"] in found["won" if new["correct"] else "lost"]
    assert found["won"]


def test_swapping_the_two_reverses_everything(podium):
    there, back = (
        podium("audio", "compare", BENCHMARK, *pair, "--json").json
        for pair in ((GUESSER, CAREFUL), (CAREFUL, GUESSER))
    )
    assert there["difference"] == -back["difference"] > 0
    assert there["interval"] == [-end for end in reversed(back["interval"])]
    assert (there["won"], there["lost"]) == (back["lost"], back["won"])


def test_a_submission_does_not_differ_from_itself(podium):
    found = podium("audio", "compare", BENCHMARK, HASTY, HASTY, "--json").json
    assert [found[key] for key in ("difference", "interval", "won", "lost")] == [0, [0, 0], [], []]


@pytest.mark.parametrize(
    ("first", "verdict"), [(GUESSER, "sample-careful is better."), (HASTY, "cannot tell the two")]
)
def test_the_terminal_says_whether_the_gain_is_more_than_chance(podium, first, verdict):
    out = podium("audio", "compare", BENCHMARK, first, CAREFUL, "--judge", "none").out
    assert "Won by sample-careful" in out
    assert verdict in out
