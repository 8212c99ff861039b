import json
import zipfile

import pytest

from podium import InputError
from podium.audio import Prediction, Rules, read_submission, read_submissions
from tests.audio.builders import benchmark, item_row, prediction_row

PHASE = benchmark(3)


@pytest.fixture
def broken(jsonl):
    rows = [
        prediction_row("q0", chain="é" * 10_000),
        prediction_row("q1"),
        prediction_row("q1", answer="Cat"),
        {"id": "q2", "answer_prediction": "Dog"},
    ]
    path = jsonl("team.jsonl", rows)
    path.write_text(path.read_text() + "{oops\n")
    return path


def test_a_refusal_lists_every_fault_with_its_line(broken):
    with pytest.raises(InputError) as refusal:
        read_submission(broken, PHASE)
    long, twice, missing, garbled = refusal.value.problems
    assert [problem.line for problem in refusal.value.problems] == [1, 3, 4, 5]
    assert "'q0' has 10,000 characters" in long.cause
    assert twice.cause == "id 'q1' is also on line 2"
    assert missing.cause == "`thinking_prediction` is missing"
    assert "not valid JSON" in garbled.cause


def test_lenient_reading_cuts_and_skips_and_says_so(broken):
    entry = read_submission(broken, PHASE, lenient=True)
    assert entry.predictions == {
        "q0": Prediction("Dog", "é" * 9_999),
        "q1": Prediction("Dog", "It barks."),
    }
    cut, *skipped, missing = entry.warnings
    assert cut.endswith("cut to 9,999")
    assert [warning.endswith("line skipped") for warning in skipped] == [True] * 3
    assert missing.endswith("1 of 3 items missing, and counted as wrong: 'q2'")


def test_the_limit_counts_code_points_and_is_a_setting(jsonl):
    path = jsonl("team.jsonl", [prediction_row(chain="🎵" * 9_999)])
    assert read_submission(path, PHASE).predictions
    with pytest.raises(InputError, match="must be under 9,999"):
        read_submission(path, PHASE, rules=Rules(chain_limit=9_999))


def test_an_id_outside_the_phase_is_ignored_with_a_note(jsonl):
    path = jsonl("team.jsonl", [prediction_row(), prediction_row("x", chain="x" * 20_000)])
    entry = read_submission(path, benchmark(1))
    assert list(entry.predictions) == ["q0"]
    assert entry.warnings == (f"{path}: 1 id is not in the benchmark, and ignored: 'x'",)


@pytest.mark.parametrize("lenient", [False, True])
@pytest.mark.parametrize(
    ("rows", "cause"),
    [([], "no predictions"), ([prediction_row("x")], "none of its ids"), ([{}], "is missing")],
)
def test_nothing_to_score_is_a_refusal_not_a_zero(jsonl, rows, cause, lenient):
    with pytest.raises(InputError, match=cause):
        read_submission(jsonl("team.jsonl", rows), PHASE, lenient=lenient)


def test_the_organisers_rows_in_a_littered_zip_are_a_submission(tmp_path):
    row = item_row(answer="Cat") | prediction_row(answer=2, chain="one\u2028two")
    path = tmp_path / "team.v2.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("out/result.jsonl", "\ufeff" + json.dumps(row, ensure_ascii=False))
        archive.writestr("out/log.json", "{}")
        archive.writestr("__MACOSX/out/._result.jsonl", "junk")
    entry = read_submission(str(path), PHASE)
    assert (entry.name, entry.predictions) == ("team.v2", {"q0": Prediction("2", "one\u2028two")})


@pytest.mark.parametrize(
    "names",
    [
        {"a/result.jsonl": "a/result", "b/result.jsonl": "b/result", "b/mine.jsonl": "mine"},
        {"a/out/result.jsonl": "a/out/result", "b/out/result.jsonl": "b/out/result"},
        {"a/result.jsonl": "result.jsonl", "a/result.json": "result.json"},
    ],
)
def test_files_of_one_name_are_told_apart_by_their_folders(tmp_path, names):
    for name in names:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(json.dumps(prediction_row()))
    entries = read_submissions([tmp_path / name for name in names], PHASE, Rules())
    assert [entry.name for entry in entries] == list(names.values())


def test_chains_may_be_left_out_of_every_row_but_not_of_some(jsonl):
    answers = [{"id": "q0", "answer_prediction": "Dog"}]
    assert not read_submission(jsonl("a.jsonl", answers), PHASE, need_chains=False).has_chains
    with pytest.raises(InputError, match="no row has a `thinking_prediction`"):
        read_submission(jsonl("a.jsonl", answers), PHASE, lenient=True)
    with pytest.raises(InputError, match="line 1: `thinking_prediction` is missing"):
        read_submission(
            jsonl("b.jsonl", [*answers, prediction_row("q1")]), PHASE, need_chains=False
        )
