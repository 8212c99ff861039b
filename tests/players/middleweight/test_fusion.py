import pytest

pytest.importorskip("onnxruntime")

from podium.players.middleweight.fusion import Belief, fuse
from podium.players.middleweight.recognition import Entity, Suggestion

MONET, MANET, GOYA = (Entity(name, at, "") for at, name in enumerate(["Monet", "Manet", "Goya"]))


def seen(entity, chance):
    return [Suggestion(entity, chance, "a painting")]


def test_a_picture_settles_what_the_words_leave_open():
    best, *_ = fuse([Belief(MONET, 0.4), Belief(MANET, 0.2)], [seen(MANET, 0.6)], 0.95)
    assert (best.entity, best.shown) == (MANET, "a painting")
    assert best.chance > 0.9


def test_a_picture_in_passing_loses_to_a_likely_text():
    assert fuse([Belief(MONET, 0.5)], [seen(GOYA, 1.0)], 0.35)[0].entity == MONET


def test_a_picture_of_nothing_known_changes_nothing():
    assert fuse([Belief(MONET, 0.5)], [[]], 0.95) == [Belief(MONET, 0.5)]


def test_two_pictures_that_agree_are_surer_than_one():
    one, two = (fuse([], [seen(GOYA, 0.5)] * count, 0.35)[0].chance for count in (1, 2))
    assert one == pytest.approx(0.175)
    assert 0.7 < two < 1
