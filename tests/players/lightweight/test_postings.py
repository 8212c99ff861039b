import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from podium.players.lightweight.postings import (
    MAX_CLUES,
    TAGS,
    PostingFile,
    Postings,
    followed_by,
)

indexing = pytest.importorskip("podium.players.training.indexing", exc_type=ImportError)


def tagged(clues, most):
    return st.dictionaries(clues, st.integers(0, TAGS - 1), min_size=1, max_size=most)


def postings(tags):
    return Postings(sorted(tags), bytes(tags[clue] for clue in sorted(tags)))


@given(st.lists(tagged(st.integers(0, MAX_CLUES - 1) | st.integers(0, 300), 30), min_size=1))
@example([{gap: 1} for gap in (0, 63, 64, 255, 256, 32_767, 32_768, 65_536, MAX_CLUES - 1)])
@example([{clue * step: clue % TAGS for clue in range(5_000)} for step in (1, 70, 800, 3)])
def test_postings_are_read_back_as_they_were_written(stems):
    rows = [(stem, *each) for stem, tags in enumerate(stems) for each in sorted(tags.items())]
    data, tables = indexing.encode_postings(*np.array(rows).T)
    file = PostingFile(data, *(np.frombuffer(table, "<u4").tolist() for table in tables.values()))
    for stem, tags in enumerate(stems):
        clues, read_tags = file.read(stem)
        assert (list(clues), read_tags) == postings(tags)


@given(tagged(st.integers(0, 60), 60), tagged(st.integers(0, 60), 60), st.integers(0, TAGS - 1))
@example(dict.fromkeys(range(50), 1), {3: 0, 99: 0}, 1)
@example({3: 1, 99: 1}, dict.fromkeys(range(50), 0), 1)
def test_a_pair_is_found_alike_whichever_stem_is_the_rarer(first, second, tag):
    expected = [clue for clue in sorted(first) if first[clue] == tag and clue in second]
    assert list(followed_by(postings(first), postings(second), tag)) == expected
