import pytest

pytest.importorskip("onnxruntime")

from podium.players.middleweight.answer_type import kinds_wanted

KINDS = ["man", "country", "city", "work", "artist", "animals", "painting", "planet", "river"]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Name the painter of this work.", "artist"),
        ("Who made this?", "man"),
        ("This bridge stands in which Australian city?", "city"),
        ("What kind of bird is shown here?", "animals"),
        ("Name this painting's country.", "country"),
        ("What is this nation's capital?", "city"),
        ("Which nation's capital is this?", "country"),
        ("This nation's flag is shown here.", "country"),
        ("This nation, which rivers divide, is shown here.", "country"),
        ("Identify this twentieth-century painting.", "painting"),
        ("And this one?", None),
        ("", None),
    ],
)
def test_what_a_question_wants_of_its_picture(text, kind):
    wanted = kinds_wanted(text, {name: number for number, name in enumerate(KINDS)})
    assert [KINDS[number] for number in wanted] == ([kind] if kind else [])


def test_a_world_is_not_taken_for_a_planet():
    assert kinds_wanted("Name this world.", {"planet": 0}) == []
