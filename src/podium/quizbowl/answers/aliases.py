"""The well-known other names of a line's answer: pen names, formulas, official names."""

from functools import lru_cache

from podium.quizbowl.answers import tables
from podium.quizbowl.answers.alignment import with_sounds
from podium.quizbowl.answers.line import Alternative
from podium.quizbowl.answers.markup import read_markup
from podium.quizbowl.answers.phrases import read_phrase
from podium.quizbowl.answers.places import country_names
from podium.quizbowl.answers.question import Question, is_read, read_question


@lru_cache(maxsize=4096)
def other_names(main: Alternative) -> dict[Alternative, tables.Kinds]:
    """Each with the kinds of thing that it is a name for, if the table says."""
    found = tables.aliases(tables.key_of(main.words))
    if main.words[-1].capital and "country" in tables.kinds_of(main.words):
        official = (name for name in country_names(main.words) if "," not in name)
        found += [tables.Alias(name, frozenset(["country"])) for name in official]
    read = ((read_phrase(read_markup(alias.text)), alias.kinds) for alias in found)
    return {with_sounds(alias._replace(text=main.text)): kinds for alias, kinds in read}


def applies(alias: Alternative, kinds: tables.Kinds, question: str) -> bool:
    """It names the kind of thing that is asked for, and the question does not give it away."""
    asked: Question = read_question(question)
    another_thing = kinds and asked.kinds and not tables.related(kinds, asked.kinds)
    return not (another_thing or is_read(alias.required, question))
