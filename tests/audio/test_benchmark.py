import json

import pytest

from podium import InputError
from podium.audio import read_benchmark
from podium.audio.benchmark import read_questions
from tests.audio.builders import SAMPLES, benchmark, item_row, prediction_row


def test_a_list_in_any_order_reads_as_the_same_items(jsonl, tmp_path):
    rows = [item_row("b"), item_row("-a")]
    listed = tmp_path / "bench.json"
    listed.write_text(json.dumps(rows[::-1], indent=2))
    assert read_benchmark(str(listed)) == read_benchmark(jsonl("bench.jsonl", rows))


def test_numbers_and_padding_read_as_plain_text(jsonl):
    row = item_row(7, choices=[1, "2 ", ""], answer=2, cue=None, modality=None)
    (item,) = read_benchmark(jsonl("bench.jsonl", [row])).items
    assert (item.id, item.choices, item.answer) == ("7", ("1", "2", ""), "2")
    assert (item.modality, item.cues) == ("unspecified", ())


def test_every_fault_is_listed_with_its_line(jsonl):
    rows = [item_row("a", answer="Owl"), item_row("a"), {"id": "c", "choices": [], "answer": ""}]
    rows.append(item_row("d", choices=["Dog", ""], answer=""))
    with pytest.raises(InputError) as refusal:
        read_benchmark(jsonl("bench.jsonl", rows))
    assert [(p.line, p.cause) for p in refusal.value.problems] == [
        (1, "item 'a': the answer 'Owl' is none of its choices"),
        (2, "id 'a' is also on line 1"),
        (3, "`question` is missing"),
        (4, "item 'd': the answer '' is none of its choices"),
    ]


@pytest.mark.parametrize(
    ("rows", "cause"), [([], "has no items"), ([prediction_row()], "the benchmark comes first")]
)
def test_a_file_that_is_no_benchmark_is_refused(jsonl, rows, cause):
    with pytest.raises(InputError, match=cause):
        read_benchmark(jsonl("bench.jsonl", rows))


def test_questions_keep_their_order_and_carry_no_answer(jsonl):
    handed_out = {"id": "a", "question": "Who?", "choices": [1, " Dog"]}
    first, second = read_questions(jsonl("bench.jsonl", [item_row("b"), handed_out]))
    assert (first.id, first.answer, first.rubric, second.choices) == ("b", "", (), ("1", "Dog"))
    with pytest.raises(InputError, match="line 1: item 'a': it has no choices"):
        read_questions(jsonl("bench.jsonl", [{**handed_out, "choices": [" "]}]))


def test_a_phase_is_a_subset_of_known_ids():
    assert benchmark(4).subset(["q3", "q1"]).ids == ("q1", "q3")
    with pytest.raises(InputError, match="no item 'q9'"):
        benchmark(4).subset(["q1", "q9"])


def test_the_samples_are_labelled_and_complete():
    for item in read_benchmark(SAMPLES / "benchmark.jsonl").items:
        assert item.id.startswith("sample-")
        assert (len(item.rubric), bool(item.rationale), bool(item.cues)) == (5, True, True)


def test_a_real_benchmark_needs_no_rubric(data):
    items = read_benchmark(data / "listening" / "dev.jsonl").items
    assert len(items) == 830
    assert all(item.rationale and not item.rubric for item in items)


@pytest.mark.parametrize(
    ("category", "group"),
    [
        ("Facts", "Facts"),
        (["Facts"], "Facts"),
        (["Why", "Facts"], "Facts, Why"),
        ([], "unspecified"),
    ],
)
def test_mmau_names_its_fields_otherwise(jsonl, category, group):
    row = item_row(audio_id="./a.wav", task="music", category=category, difficulty="easy")
    (item,) = read_benchmark(jsonl("mmau.jsonl", [row])).items
    assert (item.audio_path, item.modality, item.category) == ("./a.wav", "music", group)
