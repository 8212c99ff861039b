import pytest

from podium.audio import Criterion
from podium.judge.rubric import claims, nearest, sentences
from tests.audio.builders import item


def test_a_scoring_point_becomes_a_statement():
    point = Criterion("Bark", "Award 1 point if the test-taker correctly identifies a bark.")
    assert claims(item(rubric=(point,)), 1) == ["There is a bark."]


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


def test_the_end_of_the_longest_chain_can_count():
    filler = " ".join(f"word{n}" for n in range(1_200))
    passage = nearest("The text notices the barking.", sentences(f"{filler} a dog barking"))
    assert "dog barking" in passage
    assert len(passage) < 1_300
