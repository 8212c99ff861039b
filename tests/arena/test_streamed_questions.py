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


def test_a_zip_after_a_plain_file_gives_each_question_once(tmp_path, jsonl):
    with zipfile.ZipFile(tmp_path / "q.zip", "w") as archive:
        archive.writestr("q.jsonl", JSONL)
    paths = jsonl("a.jsonl", [ROWS[0] | {"qid": "first"}]), tmp_path / "q.zip"
    assert list(stream_questions(*paths)) == as_read(*paths)


@pytest.mark.parametrize(
    "text", [JSONL + "{broken", JSONL * 2, json.dumps(ROWS)[:-1], "", "[1]"], ids=len
)
def test_a_fault_gets_the_same_message(tmp_path, text):
    (tmp_path / "q.json").write_text(text, encoding="utf-8")
    with pytest.raises(InputError) as expected:
        read_questions(tmp_path / "q.json")
    with pytest.raises(InputError) as streamed:
        list(stream_questions(tmp_path / "q.json"))
    assert str(streamed.value) == str(expected.value)


def test_a_large_file_is_never_held_whole(jsonl):
    path = jsonl(
        "q.jsonl", [{"qid": n, "question": "x" * 50_000, "answer": "x"} for n in range(200)]
    )
    tracemalloc.start()
    assert sum(1 for _ in stream_questions(path)) == 200
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < path.stat().st_size / 4
