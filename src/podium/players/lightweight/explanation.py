"""Saying which of a question's own words led to an answer."""

from collections import defaultdict
from math import log1p

from .index import Answer, count_between
from .reading import Reading

_CLUES_NAMED = 3
_PHRASE_WORDS = 6
_PUNCTUATION = ".,;:!?\"“”‘’'()[]"


def telling_phrases(reading: Reading, answer: Answer) -> list[str]:
    """The phrases that say the most for the answer, the strongest first."""
    weights: defaultdict[tuple[int, int], float] = defaultdict(float)
    joined: set[tuple[int, int]] = set()
    for cue in reading.cues:
        if cue.first and (count := count_between(cue.term.clues, answer.start, answer.end)):
            first, last = cue.heard[0].word, cue.heard[-1].word
            lift = count / len(cue.term.clues) * len(reading.index.owners)
            weights[cue.sentence, last] += log1p(0.1 * lift / (answer.end - answer.start + 30))
            if cue.pair:
                joined.update((cue.sentence, word) for word in range(first, last))

    phrases: dict[str, float] = {}
    for number, sentence in enumerate(reading.sentences):
        words: list[str] = []
        weight = 0.0
        for place, word in enumerate(sentence):
            words.append(word.written)
            weight += weights.get((number, place), 0.0)
            pause = word.written[-1] in ",;:" or len(words) == _PHRASE_WORDS
            if (number, place) not in joined or pause:
                if weight:
                    phrases[" ".join(words).strip(_PUNCTUATION)] = weight
                words, weight = [], 0.0
    best = sorted(phrases, key=phrases.__getitem__, reverse=True)[:_CLUES_NAMED]
    return [phrase for phrase in best if phrases[phrase] >= phrases[best[0]] / 5]


def explain(reading: Reading, answer: Answer, runner_up: str | None) -> str:
    quoted = [f"“{phrase}”" for phrase in telling_phrases(reading, answer)]
    if not quoted:
        reason = f"Nothing in this part points to {answer.name}; it fits what was read before"
    elif len(quoted) == 1:
        reason = f"The clue {quoted[0]} points to {answer.name}"
    else:
        reason = f"The clues {', '.join(quoted[:-1])} and {quoted[-1]} point to {answer.name}"
    said = [reason] if runner_up is None else [reason, f"The next best guess is {runner_up}"]
    return " ".join(each if each.endswith((".", "!", "?")) else f"{each}." for each in said)
