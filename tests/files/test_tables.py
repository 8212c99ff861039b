import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from podium.files import InputError, Problems, read_table, write_table


def read(path, content):
    path.write_text(content, encoding="utf-8", newline="")
    with Problems() as problems:
        return [record.fields for record in read_table(path, ("qid", "guess"), problems)]


def written(*cells):
    stream = io.StringIO()
    write_table(stream, ("qid", "guess"), [("q", cell) for cell in cells])
    return stream.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        'qid,guess\nq,"a, b"',
        "\ufeffqid;guess\r\nq;a, b\r\n;\r\n",
        "qid\tguess\nq\ta, b\n",
        "sep=;\nqid;guess\nq;a, b\n",
        'Decisions, round 1\n\n QID , Guess ,\n\nq, "a, b",\n',
    ],
)
def test_a_table_as_spreadsheets_save_it_reads_like_a_clean_one(tmp_path, content):
    assert read(tmp_path / "t.csv", content) == [{"qid": "q", "guess": "a, b"}]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,answer\n1,2", "no header row with the columns qid, guess"),
        ("qid,guess\nq,a, b", "line 2: the row has more cells"),
        ('qid,guess\nq,"a\nr,b\n', "line 2: not valid CSV"),
        ("qid,guess,guess\n", "`guess` is there twice"),
    ],
)
def test_an_ambiguous_table_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path / "t.csv", content)


@pytest.mark.parametrize(
    "cell", ["=1+1", " =1", "+1", "-1", "@SUM(A1)", "\t=1", "1/2", "007", "May 5", "TRUE", "1e5"]
)
def test_what_a_spreadsheet_would_run_or_rewrite_is_guarded(cell):
    assert list(csv.reader(io.StringIO(written(cell))))[1] == ["q", f"'{cell}"]


def test_ordinary_text_and_numbers_are_left_alone():
    assert "'" not in written("Henry VIII", "1984", "Apollo 11", -1.5)


@given(st.text("=+-@'\",;\n 1/aé", min_size=1).map(str.strip).filter(bool))
def test_any_text_survives_the_round_trip(tmp_path_factory, cell):
    path = tmp_path_factory.getbasetemp() / "round-trip.csv"
    assert read(path, written(cell)) == [{"qid": "q", "guess": cell}]
