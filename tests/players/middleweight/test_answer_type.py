import pytest

pytest.importorskip("onnxruntime")

from podium.players.middleweight.answer_type import clue_strength, kind_wanted

KINDS = """man country city work artist animal painting structure person body capital title flag
century paintings"""


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Name the painter of this work.", "artist"),
        ("Who made this?", "person"),
        ("This bridge stands in which Australian city?", "city"),
        ("Give the title of this canvas.", "painting"),
        ("What kind of mammal is shown here?", "animal"),
        ("Name this flag's country.", "country"),
        ("What is this nation's capital?", "capital"),
        ("Identify these countries.", "country"),
        ("What body of water is marked?", "body"),
        ("Give this painting's title.", "painting"),
        ("Name these twentieth-century paintings.", "painting"),
        ("And this one?", None),
        ("", None),
    ],
)
def test_what_a_question_wants_of_its_picture(text, kind):
    kinds = {name: number for number, name in enumerate(KINDS.split())}
    assert kind_wanted(text, kinds) == kinds.get(kind)


def test_a_request_to_look_is_no_clue():
    assert clue_strength("Name the country shown on this map.") == 0
    assert clue_strength("Hiram Bingham publicised this Inca citadel above the Urubamba.") == 1
