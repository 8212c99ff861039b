from itertools import permutations

import pytest

pytest.importorskip("onnxruntime")

from podium.players.lightweight.index import Index
from podium.players.lightweight.player import SHIPPED
from podium.players.lightweight.store import Store
from podium.players.middleweight.array_index import ArrayIndex


def test_it_gives_the_terms_that_the_lightweight_index_gives():
    slow, fast = Index(Store(SHIPPED)), ArrayIndex(Store(SHIPPED))
    stems = ["whit", "whal", "captain", "ahab", "pequod", "zzzz", list(fast.stems)[-1]]
    for term in [*zip(stems), *permutations(stems, 2)]:
        for mine, theirs in zip(fast.term(*term), slow.term(*term), strict=True):
            listed = (each if isinstance(each, float) else list(each) for each in (mine, theirs))
            assert next(listed) == pytest.approx(next(listed), rel=1e-5), term
    assert len(fast.term("captain", "ahab").clues) > 10
