"""The type of answer that a question wants of its picture: the painting, or its painter.

Grammar finds the request. What its nouns ask for is learnt from the training questions, by
`benchmarks/answer_types.py`.
"""

import json
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

from podium.players.lightweight.text import (
    DEMONSTRATIVES,
    Sentence,
    Word,
    is_command,
    read_sentences,
)

LEARNT = Path(__file__).with_name("answer_types.json")
"""Nouns from the commonest, each with the kinds of answer that it asks for."""

WHO = "who"
_INTERROGATIVES = ("what", "which")
_REACH = 8


def kinds_wanted(text: str, kinds: Mapping[str, int]) -> list[int]:
    """In "name the painter of this work" it is the painter, since `this` may be the picture."""
    learnt, found = _learnt(), dict[bool, list[str]]()
    for sentence in read_sentences(text):
        for direct, phrases in requests(sentence):
            known = ([word.plain for word in each if word.plain in learnt] for each in phrases)
            if nouns := next(filter(None, known), None):
                _, wanted = min(map(learnt.__getitem__, nouns))
                found.setdefault(direct, []).extend(wanted)
    return [kinds[each] for each in found.get(True) or found.get(False, []) if each in kinds]


def requests(sentence: Sentence) -> Iterator[tuple[bool, list[list[Word]]]]:
    """Whether each request is direct or only a `this`, and the phrases that may say its type."""
    question = "?" in sentence[-1].written
    for at, word in enumerate(sentence):
        # Elsewhere these words begin a relative clause.
        asking = not at or question
        if word.plain == WHO and asking:
            yield True, [[word]]
        elif not word.ends_phrase:
            direct = (word.plain in _INTERROGATIVES and asking) or is_command(sentence, at)
            if direct or word.plain in DEMONSTRATIVES:
                yield direct, _phrases(sentence[at + 1 : at + 1 + _REACH])


def _phrases(words: Sentence) -> list[list[Word]]:
    """The runs between function words, up to a pause.

    "Which country's flag" asks for the country, but "what is this country's flag" does not.
    """
    phrases: list[list[Word]] = [[]]
    for word in words:
        if len(phrases) > 1 and word.written.endswith(("'s", "’s")):
            phrases[-1] = []
            continue
        if word.stems:
            phrases[-1].append(word)
        else:
            phrases.append([])
        if word.ends_phrase:
            break
    return [phrase for phrase in phrases if phrase]


@cache
def _learnt() -> dict[str, tuple[int, list[str]]]:
    listed = json.loads(LEARNT.read_bytes())
    return {noun: (place, kinds) for place, (noun, kinds) in enumerate(listed.items())}
