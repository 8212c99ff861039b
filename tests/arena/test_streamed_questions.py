import gzip
import json
import tracemalloc
import zipfile

import pytest

from podium import InputError
from podium.quizbowl.packets import read_questions, stream_questions

ROWS = [{"qid": n, "question": f"Clue\u2028{n} " * 40, "answer": "x"} for n in range(400)]
JSONL = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


def as_read(*paths):
    whole = read_questions(*paths)
    return [*whole.tossups.values(), *whole.bonuses.values()]


@pytest.mark.parametrize(
    "text",
    [
        JSONL,
        "\ufeff\r\n" + JSONL.replace("\n", "\r\n\r\n").strip(),
        json.dumps(ROWS),
        json.dumps(ROWS, indent=2),
        "\n".join(json.dumps(row, indent=1) for row in ROWS),
    ],
    ids=["jsonl", "windows", "list", "indented list", "indented rows"],
)
def test_every_layout_streams_the_same_questions(tmp_path, text, monkeypatch):
    (tmp_path / "q.json").write_bytes(text.encode())
    (tmp_path / "q.json.gz").write_bytes(gzip.compress(text.encode()))
    expected = as_read(tmp_path / "q.json")
    monkeypatch.delattr("podium.quizbowl.packets.read_questions")
    assert list(stream_questions(tmp_path / "q.json")) == expected
    assert list(stream_questions(tmp_path / "q.json.gz")) == expected


@pytest.mark.parametrize(
    "field",
    [
        '"year": NaN',
        '"year": 1e999',
        f'"qid": {10**30}',
        '"qid": 1.5e2',
        r'"question": "Half an emoji: \ud83d"',
        r'"question": "Half an emoji: \uD83D\u0041 \ude00"',
        r'"question": "A whole one: \ud83d\ude00"',
    ],
)
def test_what_json_parsers_disagree_on_streams_as_it_reads(tmp_path, field):
    odd = f'{{"qid": "odd", "question": "Who?", "answer": "x", {field}}}'
    text = f"\ufeff{json.dumps(ROWS)[:-1]}, {odd}]"
    (tmp_path / "q.json").write_text(text, encoding="utf-8")
    assert list(stream_questions(tmp_path / "q.json")) == as_read(tmp_path / "q.json")


def test_half_an_emoji_is_mended_wherever_a_read_ends(tmp_path, monkeypatch):
    (tmp_path / "q.json").write_text(r'[{"qid": 1, "question": "\ud83d\u0041", "answer": "x"}]')
    for piece in range(2, 45):
        monkeypatch.setattr("podium.files.streams._PIECE", piece)
        assert [each.text for each in stream_questions(tmp_path / "q.json")] == ["\ufffdA"]


def test_a_zip_after_a_plain_file_gives_each_question_once(tmp_path, jsonl):
    with zipfile.ZipFile(tmp_path / "q.zip", "w") as archive:
        archive.writestr("q.jsonl", JSONL)
    paths = jsonl("a.jsonl", [ROWS[0] | {"qid": "first"}]), tmp_path / "q.zip"
    assert list(stream_questions(*paths)) == as_read(*paths)


@pytest.mark.parametrize(
    "text",
    [
        JSONL + "{broken",
        JSONL * 2,
        json.dumps(ROWS)[:-1],
        "",
        "[1]",
        json.dumps([ROWS[:1]]),
        json.dumps([ROWS[0], 1]),
        json.dumps(ROWS[:1]) + json.dumps(ROWS[1:2]),
        json.dumps([ROWS[0] | {"notes": "x" * 200_000}]),
        json.dumps([ROWS[0] | {"notes": json.loads("[" * 100 + "]" * 100)}]),
        "[" * 100_000,
    ],
    ids=len,
)
def test_a_fault_gets_the_same_message(tmp_path, text, monkeypatch):
    monkeypatch.setattr("podium.files.records.MAX_ROW_CHARACTERS", 200_000)
    (tmp_path / "q.json").write_text(text, encoding="utf-8")
    with pytest.raises(InputError) as expected:
        read_questions(tmp_path / "q.json")
    with pytest.raises(InputError) as streamed:
        list(stream_questions(tmp_path / "q.json"))
    assert str(streamed.value) == str(expected.value)


@pytest.mark.parametrize("layout", ["{}\n", "[{}]"], ids=["jsonl", "list"])
def test_a_large_file_is_never_held_whole(tmp_path, layout):
    rows = (json.dumps({"qid": n, "question": "x" * 50_000, "answer": "x"}) for n in range(300))
    (path := tmp_path / "q.json").write_text(layout.format(",\n".join(rows)))
    tracemalloc.start()
    assert sum(1 for _ in stream_questions(path)) == 300
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < path.stat().st_size / 4
