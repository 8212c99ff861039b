import pytest

from podium.listeners.agent.quantities import nearness, ranges


@pytest.mark.parametrize(
    ("value", "choices"),
    [
        (3, ["three", "two", "thirteen"]),
        (2, ["Twice", "Once", "3 times"]),
        (0, ["None", "One", "Two"]),
        (21, ["twenty-one", "twenty", "one"]),
        (118, ["100-120 BPM", "121–140 BPM", "60 to 99 BPM"]),
        (5, ["More than 4", "4", "3"]),
        (4, ["4", "More than 4", "Fewer than 4"]),
        (9, ["5 or more", "4", "3"]),
        (990, ["1,000 Hz", "440 Hz", "100 Hz"]),
        (990, ["1 kHz", "440 Hz", "4 kHz"]),
        (70, ["Slow (60 BPM)", "Fast (140 BPM)"]),
        (2.4, ["2.5s", "2s", "25s"]),
        (3, ["About 3", "Exactly 5"]),
        (28, ["30 seconds", "1 minute", "10 seconds"]),
    ],
)
def test_the_first_choice_is_the_nearest(value, choices):
    assert nearness(value, ranges(choices)).argmax() == 0


@pytest.mark.parametrize(
    "choices",
    [
        ["3/4", "4/4"],
        ["C4", "A3"],
        ["The first one", "The second one"],
        ["2 dogs", "2 cats"],
        ["2 dogs", "3 cats"],
        ["6:30", "7:15"],
        ["Part 1", "Part 2"],
        ["Number one", "Number two"],
        ["Three", "It cannot be told"],
    ],
)
def test_choices_that_are_not_plain_quantities_are_left_to_the_reader(choices):
    assert ranges(choices) is None
