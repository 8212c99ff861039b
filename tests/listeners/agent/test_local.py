from itertools import permutations

import pytest

from podium.listeners.agent.agent import Agent
from podium.listeners.agent.local import LocalReasoner
from podium.listeners.evidence import likeliest
from tests.listeners.agent.builders import CLIP, Told, said, sound, sounds


@pytest.fixture
def ask(reader):
    def run(tools, question, *choices):
        return Agent(tools, LocalReasoner(reader)).answer(CLIP, question, choices)

    return run


def called(reply):
    return [call["tool"] for call in reply.log["calls"]]


@pytest.mark.parametrize(
    ("heard", "answer"), [("cow", "A dairy barn"), ("frog", "A lily pond"), ("dog", "A kennel")]
)
def test_the_answer_follows_the_sound_through_knowledge_of_the_world(ask, heard, answer):
    choices = "A dairy barn", "A lily pond", "A kennel"
    reply = ask([sounds(sound(**{heard: 0.95}))], "Where does this animal live?", *choices)
    assert reply.answer == answer


def test_a_second_thought_answers_when_the_first_is_no_choice(ask):
    reply = ask([sounds(sound(cow=0.6, frog=0.3))], "What is it?", "Dog", "Frog", "Rain")
    assert reply.answer == "Frog"


@pytest.mark.parametrize(
    "question", ["Which of these is not heard?", "All of these occur except which?"]
)
def test_a_negated_question_gets_what_was_not_heard(ask, question):
    tool = sounds(sound(0, dog=0.9), sound(2, rain=0.9))
    assert ask([tool], question, "A dog", "A cow", "Rain").answer == "A cow"


def test_an_aside_with_not_in_it_negates_nothing(ask):
    question = "Do not guess. Which animal is this?"
    assert ask([sounds(sound(dog=0.9))], question, "dog", "cow").answer == "dog"


THREE = sounds(sound(0, rain=0.9), sound(2, cow=0.5, dog=0.4), sound(4, chainsaw=0.9))


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Which sound opens the clip?", "Rainfall"),
        ("Which of the following is heard second?", "A barking dog"),
        ("What is in the middle?", "A barking dog"),
        ("What does the recording end with?", "A chainsaw"),
        ("What comes right after the rain?", "A barking dog"),
        ("What is heard just before the last sound?", "A barking dog"),
        ("What precedes the dog?", "Rainfall"),
        ("Which is heard before the others?", "Rainfall"),
        ("Which comes after everything else?", "A chainsaw"),
    ],
)
def test_a_place_in_the_order_is_found(ask, question, answer):
    assert ask([THREE], question, "Rainfall", "A barking dog", "A chainsaw").answer == answer


@pytest.mark.parametrize("joint", [", ", ", then ", " -> ", " followed by "])
def test_the_order_of_sounds_is_matched_part_by_part(ask, joint):
    choices = [joint.join(parts) for parts in permutations(["rain", "dog", "chainsaw"])]
    assert ask([THREE], "In what order?", *choices).answer == choices[0]


def test_an_order_that_a_tool_puts_in_one_sentence_is_matched_too(ask):
    tool = Told(
        "order", "Order.", [said("They come in this order: noise, then speech, then a tone.")]
    )
    choices = "Beep, hiss, talking", "Hiss, talking, beep", "Talking, beep, hiss"
    assert ask([tool], "What is the sequence?", *choices).answer == "Hiss, talking, beep"


@pytest.mark.parametrize(
    ("question", "choices"),
    [
        ("Which colour is mentioned second?", ["green", "red", "blue"]),
        ("What is the second word?", ["want", "green", "red"]),
        ('Which colour is said after "green"?', ["blue", "red", "yellow"]),
        ("Which word comes before the word 'and'?", ["green", "red", "blue"]),
        (
            "In what order are they said?",
            ["red, green, blue", "blue, green, red", "green, red, blue"],
        ),
    ],
)
def test_the_order_of_words_is_read_from_the_transcript(ask, question, choices):
    tool = Told("transcript", "Words.", [said('The speaker says: "I want red, green and blue."')])
    assert ask([tool], question, *choices).answer == choices[0]


def test_the_last_of_many_sounds_is_the_last(ask):
    heard = [sound(n, **{("dog", "cow")[n % 2]: 0.9}) for n in range(30)]
    tool = sounds(*heard, sound(30, frog=0.9))
    assert ask([tool], "Which is heard last?", "cow", "dog", "frog").answer == "frog"


def test_a_negated_question_may_ask_for_what_was_denied(ask):
    tool = Told("transcript", "Words.", [said('The speaker says: "I do not like tea."')])
    assert ask([tool], "What does the speaker not like?", "tea", "rugby").answer == "tea"


def test_the_order_comes_from_the_tool_that_heard_those_things(ask):
    knows = {"The sound is a beep.": 0.01, "The sound is a hiss.": 0.01}
    unknown = [likeliest({**knows, f"Unknown {n}.": 0.98}, n, n + 1) for n in range(2)]
    order = Told("order", "Which is first?", [said("In order: noise (hiss), then a tone (beep).")])
    reply = ask(
        [Told("sounds", "Which is first?", unknown), order], "Which is first?", "beep", "hiss"
    )
    assert reply.log["chances"]["hiss"] > 0.9


def test_a_measurement_gets_the_nearest_number(ask):
    tool = Told("tempo", "Tempo.", [said("The tempo is about 118 beats per minute.")])
    reply = ask([tool], "How fast is it?", "About 90 BPM", "About 120 BPM", "About 180 BPM")
    assert reply.answer == "About 120 BPM"
    assert "118" in reply.thinking


def test_of_several_numbers_the_one_that_is_asked_for_counts(ask):
    heard = [said("The number of words said is 5."), said('The word "go" is said 3 times.')]
    tool = Told("transcript", "Words.", heard)
    assert ask([tool], 'How many times is "go" said?', "Five", "Three", "Once").answer == "Three"
    assert ask([tool], "What is the number of words?", "3", "4", "5").answer == "5"


def test_a_word_that_was_said_wins_among_more_choices_than_there_are_letters(ask):
    tool = Told("transcript", "Words.", [said('The speaker says: "Please bring the violin."')])
    choices = [f"the {colour} {thing}" for colour in ("red", "blue") for thing in "abcdefghijklmno"]
    assert ask([tool], "What should be brought?", *choices, "the violin").answer == "the violin"


def test_shuffling_the_choices_changes_nothing(ask):
    tool, orders = sounds(sound(cow=0.5, dog=0.4)), permutations(["Grass", "Bones", "Flies"])
    replies = [ask([tool], "What does it eat?", *choices) for choices in orders]
    assert len({reply.thinking for reply in replies}) == 1


TOOLS = {
    "tempo": "What is the tempo? Is the beat fast or slow?",
    "sonar": "How deep is the water under the boat?",
    "sounds": "Which animal makes the sound?",
    "transcript": "What does the speaker say?",
}


def kit(**evidence):
    return [Told(name, text, evidence.get(name, [said("Hm.")])) for name, text in TOOLS.items()]


def test_only_the_tool_whose_description_suits_the_question_is_called(ask):
    tools = kit(sonar=[said("The water is deep.")])
    assert called(ask(tools, "How deep is the lake here?", "Shallow water", "Deep")) == ["sonar"]


def test_a_question_that_suits_no_tool_gets_the_words_and_the_sounds(ask):
    assert {"transcript", "sounds"} <= set(called(ask(kit(), "Is he honest?", "Yes", "No")))


def test_it_listens_further_when_the_first_tool_supports_no_choice(ask):
    tools = kit(sounds=[sound(rain=0.99)], transcript=[said('The speaker says: "I saw a frog."')])
    reply = ask(tools, "Which animal is it?", "cow", "dog", "frog")
    assert (called(reply)[0], reply.answer) == ("sounds", "frog")


def test_evidence_that_is_about_none_of_the_choices_sends_for_the_transcript(ask):
    question = "The voice refers to a city. Which?"
    tools = [
        Told("pitch", question, [said("The voice is low and deep, around 99 Hz.")]),
        Told("transcript", "Words.", [said("Someone says: “The next train goes to Moscow.”")]),
    ]
    reply = ask(tools, question, "London", "Moscow", "Tokyo")
    assert (called(reply), reply.answer) == (["pitch", "transcript"], "Moscow")
