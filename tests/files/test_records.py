import gzip
import json
import tracemalloc
import zipfile
from contextlib import suppress

import pytest

from podium.files import InputError, Problems, Row, Text, read_records, records, text

ROWS = [{"id": "a", "chain": "one\u2028row\x85still"}, {"id": "é", "chain": "two"}]
LINES = [json.dumps(row, ensure_ascii=False) for row in ROWS]


def read(path, **options):
    with Problems() as problems:
        return list(read_records(path, problems, **options))


def refusal(path):
    with pytest.raises(InputError) as caught:
        read(path)
    return str(caught.value)


@pytest.fixture
def save(tmp_path):
    def write(content, name="rows.jsonl"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


def zipped(path, members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(LINES),
        "\ufeff" + "\r\n".join(LINES) + "\r\n",
        "\r".join(LINES),
        "\n\n" + "\n \n".join(LINES) + "\n\n",
        "\n".join(f"\ufeff{line}" for line in LINES),
        json.dumps(ROWS),
        json.dumps(ROWS, indent=2),
        "\n".join(json.dumps(row, indent=2) for row in ROWS),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(save, content):
    assert [record.fields for record in read(save(content))] == ROWS


def test_gzip_reads_like_the_plain_file(save):
    path = save(gzip.compress("\n".join(LINES).encode()), "rows.jsonl.gz")
    assert [record.fields for record in read(path)] == ROWS


def test_a_zip_made_on_a_mac_reads_like_a_clean_one(tmp_path):
    members = {
        "entry/result.jsonl": "\n".join(LINES),
        "entry/log.jsonl": "{}",
        "__MACOSX/entry/._result.jsonl": "\0\5",
        "entry/.DS_Store": "\0",
    }
    found = read(zipped(tmp_path / "entry.zip", members), member="result.jsonl")
    assert [record.fields for record in found] == ROWS


def test_a_zip_with_two_candidates_names_both(tmp_path):
    message = refusal(zipped(tmp_path / "entry.zip", {"a.jsonl": "{}", "b.jsonl": "{}"}))
    assert "a.jsonl, b.jsonl" in message


def test_rows_know_their_lines_in_both_layouts(save):
    assert [record.line for record in read(save("\n{}\n\n{}"))] == [2, 4]
    assert [record.line for record in read(save(json.dumps(ROWS, indent=1)))] == [2, 6]


def test_every_broken_line_is_named_at_once(save):
    path = save('{"a": 1}\n{"a": \n3\n{"a": 2}\n{oops}')
    lines = refusal(path).splitlines()
    assert [line.split(": ")[0] for line in lines] == [f"{path}, line {n}" for n in (2, 3, 5)]


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ('[{"a": 1},\n{"a": 2}', "rows.json", "cut off"),
        ('{}\n{"a": "é"}'.encode("cp1252"), "rows.jsonl", "line 2: is not UTF-8"),
        ("{}", "rows.zip", "damaged archive"),
        (gzip.compress(b"{}" * 99)[:-12], "rows.jsonl.gz", "damaged archive"),
        ('{"a":' * 101 + "1" + "}" * 101, "rows.jsonl", "nested deeper"),
        ("[" * 100_000, "rows.json", "nested deeper"),
        ('{"a": ' + "9" * 5_000 + "}", "rows.jsonl", "too many digits"),
        ("x\n" * 5_000, "rows.jsonl", "(5,000 like this, on lines 1, 2, 3 and 4,997 more)"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_refused_with_its_cause(save, content, name, cause):
    assert cause in refusal(save(content, name))


def test_a_missing_file_is_named(tmp_path):
    assert "nothing.jsonl: cannot be read" in refusal(tmp_path / "nothing.jsonl")


def test_size_is_limited_after_unpacking(save, tmp_path, monkeypatch):
    monkeypatch.setattr(text, "MAX_FILE_BYTES", 10_000)
    bomb = b" " * 1_000_000
    assert "over the limit" in refusal(save(bomb))
    assert "over the limit" in refusal(save(gzip.compress(bomb), "rows.jsonl.gz"))
    assert "over the limit" in refusal(zipped(tmp_path / "a.zip", {"a.jsonl": bomb}))
    assert "compression" in refusal(zipped(tmp_path / "b.zip", {"a.jsonl": ""}, zipfile.ZIP_BZIP2))


def test_rows_are_limited_in_length_and_number(save, monkeypatch):
    monkeypatch.setattr(records, "MAX_ROW_CHARACTERS", 20)
    monkeypatch.setattr(records, "MAX_ROWS", 3)
    assert "line 2: the row is over" in refusal(save('{}\n{"a": "' + "x" * 20 + '"}'))
    assert "rows" in refusal(save("{}\n" * 4))


def test_half_an_emoji_is_mended_and_a_whole_one_kept(save):
    [record] = read(save(r'{"a": "\ud83d", "b": "\ud83d\ude00"}'))
    assert record.fields == {"a": "\ufffd", "b": "😀"}


def test_a_number_is_the_text_with_the_same_digits(save):
    class Answer(Row):
        id: Text

    rows = read(save('{"id": 12}\n{"id": 1.5}\n{"id": "12"}'))
    assert [record.parse(Answer, Problems()).id for record in rows] == ["12", "1.5", "12"]


def test_a_log_line_at_the_top_is_one_broken_line_and_not_a_list(save):
    problems = Problems()
    rows = list(read_records(save("[INFO] loading\n" + "\n".join(LINES)), problems))
    assert [record.fields for record in rows] == ROWS
    assert [problem.line for problem in problems.found] == [1]


@pytest.mark.parametrize(
    "row", ["[" + "[]," * 500_000 + "0]", '"' + "x" * 1_500_000 + '"'], ids=str.__len__
)
def test_a_long_row_in_a_list_is_refused_before_it_is_built(save, monkeypatch, row):
    monkeypatch.setattr(records, "MAX_ROW_CHARACTERS", 1_000)
    monkeypatch.setattr(records, "_SLACK", 100)
    path = save(f'[{{}},\n{{"a": {row}}}]')
    monkeypatch.setattr(text, "MAX_FILE_BYTES", 2_000_000)
    tracemalloc.start()
    try:
        assert "line 2: the row is over" in refusal(path)
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


def test_a_long_list_reads_whole_and_names_the_line_of_a_late_fault(save, monkeypatch):
    monkeypatch.setattr(records, "MAX_ROW_CHARACTERS", 60)
    monkeypatch.setattr(records, "_SLACK", 40)
    content = "[\n" + ",\n".join(LINES * 50)
    assert [record.fields for record in read(save(content + "]"))] == ROWS * 50
    message = refusal(save(content + ',\n{"a" 1}]'))
    assert "line 102: not valid JSON" in message
    assert "column 6" in message


def test_endless_empty_lists_are_refused_early(save):
    assert "stopped after 20,000 problems" in refusal(save("[]" * 100_000))


def test_a_zip_of_countless_files_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "ZIP_INDEX_BYTES", 100_000)
    path = zipped(tmp_path / "a.zip", {f"{n}.txt": "" for n in range(3_000)})
    assert "list of files is far too large" in refusal(path)


def test_no_damage_to_a_zip_is_a_crash(tmp_path, save):
    whole = zipped(tmp_path / "a.zip", {"é.jsonl": LINES[0]}).read_bytes()
    for at in range(len(whole)):
        with suppress(InputError):
            read(save(whole[:at] + b"\xff" + whole[at + 1 :], "b.zip"))


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_with_its_mark_reads_like_the_clean_file(save, encoding):
    content = ("\ufeff" + "\r\n".join(LINES)).encode(encoding)
    assert [record.fields for record in read(save(content))] == ROWS
