import numpy as np
import pytest

from tests.players.builders import ROWS, World, write_rows

pytest.importorskip("lightgbm")

from podium.players.training.recipe import prepare
from podium.players.training.selection import by_usefulness, split_folds, without_duplicates


@pytest.fixture
def corpus(tmp_path):
    return lambda rows: prepare([write_rows(tmp_path / "rows.jsonl", rows)], lambda *_: None)


def test_the_latest_tournaments_are_held_out_whole(corpus):
    items = corpus(World().tournaments(12, 10)).items
    folds = split_folds(items, folds=2, size=20, seed=0)
    years = [sorted({items[number].origin.year for number in fold}) for fold in folds]
    assert (years, [len(fold) for fold in folds]) == ([[2009, 2011], [2008, 2010]], [20, 20])


def test_a_question_that_is_also_in_the_index_is_not_rehearsed(corpus):
    text = (
        "Purple otters juggle seven silver spoons beneath ancient willow trees. "
        "Grumpy badgers paint nine golden fences behind quiet village bakeries."
    )
    read = corpus([{"question": text, "answer": "Oz"}] * 2 + ROWS[:1])
    kept = read.clues.text_item[read.clues.clue_text] == 0
    assert without_duplicates(read, [1, 2], kept) == [2]


def test_a_repeated_clue_is_kept_once_and_an_answers_recent_clues_come_first(corpus):
    rows = [
        {"question": text, "answer": "Mars", "year": year}
        for text, year in [("Phobos orbits.", 2001), ("Deimos too.", 2020), ("Deimos too.", 2010)]
    ]
    assert by_usefulness(corpus(rows), np.ones(3, bool)).tolist() == [1, 0]
