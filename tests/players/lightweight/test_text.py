import pytest

from podium.players.lightweight.text import (
    kinds_asked,
    read_sentences,
    stems_of,
    words_since_giveaway,
)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Dvořák’s symphonies", "dvorak symphony"),
        ("the painted “Lilies,”", "paintings of a lily"),
        ("Moby-Dick", "Moby Dick"),
        ("Bjørn Łukasz", "BJORN LUKASZ"),
        ("stabbed", "stabs"),
    ],
)
def test_forms_of_a_word_share_a_stem(one, other):
    assert stems_of(one) == stems_of(other) != []


def test_initials_and_titles_do_not_end_a_sentence():
    sentences = read_sentences("Mr. T. S. Eliot wrote “Gerontion.” Who knew? Nobody")
    assert [len(sentence) for sentence in sentences] == [6, 2, 1]


def test_pictures_pauses_and_power_marks_are_not_words():
    assert read_sentences("A <img:1f> cat <delay> (*) sat.") == read_sentences("A cat sat.")


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        ("This French poet wrote odes.", ["poet"]),
        ("This poet’s novel has a hero.", ["poet"]),
        ("She founded these cities, and this, a novel.", ["she", "cities"]),
        ("A poet wrote this", []),
    ],
)
def test_the_kind_asked_for_is_the_noun_after_this(text, asked):
    kinds = ["novel", "poet", "cities", "she"]
    [sentence] = read_sentences(text)
    found = kinds_asked(sentence, {kind: number for number, kind in enumerate(kinds)})
    assert [kinds[number] for number in found] == asked


@pytest.mark.parametrize(
    ("text", "words"),
    [("He won ten points.", -1), ("For 10 points", 0), ("FTP name <img:a> this man.", 3)],
)
def test_words_are_counted_from_the_giveaway(text, words):
    assert words_since_giveaway(text) == words
