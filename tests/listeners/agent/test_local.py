from itertools import permutations

import numpy as np
import pytest

from podium.listeners.agent.agent import Agent
from podium.listeners.agent.local import LocalReasoner
from podium.listeners.evidence import Category, Evidence, Quantity, Series, likeliest
from podium.listeners.tools.signals.counts import Counts
from podium.listeners.tools.signals.harmony import Harmony
from podium.listeners.tools.signals.loudness import Loudness
from podium.listeners.tools.signals.order import Order
from podium.listeners.tools.signals.tempo import Tempo
from tests.listeners.agent.builders import CLIP, Told, said, sound, sounds, tool, transcript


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


def test_a_series_is_matched_too(ask):
    order = tool(Order, Series("the sounds", ("noise", "speech", "a tone")))
    choices = "Beep, hiss, talking", "Hiss, talking, beep", "Talking, beep, hiss"
    assert ask([order], "What is the sequence?", *choices).answer == "Hiss, talking, beep"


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
    tool = transcript("I want red, green and blue.")
    assert ask([tool], question, *choices).answer == choices[0]


def test_the_last_of_many_sounds_is_the_last(ask):
    heard = [sound(n, **{("dog", "cow")[n % 2]: 0.9}) for n in range(30)]
    tool = sounds(*heard, sound(30, frog=0.9))
    assert ask([tool], "Which is heard last?", "cow", "dog", "frog").answer == "frog"


def test_a_negated_question_may_ask_for_what_was_denied(ask):
    tool = transcript("I do not like tea.")
    assert ask([tool], "What does the speaker not like?", "tea", "rugby").answer == "tea"


def test_the_order_comes_from_the_tool_that_heard_those_things(ask):
    knows = {"The sound is a beep.": 0.01, "The sound is a hiss.": 0.01}
    unknown = [likeliest({**knows, f"Unknown {n}.": 0.98}, n, n + 1) for n in range(2)]
    order = tool(Order, Series("the sounds", ("noise (hiss)", "a tone (beep)")))
    reply = ask([sounds(*unknown), order], "Which is first?", "beep", "hiss")
    assert reply.log["chances"]["hiss"] > 0.9


TEMPO = tool(Tempo, Quantity("the tempo", 118, "beats per minute"))


def test_a_measurement_gets_the_nearest_number(ask):
    reply = ask([TEMPO], "How fast is it?", "About 90 BPM", "About 120 BPM", "About 180 BPM")
    assert reply.answer == "About 120 BPM"
    assert "118" in reply.thinking


@pytest.mark.parametrize(
    ("question", "choices"),
    [
        ("How many goals were scored?", ["2", "3", "118"]),
        ("How old is the driver?", ["20", "40", "120"]),
        ("Which team won?", ["The visitors", "The home side"]),
        ("Is it her birthday?", ["Yes", "No"]),
    ],
)
def test_an_unrelated_measurement_neither_answers_nor_appears(ask, question, choices):
    reply = ask([TEMPO], question, *choices)
    assert reply.thinking.endswith("is a guess.")
    assert "beats per minute" not in reply.thinking
    assert reply.log["chances"] == ask([tool(Tempo)], question, *choices).log["chances"]


@pytest.mark.parametrize(
    ("question", "choices"),
    [
        ("How fast was the car going?", ["80 km/h", "140 km/h"]),
        ("What colour is the car?", ["Red", "Blue"]),
    ],
)
def test_an_unrelated_label_neither_answers_nor_appears(ask, question, choices):
    pace = tool(Tempo, Category("the tempo is", {"slow": 0.1, "fast": 0.9}))
    reply = ask([pace, sounds(sound(dog=0.9))], question, *choices)
    assert reply.thinking.endswith("is a guess.")
    assert "% sure" not in reply.thinking


class Swayed:
    """A reader that takes the last choice if it reads `word`, and the first if it does not."""

    def __init__(self, word):
        self.word = word

    def scores(self, evidence, question, choices):
        return np.log([0.1, 0.9] if self.word in evidence else [0.9, 0.1])


def test_a_far_label_that_happens_to_sway_the_reader_gives_only_a_guess():
    pace = Category("the first section is", {"faster": 0.9, "slower": 0.1})
    agent = Agent([tool(Tempo, pace, Quantity("the tempo", 118))], LocalReasoner(Swayed("faster")))
    reply = agent.answer(CLIP, "Which runner won the race?", ["The first one", "The second one"])
    assert reply.thinking.endswith("is my best guess.")
    assert "118" not in reply.thinking


def test_choices_that_only_agree_or_disagree_do_not_hide_the_finding():
    heard = Category("the chord is", {"major": 0.1, "minor": 0.9})
    agent = Agent([tool(Harmony, heard)], LocalReasoner(Swayed("minor")))
    reply = agent.answer(CLIP, "Would you say minor, or not?", ["I would not", "I would"])
    assert "So the answer is" in reply.thinking


def test_a_trait_of_the_voice_does_not_answer_for_the_words():
    sad = Category("the speaker's emotion is", {"sad": 0.9, "happy": 0.1})
    about = "Classifies the speaker's emotion, from the sound of the voice."
    tools = [Told("emotion", about, [Evidence.of(sad, 0, 1)]), transcript("I cannot come.")]
    asked = "How does the speaker respond to the invitation?", ["Accepts", "Declines"]
    assert (
        "I cannot come." in Agent(tools, LocalReasoner(Swayed("sad"))).answer(CLIP, *asked).thinking
    )


def test_a_choice_that_the_reader_always_likes_goes_to_the_label_that_no_other_fits():
    class Partial:
        def scores(self, evidence, question, choices):
            rows = {"up": [98, 1, 1], "flat": [60, 39, 1], "down": [30, 65, 5]}
            return np.log(np.array(rows[evidence.split()[-1].strip(".")]) / 100)

    heard = Category("the harmony goes", {"up": 0.05, "flat": 0.9, "down": 0.05})
    agent = Agent([tool(Harmony, heard)], LocalReasoner(Partial()))
    choices = ["The first way", "The second way", "The third way"]
    assert agent.answer(CLIP, "Which way does the harmony go?", choices).answer == choices[1]


def test_of_several_numbers_the_one_that_is_asked_for_counts(ask):
    counts = tool(
        Counts, *(Quantity(f"the number of {x}", n) for x, n in [("beeps", 5), ("knocks", 3)])
    )
    assert ask([counts, TEMPO], "How many knocks?", "Five", "Three", "One").answer == "Three"
    assert ask([counts, TEMPO], "What is the number of beeps?", "3", "4", "5").answer == "5"


def test_a_duration_is_no_count(ask):
    length = tool(Loudness, Quantity("how long the recording lasts", 4, "seconds"))
    reply = ask([length], "Listen carefully. How many beeps can be heard in total?", "3", "4")
    assert reply.thinking.endswith("is a guess.")
    assert "So the answer is “4”" in ask([length], "How many seconds is it?", "3", "4").thinking


def test_a_quoted_phrase_is_counted_in_the_transcript(ask):
    words = transcript("Come on, come on!", "Oh, come on. It is coming on Monday.")
    assert ask([words], "How often is 'come on' said?", "2", "3", "4").answer == "3"


def test_a_number_that_is_spoken_is_read_and_not_measured(ask):
    tools = [TEMPO, transcript("We scored three goals today.")]
    assert ask(tools, "How many goals were scored?", "2", "3", "118").answer == "3"


@pytest.mark.parametrize(("heard", "answer"), [("major", "No"), ("minor", "Yes")])
def test_a_reader_that_always_leans_to_yes_still_follows_the_evidence(heard, answer):
    class Eager:
        def scores(self, evidence, question, choices):
            return np.log([0.01, 0.99] if "minor" in evidence else [0.2, 0.8])

    chances = {label: 0.9 if label == heard else 0.1 for label in ("major", "minor")}
    agent = Agent([tool(Harmony, Category("the chord is", chances))], LocalReasoner(Eager()))
    assert agent.answer(CLIP, "Is the chord minor?", ["Yes", "No"]).answer == answer


def test_a_word_that_was_said_wins_among_more_choices_than_there_are_letters(ask):
    tool = transcript("Please bring the violin.")
    choices = [f"the {colour} {thing}" for colour in ("red", "blue") for thing in "abcdefghijklmno"]
    assert ask([tool], "What should be brought?", *choices, "the violin").answer == "the violin"


def test_shuffling_the_choices_changes_nothing(ask):
    tool, orders = sounds(sound(cow=0.5, dog=0.4)), permutations(["Grass", "Bones", "Flies"])
    replies = [ask([tool], "What does it eat?", *choices) for choices in orders]
    assert len({reply.thinking for reply in replies}) == 1


def test_a_costly_tool_is_spared_when_a_cheap_one_settles_it(ask):
    tools = [transcript("Hello."), TEMPO, sounds(sound(cow=0.9))]
    assert called(ask(tools, "Which animal is it?", "cow", "dog")) == ["tempo", "sounds"]
    assert "transcript" in called(ask(tools, "Is he honest?", "Yes", "No"))


def test_it_listens_further_when_the_first_tool_supports_no_choice(ask):
    tools = [sounds(sound(rain=0.99)), transcript("I saw a frog.")]
    assert ask(tools, "Which animal is it?", "cow", "dog", "frog").answer == "frog"


def test_evidence_that_is_about_none_of_the_choices_sends_for_the_transcript(ask):
    tools = [
        Told("pitch", "Measures the voice.", [said("The voice is low and deep, around 99 Hz.")]),
        transcript("The next train goes to Moscow."),
    ]
    reply = ask(tools, "The voice refers to a city. Which?", "London", "Moscow", "Tokyo")
    assert reply.answer == "Moscow"


@pytest.mark.parametrize(
    ("found", "choices"),
    [
        (said("The water is shallow."), ["Shallow", "Deep"]),
        (said("The water is 12 metres deep."), ["10 metres", "2 metres", "50 metres"]),
        (likeliest({"It is a pond.": 0.8, "It is the sea.": 0.2}, 0, 1), ["A pond", "The sea"]),
    ],
)
def test_a_tool_that_writes_only_sentences_and_describes_itself_in_questions_works(
    ask, found, choices
):
    sonar = Told("sonar", "How deep is the water? What is under the boat?", [found])
    reply = ask([TEMPO, sonar, sounds(sound(rain=0.9))], "How deep is the water here?", *choices)
    assert reply.answer == choices[0]
    assert found.statement in reply.thinking
