import pytest

from podium.listeners.agent.quantities import could_answer, measurements, nearness, ranges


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
        ["Three", "It cannot be told"],
    ],
)
def test_choices_that_are_not_plain_quantities_are_left_to_the_reader(choices):
    assert ranges(choices) is None


def test_a_number_said_twice_is_one_measurement():
    assert measurements("There are twelve (12) knocks in C4.") == [(12, "12 knocks in")]


@pytest.mark.parametrize(
    ("phrase", "asked", "fits"),
    [
        ("12.6 seconds", "How many people talk? Two Three", False),
        ("8 s", "What's the number of speakers? 2 3", False),
        ("120 beats per minute", "How many beats are in a bar? 3 4", False),
        ("2 different speakers", "How many people talk? Two Three", True),
        ("12.6 seconds", "For how many seconds does she talk? 5 12", True),
        ("120 beats per minute", "How many BPM? 60 120", True),
        ("12.6 seconds", "How long does she talk? 5 12", True),
    ],
)
def test_a_count_is_not_answered_with_a_measure(phrase, asked, fits):
    assert could_answer(phrase, asked) is fits
