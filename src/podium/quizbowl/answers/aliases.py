"""The well-known other names of a line's answer: pen names, formulas, official names."""

import re
from functools import lru_cache

from podium.quizbowl.answers import tables
from podium.quizbowl.answers.alignment import with_sounds
from podium.quizbowl.answers.line import Alternative, AnswerLine
from podium.quizbowl.answers.markup import read_markup
from podium.quizbowl.answers.phrases import read_phrase
from podium.quizbowl.answers.places import country_names
from podium.quizbowl.answers.question import is_read, read_question
from podium.quizbowl.answers.words import Words

_OPENING = re.compile(r"\b(?!(?:the|and|of)\b)(\w{1,3})")


def other_names(line: AnswerLine, guess: Words) -> dict[Alternative, tables.Kinds]:
    """Those that the guess could be, each with the kinds of thing that it is a name for."""
    openings = {word.text[:3] for word in guess} | {word.text[0] for word in guess[:1]}
    mains = {each.text: each for each in reversed(line.alternatives) if each.main}
    return {
        _read(alias.text, main.text): alias.kinds
        for main in mains.values()
        for alias, its_openings in _listed(main.words)
        if not openings.isdisjoint(its_openings)
    }


@lru_cache(maxsize=4096)
def _listed(answer: Words) -> list[tuple[tables.Alias, set[str]]]:
    found = tables.aliases(tables.key_of(answer))
    if "country" in tables.kinds_of(answer):
        official = (name for name in country_names(answer) if "," not in name)
        found += [tables.Alias(name, frozenset(["country"])) for name in official]
    return [(alias, set(_OPENING.findall(alias.text.lower()))) for alias in found]


@lru_cache(maxsize=4096)
def _read(alias: str, main: str) -> Alternative:
    return with_sounds(read_phrase(read_markup(alias))._replace(text=main))


def applies(alias: Alternative, kinds: tables.Kinds, question: str) -> bool:
    """It names the kind of thing that is asked for, and the question does not give it away."""
    asked = read_question(question).kinds
    another_thing = kinds and asked and not tables.related(kinds, asked)
    return not (another_thing or is_read(alias.required, question))
