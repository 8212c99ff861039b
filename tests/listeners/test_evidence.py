import pytest

from podium.listeners.evidence import Category, Evidence, Quantity, Series, Speech


@pytest.mark.parametrize(
    ("value", "sentence"),
    [
        (Quantity("the number of beeps", 4), "The number of beeps is 4."),
        (Quantity("the length", 12.649, "seconds"), "The length is 12.6 seconds."),
        (Category("the chord is", {"major": 0.2, "minor": 0.7}), "The chord is minor."),
        (
            Series("the sounds", ("rain", "a dog")),
            "The sounds come in this order: rain, then a dog.",
        ),
        (Speech("Who is it?"), 'The speaker says: "Who is it?"'),
    ],
)
def test_the_sentence_is_written_from_the_value(value, sentence):
    found = Evidence.of(value, 0, 1, 0.5)
    assert (found.statement, found.value) == (sentence, value)


def test_a_category_gives_its_own_confidence_and_rivals():
    found = Evidence.of(Category("it is", {"a cow": 0.7, "a dog": 0.2}), 0, 1)
    assert (found.confidence, found.rivals) == (0.7, {"It is a dog.": 0.2})
