"""Model-written questions. The tools were developed on `PRACTICE`, and not on `FRESH`.

Each topic has several questions and several ways to word its choices, which are mixed freely.
"""

from typing import NamedTuple

NUMBERS = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen"),
    *("eighteen", "nineteen"),
)


class Wording(NamedTuple):
    """Alternatives are split at `|`. `choices` are in the order of the topic's `KEYS`."""

    questions: str
    choices: tuple[str, ...] = ("",)


KINDS = ("tone", "noise", "speech", "music", "knock")
KEYS = dict.fromkeys(("first", "last", "after", "sequence"), KINDS) | {
    "speed": ("slow", "fast"),
    "tempo change": ("speeds up", "slows down", "steady"),
    "direction": ("rises", "falls", "stays"),
    "contour": ("rises", "falls", "rises and then falls", "falls and then rises"),
    "chord": ("major", "minor"),
    "metre": ("3/4", "4/4", "5/4"),
    **dict.fromkeys(("faster", "higher", "syncopated"), ("first", "second")),
    **dict.fromkeys(("transposed", "oddball", "rhythm"), ("same", "different")),
}

_KINDS = ("A beep|Static|Speech|Music|Knocking", "A tone|White noise|A voice|A melody|Knocks")
_PLACES = ("The first|The second", "First clip|Second clip", "The first one|The second one")
PRACTICE = {
    "count": Wording(
        "How many {things} are there?|Count the {things} in the clip."
        "|What is the number of {things} that you hear?|How many times does the sound repeat?",
        ("{digits}", "{word}", "{digits} times"),
    ),
    "first": Wording("Which sound comes first?|What do you hear at the beginning?", _KINDS),
    "last": Wording("Which sound is heard last?|How does the recording end?", _KINDS),
    "after": Wording("What comes right after {first}?|Which sound follows {first}?", _KINDS),
    "sequence": Wording("In what order do the sounds occur?|Which sequence is correct?", _KINDS),
    "bpm": Wording(
        "What is the tempo?|About how many beats per minute is this?",
        ("{digits} BPM", "About {digits}"),
    ),
    "speed": Wording(
        "Is the tempo fast or slow?|How would you describe the pace of the beat?",
        ("Slow|Fast", "Slow and relaxed|Quick and lively"),
    ),
    "tempo change": Wording(
        "How does the tempo change?|What happens to the speed of the beat over time?",
        ("It speeds up|It slows down|It stays the same", "Accelerating|Decelerating|Constant"),
    ),
    "faster": Wording(
        "Which of the two parts is faster?|Which one has the slower tempo?~", _PLACES
    ),
    "direction": Wording(
        "Does the pitch go up or down?|What happens to the pitch?|Which way do the notes go?"
        "|Is the sound getting higher or lower?|How does the frequency change over the clip?",
        ("Up|Down|Neither", "It rises|It falls|It stays the same", "Ascending|Descending|Flat"),
    ),
    "higher": Wording("Which note is higher?|Which of the two has the lower pitch?~", _PLACES),
    "said": Wording(
        "Which {subject} is mentioned?|What {subject} does the speaker name?"
        "|The voice refers to a {subject}. Which?|What {subject} did you hear?"
    ),
    "instrument": Wording("Which instrument is playing?|What is this played on?"),
    "contour": Wording(
        "What is the shape of the melody?|Which best describes the melodic contour?",
        (
            "Ascending|Descending|Arch|Inverted arch",
            "It rises|It falls|It rises, then falls|It falls, then rises",
            "Up|Down|Up then down|Down then up",
        ),
    ),
    "chord": Wording(
        "Is the chord major or minor?|What is the quality of this chord?",
        ("Major|Minor", "A major chord|A minor chord"),
    ),
    "transposed": Wording(
        "Is the second melody the same as the first, in another key?"
        "|Two melodies are played. Is one a transposition of the other?",
        ("Yes|No", "Yes, the same melody|No, different melodies"),
    ),
    "oddball": Wording(
        "Are the two melodies exactly the same?|Does one of the two melodies have a wrong note?~",
        ("Yes|No",),
    ),
    "rhythm": Wording(
        "Do the two drum patterns have the same rhythm?|Are the two rhythms identical?",
        ("Yes|No", "Same|Different"),
    ),
    "syncopated": Wording(
        "Which drum pattern is more syncopated?|Which excerpt has more off-beat accents?",
        (*_PLACES, "Pattern 1|Pattern 2"),
    ),
    "key": Wording("What key is this in?"),
    "metre": Wording("What is the time signature?", ("3/4|4/4|5/4",)),
}

_KINDS = (
    "An electronic tone|A hissing noise|Someone speaking|A short tune|Tapping",
    "Beeping|A burst of noise|Talking|An instrument playing|Knocking on a door",
)
_PLACES = ("The first excerpt|The second excerpt", "First|Second", "The earlier one|The later one")
FRESH = {
    "count": Wording(
        "Listen carefully. How many {things} can be heard in total?|Give the total of {things}."
        "|The recording contains some {things}. How many?",
        ("{digits}", "{word}", "Exactly {word}"),
    ),
    "first": Wording("What opens the clip?|Of these, which is heard before the others?", _KINDS),
    "last": Wording("What is the final thing you hear?|Which of these closes the clip?", _KINDS),
    "after": Wording("After {first}, what is heard next?|What is the second sound?", _KINDS),
    "sequence": Wording("Put the sounds in order.|From start to finish, what is heard?", _KINDS),
    "bpm": Wording(
        "Estimate the BPM of this recording.|Which metronome marking fits best?",
        ("Roughly {digits} beats per minute", "{digits}"),
    ),
    "speed": Wording(
        "At what kind of speed is this played?|Is this a brisk beat or a leisurely one?",
        ("Leisurely|Brisk", "A slow tempo|A fast tempo"),
    ),
    "tempo change": Wording(
        "Does the pulse keep its pace?|Compare the speed at the end with the speed at the start.",
        ("It gets quicker|It gets slower|It does not change", "Accelerando|Ritardando|Steady"),
    ),
    "faster": Wording("You hear two beats. Which is quicker?|Which passage is slower?~", _PLACES),
    "direction": Wording(
        "Where is the pitch heading?|What trend does this sound follow, from low to high or not?"
        "|From start to finish, what does the tone do?",
        ("Higher|Lower|No change", "It climbs|It drops|It holds steady", "Upward|Downward|Level"),
    ),
    "higher": Wording("Two notes sound. Which is pitched higher?|Which sounds deeper?~", _PLACES),
    "said": Wording(
        "Which {subject} comes up in the sentence?|Name the {subject} in this recording."
        "|According to the voice, which {subject} is it?|Which of these words is uttered?"
    ),
    "instrument": Wording("Identify the instrument.|What is the musician playing here?"),
    "contour": Wording(
        "How does the tune move overall?|Pick the outline that this phrase traces.",
        (
            "Steadily upward|Steadily downward|Upward, then back down|Downward, then back up",
            "Rising|Falling|Rising then falling|Falling then rising",
        ),
    ),
    "chord": Wording(
        "What kind of triad is sounded?|Classify the harmony that you hear.",
        ("Major triad|Minor triad", "It is major|It is minor"),
    ),
    "transposed": Wording(
        "Apart from starting pitch, how do the two tunes relate?|Compare the two phrases.",
        ("One tune, shifted in pitch|Two unrelated tunes", "Same melody in a new key|A new melody"),
    ),
    "oddball": Wording(
        "A phrase is played twice. What do you notice?|Was the repeat faithful?",
        ("Both are identical|One has a sour note", "Nothing changed|A note was altered"),
    ),
    "rhythm": Wording(
        "Does the drummer repeat the groove after the pause?|Do both beats match?",
        ("Yes|No", "They match|They differ"),
    ),
    "syncopated": Wording(
        "In which groove is the syncopation stronger?|Which beat is less syncopated?~", _PLACES
    ),
    "key": Wording("Name the key of the progression."),
    "metre": Wording("How are the beats grouped?", ("In threes|In fours|In fives",)),
}


def ask(sampler, case, wordings):
    """A question, its choices and its answer. A `~` after a question asks for the opposite."""
    questions, styles = wordings[case.topic]
    question, style = sampler.pick(questions.split("|")), sampler.pick(styles)
    slots = dict(case.slots)
    if case.topic in ("count", "bpm"):
        step = 1 if case.topic == "count" else 25
        lowest = case.truth - step * sampler.pick(range(min(4, (case.truth - 1) // step)))
        values = [case.truth, *sorted({*range(lowest, lowest + 4 * step, step)} - {case.truth})]
        choices = [style.format(digits=n, word=NUMBERS[n % 20].capitalize()) for n in values]
    elif case.topic not in KEYS:
        choices = [choice[0].upper() + choice[1:] for choice in case.truth]
    elif KEYS[case.topic] is KINDS:
        names = dict(zip(KINDS, style.split("|"), strict=True))
        choices = _orders(sampler, case, [names[kind] for kind in case.truth])
        slots["first"] = names[case.truth[0]].lower()
    else:
        choices = style.split("|")
        right = KEYS[case.topic].index(case.truth) ^ question.endswith("~")
        choices.insert(0, choices.pop(right))
    return question.rstrip("~").format(**slots), sampler.some(choices, len(choices)), choices[0]


def _orders(sampler, case, heard):
    a, b, c = heard
    if case.topic == "sequence":
        wrong = sampler.some([(a, c, b), (b, a, c), (b, c, a), (c, a, b), (c, b, a)], 3)
        joint = sampler.pick([", ", ", then "])
        return [joint.join(order).capitalize() for order in [heard, *wrong]]
    return {"first": [a, b, c], "after": [b, a, c], "last": [c, a, b]}[case.topic]
