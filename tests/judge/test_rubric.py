import pytest

from podium.audio import Criterion
from podium.judge.rubric import claims, sentences
from tests.audio.builders import item


@pytest.mark.parametrize(
    ("scoring_point", "claim"),
    [
        ("Award 1 point if the test-taker correctly identifies a bark.", "There is a bark."),
        ("Assign 1 if the rater infers that the dog is near.", "The dog is near."),
        ("Give a point if the response links a bark to dogs.", "The text links a bark to dogs."),
        ("A dog barks.", "A dog barks."),
    ],
)
def test_a_scoring_point_becomes_a_statement(scoring_point, claim):
    assert claims(item(rubric=(Criterion("Bark", scoring_point),)), 1) == [claim]


@pytest.mark.parametrize(
    ("rationale", "parts"),
    [
        ("One.", ["One."] * 5),
        ("One. Two.", ["One.", "One.", "One.", "Two.", "Two."]),
        ("Aa. Bb. Cc. Dd. Ee. Ff.", ["Aa.", "Bb.", "Cc.", "Dd.", "Ee. Ff."]),
    ],
)
def test_without_a_rubric_the_whole_rationale_is_shared_among_the_criteria(rationale, parts):
    assert claims(item(rubric=(), rationale=rationale), 5) == parts


def test_sentences_lose_their_markdown_and_their_repeats():
    chain = "## Steps\n1. A **bark** at 1.5 s. A door.\n---\n- A door.\n狗叫。门响。"
    assert sentences(chain) == ["Steps", "A bark at 1.5 s.", "A door.", "狗叫。", "门响。"]


def test_an_endless_sentence_comes_in_pieces_with_no_word_lost():
    words = [f"word{n}" for n in range(1_200)]
    pieces = sentences(" ".join(words))
    assert " ".join(pieces).split() == words
    assert max(map(len, pieces)) <= 400
