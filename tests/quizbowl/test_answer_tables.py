import gzip
import json

import pytest

from podium.quizbowl import answer_tables
from podium.quizbowl.answer_tables import Example, learn


def asked(line, times, noun="author", tournaments=None):
    return [
        Example(f"Clue {n} is about this {noun}.", line, f"Open {n % (tournaments or times)}")
        for n in range(times)
    ]


OTHERS = [each for name in ("Abel", "Bray", "Cole") for each in asked(f"Ann {{{name}}}", 1)]
PEN_NAME = "Vera {Quill} [or Vera {Orrowan}]"


def aliases(*examples):
    return learn([*OTHERS, *examples])["aliases"]


def test_lines_from_three_tournaments_make_an_alias_both_ways():
    assert aliases(*asked(PEN_NAME, 3)) == [
        "vera orrowan\tVera {Quill}\tauthor",
        "vera quill\tVera {Orrowan}\tauthor",
    ]


@pytest.mark.parametrize(
    "examples",
    [
        asked(PEN_NAME, 2),
        asked(PEN_NAME, 9, tournaments=2),
        asked("Vera {Quill} [or Vera {Orrowan} until read]", 3),
        [*asked(PEN_NAME, 3), *asked("Vera {Quill} [prompt on {Orrowan}]", 1)],
        [*asked(PEN_NAME, 3), *asked("Vera {Orrowan}", 4)],
    ],
    ids=["too few", "not independent", "timed", "disputed", "an answer of its own"],
)
def test_weaker_evidence_makes_none(examples):
    assert aliases(*examples) == []


def test_a_name_has_its_kind_and_the_part_that_editors_require():
    assert learn([*OTHERS, *asked("Vera {Quill}", 2)])["names"] == ["vera quill\tauthor\t1"]


def test_the_command_writes_the_tables_from_training_files(tmp_path, monkeypatch):
    monkeypatch.setattr(answer_tables, "FOLDER", tmp_path)
    with gzip.open(tmp_path / "train-bonuses.jsonl.gz", "wt") as file:
        for each in [*OTHERS, *asked(PEN_NAME, 3)]:
            part = {"question": each.question, "answer": each.line}
            print(json.dumps({"parts": [part], "tournament": each.tournament}), file=file)
    answer_tables.main(tmp_path)
    assert "vera quill\tVera {Orrowan}" in (tmp_path / "aliases.tsv").read_text()
    assert "author\tkind generic" in (tmp_path / "words.tsv").read_text()


def test_a_folder_without_training_files_changes_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(answer_tables, "FOLDER", tmp_path)
    with pytest.raises(SystemExit, match="has no train-"):
        answer_tables.main(tmp_path)
    assert list(tmp_path.iterdir()) == []
