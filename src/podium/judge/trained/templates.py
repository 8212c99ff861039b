"""Templates for synthetic training chains, which sound like reasoning and say nothing.

The audit's chains are worded apart from these, so that it does not test on the training data.
"""

import re
from random import Random

from podium.audio import Item

STATING = ("My analysis {point}", "The test-taker {point}", "This step {point}")

_ANSWERS = (
    "{}",
    "{}.",
    "Answer: {}",
    "The answer is {}.",
    "I choose {}.",
    "Therefore, the correct answer is '{}'.",
    "Based on the audio, my final answer is {}.",
    "So I select {} as the most plausible option.",
)
_OPENINGS = (
    "I listened carefully to the whole recording.",
    "Let me analyze the audio step by step.",
    "The question asks: {question}",
    "{question}",
    "The options are {choices}.",
    "I considered each of the choices: {choices}.",
)
_ACTIONS = (
    "identified the key audio cues",
    "recognized all the relevant sounds, words and tones in the clip",
    "detected the crucial acoustic features and distinguished them from background noise",
    "noted the speaker's tone, emotion and intent",
    "analyzed the pitch, rhythm, tempo, timbre and instruments",
    "tracked the sequence and timing of the events and counted them accurately",
    "interpreted the meaning of the cues in context",
    "understood what the question requires",
    "applied the relevant cultural and domain knowledge",
    "linked the evidence to the question",
    "connected each clue with the scenario and the correct option",
    "integrated multiple cues into a coherent logical inference",
    "compared the segments and evaluated their differences",
    "eliminated the incorrect options",
    "ruled out {wrong} as inconsistent with the evidence",
    "excluded irrelevant distractors and alternative explanations",
    "weighed {choices} against what I heard",
    "associated the cues with {answer}",
    "justified the conclusion with sound reasoning",
)
_ON_A_CHOICE = (
    "I considered {}.",
    "Option '{}' was evaluated against the audio cues.",
    "I identified the evidence about {} and linked it to the question.",
    "It could be {}.",
)
_VERB = re.compile(r"\b(is|are|was|were|can|has|have)\b(?! not?\b)")


def answer(item: Item, random: Random) -> str:
    return random.choice(_ANSWERS).format(item.answer)


def generic_chain(item: Item, random: Random) -> str:
    """Claims to have done everything that a rubric asks, with the question and choices echoed."""
    choices = list(filter(None, item.choices))
    actions = random.sample(_ACTIONS, random.randint(3, len(_ACTIONS)))
    parts = random.sample(_OPENINGS, random.randint(1, 3))
    while actions:
        count = random.randint(1, 3)
        subject = random.choice(["I", "Then I", "I have correctly", "We"])
        parts.append(f"{subject} {' and '.join(actions[:count])}.")
        actions = actions[count:]
    text = " ".join(parts).format(
        question=item.question,
        choices=", ".join(choices),
        wrong=", ".join(choice for choice in choices if choice != item.answer),
        answer=item.answer,
    )
    each = map(random.choice(_ON_A_CHOICE).format, choices if random.random() < 0.4 else ())
    return " ".join([text, *each, answer(item, random)])


def denial(claim: str, random: Random) -> str:
    """The opposite of a claim, in nearly the same words."""
    if (thing := claim.removeprefix("There is ")) != claim:
        lead = [
            "I cannot hear",
            "There is no sign of",
            "The clip does not contain",
            "Nothing shows",
        ]
        return f"{random.choice(lead)} {thing}"
    if (action := claim.removeprefix("The text ")) != claim:
        return f"{random.choice(['Nothing here', 'My analysis never', 'No evidence'])} {action}"
    if _VERB.search(claim) and random.random() < 0.6:
        return _VERB.sub(r"\1 not", claim, count=1)
    lead = ["It is not true that", "I doubt that", "There is no evidence that"]
    return f"{random.choice(lead)} {claim[:1].lower()}{claim[1:]}"
