"""Saying which of a question's own words led to an answer."""

from collections import defaultdict
from collections.abc import Sequence
from math import log1p

from .index import Answer, count_between
from .query import Query

_CLUES_NAMED = 3
_PHRASE_WORDS = 6
_WORTH_A_MENTION = 0.1
_PUNCTUATION = ".,;:!?\"“”‘’'()[]"


def key_phrases(query: Query, answer: Answer) -> list[str]:
    """The phrases that say the most for the answer, the strongest first."""
    weights: defaultdict[tuple[int, int], float] = defaultdict(float)
    joined: set[tuple[int, int]] = set()
    for keyword in query.keywords:
        if keyword.first and (count := count_between(keyword.term.clues, answer.start, answer.end)):
            first, last = keyword.tokens[0].word, keyword.tokens[-1].word
            lift = count / len(keyword.term.clues) * len(query.index.owners)
            weights[keyword.sentence, last] += log1p(0.1 * lift / (answer.end - answer.start + 30))
            if keyword.pair:
                joined.update((keyword.sentence, word) for word in range(first, last))

    phrases: dict[str, float] = {}
    for number, sentence in enumerate(query.sentences):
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


def reason_for(query: Query, answer: Answer) -> str:
    quoted = [f"“{phrase}”" for phrase in key_phrases(query, answer)]
    if not quoted:
        return f"Nothing in this part points to {answer.name}; it fits what was read before"
    if len(quoted) == 1:
        return f"The clue {quoted[0]} points to {answer.name}"
    return f"The clues {', '.join(quoted[:-1])} and {quoted[-1]} point to {answer.name}"


def explain(reason: str, guesses: Sequence[tuple[str, float]]) -> str:
    """The reason for the best guess, and the runner-up if that has a fair chance."""
    rivals = [name for name, confidence in guesses[1:] if confidence >= _WORTH_A_MENTION]
    said = [reason, f"The next best guess is {rivals[0]}"] if rivals else [reason]
    return " ".join(each if each.endswith((".", "!", "?")) else f"{each}." for each in said)
