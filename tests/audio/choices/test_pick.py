import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from podium.audio import pick_choice, read_benchmark

CASES = Path(__file__).with_name("choices.jsonl").read_text(encoding="utf-8").splitlines()
BAND = ["A violin", "A cello", "A flute", "A trumpet"]
NOTES = ["B", "A", "D", "C"]


@pytest.mark.parametrize("case", list(map(json.loads, CASES)), ids=lambda case: case["kind"])
def test_every_listed_case_is_right(case):
    picked = pick_choice(case["prediction"], case["choices"]).choice
    assert (picked == case["answer"]) == case["correct"]


@pytest.mark.parametrize(
    "prediction",
    [
        *("c", "(c)", "[C]", "C.", "C)", "**C**", "Ｃ", "'C'", "Option C", "option c."),
        *("Answer: C", "Final answer: **(C)**", "The correct answer is C", "I choose C."),
        *("It's C.", "I think it is C", "C is correct", "答案是C", "答案：C。", "\\boxed{C}"),
        *("The answer is C because it is breathy.", "The tone is breathy and high.\nC"),
        *("The answer is C. The tone is breathy and high.", "C\nThe tone is breathy."),
        *("(C) A flute", "C: a flute", "C - A flute", "C A flute", "A flute (C)", "C. flute"),
        *("a FLUTE!", "It must be a flute.", "The answer is A flute", "No doubt a flute"),
        *("I am not sure, but a flute.", "Without a doubt a flute", "No, a flute."),
        *("The one that does not use strings is a flute", "A flute, not that I am sure"),
        "<think>A cello? Or (B)?</think>\nA flute",
        "A cello has strings. <answer> C </answer>",
        "<answer>\\boxed{\\text{A flute}}</answer>",
        '{"answer": "A flute"}',
        '{"answer": "C"}',
        *("C. The tone is breathy and high.", "The answer to the question is C.", "__A flute__"),
        "C. A flute. I can hear the breath.",
    ],
)
def test_a_choice_can_be_given_in_many_ways(prediction):
    assert pick_choice(prediction, BAND).choice == "A flute"


@pytest.mark.parametrize(
    ("reason", "prediction"),
    [
        (reason, prediction)
        for reason, predictions in {
            "names several choices": [
                *("C or D", "A or C", "C, D", "(C) or (D)", "C/D", "The answer is C and D."),
                *("A flute or cello", "A flute and a cello"),
                *("<answer>C</answer><answer>D</answer>", "Either C or D"),
            ],
            "negates the choice": [
                *("Not a flute", "It isn’t a flute.", "I don't think it is a flute"),
                *("It is not the sound of a flute", "Anything but a flute", "A flute is wrong"),
                *("The answer is not (C)", "Not option C", "A flute? No.", "不是 a flute"),
                "It can't be a flute",
            ],
            "has a letter that disagrees with its text": [
                *("B) A flute", "A flute (B)", "A. flute", "C. A trombone", "E. A flute"),
                *("The answer is B: a flute", "Option B, a flute", "A flute or D"),
            ],
            "names no choice": ["E", "A trombone", "C major", "Flutes", "Speaker C", "?", "I"],
            "gives no answer": ["", " \n", "<answer></answer>", "<think>It may be a flute"],
        }.items()
        for prediction in predictions
    ],
)
def test_a_prediction_that_picks_nothing_says_why(reason, prediction):
    pick = pick_choice(prediction, BAND)
    assert (pick.choice, pick.reason) == (None, reason)


@pytest.mark.parametrize(
    ("choices", "prediction", "picked"),
    [
        (BAND, "A B C D", None),
        (BAND, "C D", None),
        (NOTES, "a.", "A"),
        (NOTES, "The answer is A.", "A"),
        (NOTES, "I hear a low D", "D"),
        (NOTES, "Option A", "B"),
        (NOTES, "B. A", "A"),
        (NOTES, "(C) D", "D"),
        (NOTES, "A. D", None),
        (NOTES, "A or D", None),
        (NOTES, "C sharp", None),
        (["C major", "C# major"], "It is in C♯ major.", "C# major"),
        (["C major", "C# major"], "C-sharp major", "C# major"),
        (["B minor", "B♭ minor"], "Bb minor", "B♭ minor"),
        (["A major", "A minor", "C major"], "The key is A minor.", "A minor"),
        (["CM7", "Cm7"], "The chord is Cm7.", "Cm7"),
        (["CM7", "Cm7"], "cm7", None),
        (["5 seconds", "1 second"], "1.5 seconds", None),
        (["1", "2", "5"], "1.5", None),
        (["1", "2", "3"], "I count 2.", "2"),
        (["1", "2", "3"], "12", None),
        (["1", "2", "3"], "2-3", None),
        (["3 dB", "-3 dB"], "About −3 dB", "-3 dB"),
        (["3/4", "4/4", "4"], "It is in 3/4.", "3/4"),
        (["> 5", "< 5"], "It is < 5", "< 5"),
        (["Male", "Female"], "The speaker is female.", "Female"),
        (["Man", "Woman"], "A woman", "Woman"),
        (["Speech", "Music"], "non-speech", None),
        (["Yes", "No"], "No, it is not.", "No"),
        (["Yes", "No"], "Yes, there is no echo.", "Yes"),
        (["Yes", "No"], "The answer is no because it stops.", "No"),
        (["Yes", "No"], "Yes and no", None),
        (["Yes", "No"], "No audio was provided.", None),
        (["Raining", "Not raining"], "It is not raining.", "Not raining"),
        (["Raining", "Not raining"], "Not raining (B)", "Not raining"),
        (["Raining", "Not raining"], "It isn't raining.", None),
        (["Left", "Cannot tell"], "(B) Cannot tell", "Cannot tell"),
        (["Hockey", "Ice hockey"], "Ice hockey or hockey", None),
        (["Dog", "Cat", "Dog and cat"], "Both: dog and cat.", "Dog and cat"),
        (["Dog", "Cat", "Dog "], "C. Dog", "Dog"),
        (["Dog", "Cat", "Dog"], "A or C", "Dog"),
        (["Dog", "Cat", ""], "C", None),
        (["Dog", "Cat", ""], "", None),
        (["鼓", "笛子"], "答案是笛子。", "笛子"),
        (["鼓", "笛子"], "不是笛子", None),
        (["鼓", "笛子"], "鼓和笛子", None),
        (["Скрипка", "Флейта"], "Это флейта.", "Флейта"),
        (["Café", "Bar"], "In a cafe\u0301", "Café"),
    ],
)
def test_choices_that_look_alike_are_told_apart(choices, prediction, picked):
    assert pick_choice(prediction, choices).choice == picked


@given(st.text("ABab().,: \n<>/-#ßİnot"), st.lists(st.text("ABab. #", max_size=4), max_size=6))
def test_any_text_picks_a_real_choice_or_none(prediction, choices):
    picked = pick_choice(prediction, choices).choice
    assert picked is None or (picked and picked in map(str.strip, choices))


def test_every_real_choice_is_found_in_a_sentence_and_after_its_letter(data):
    for item in read_benchmark(data / "mmar" / "MMAR-meta.jsonl").items:
        for letter, choice in zip("ABCDEF", filter(None, item.choices), strict=False):
            assert pick_choice(f"The answer is {choice}.", item.choices).choice == choice
            assert pick_choice(f"({letter}) {choice}", item.choices).choice == choice
            assert pick_choice(f"It is not {choice}", item.choices).choice != choice


@pytest.mark.parametrize(
    ("prediction", "choice"),
    [
        ("I think B", "Violin"),
        ("Therefore, B.", "Violin"),
        ("I'd go for B", "Violin"),
        ("I don't think B", None),
        ("I think B or A", None),
        ("I think a violin", "Violin"),
        ("So a violin.", "Violin"),
    ],
)
def test_a_letter_may_follow_a_word_of_conclusion(prediction, choice):
    assert pick_choice(prediction, ["Piano", "Violin"]).choice == choice
