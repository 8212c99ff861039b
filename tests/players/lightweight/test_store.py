import json
import shutil

import pytest

from podium.players import Player
from podium.players.lightweight.store import CARD, FORMAT, POSTINGS, TABLES, WeightsError
from podium.players.lightweight.trees import compile_trees


@pytest.fixture
def copy(weights, tmp_path):
    return shutil.copytree(weights, tmp_path / "copy")


def test_another_version_of_the_format_is_refused_with_the_remedy(copy):
    card = json.loads((copy / CARD).read_text())
    (copy / CARD).write_text(json.dumps({**card, "format": FORMAT + 1}))
    with pytest.raises(WeightsError, match=f"has format {FORMAT + 1}.*train the player again"):
        Player(copy)


def test_the_confidence_at_which_it_commits_can_be_edited(copy):
    def commit_at(value):
        card = json.loads((copy / CARD).read_text())
        (copy / CARD).write_text(json.dumps({**card, "commit_at": value}))
        return Player(copy).tossup("Phobos")["commit"]

    assert (commit_at(0), commit_at(1)) == ("commit", "do_not_commit")
    for value in (80, "0.8", None, True, float("nan")):
        with pytest.raises(WeightsError, match="`commit_at` should be a number from 0 to 1"):
            commit_at(value)


@pytest.mark.parametrize("name", [CARD, POSTINGS, TABLES])
def test_a_file_that_is_cut_short_or_missing_is_named(copy, name):
    (copy / name).write_bytes((copy / name).read_bytes()[:-9])
    with pytest.raises(WeightsError, match=name):
        Player(copy)
    (copy / name).unlink()
    with pytest.raises(WeightsError, match=name):
        Player(copy)


@pytest.mark.parametrize("tree", [("print(1)", 0.5, 1, 2), (0, "print(1)", 1, 2)])
def test_trees_hold_numbers_and_never_code(tree):
    with pytest.raises(ValueError, match=r"invalid literal|could not convert"):
        compile_trees([tree], 1)
