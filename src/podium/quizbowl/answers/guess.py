"""Reducing a guess to the one answer that it gives, without a look at the answer line.

The answer is the first thing that the guess names, and its head is the word that it turns on:
`Ovid` in `the Roman poet Ovid (Metamorphoses)`. An alternative earns the points only if it has
that head. So however two answers are joined, the guess cannot win on the lines of both.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from podium.quizbowl.answers import english
from podium.quizbowl.answers.places import is_nationality
from podium.quizbowl.answers.question import Question
from podium.quizbowl.answers.tables import (
    Name,
    has_person,
    is_common,
    is_generic,
    is_given_name,
    key_of,
    kind_of,
    kinds_of,
    known_name,
    related,
    spelling,
    usage,
)
from podium.quizbowl.answers.words import Word, Words

_BREAK = re.compile(r"[^.$#@~^-]")
_LONGEST_NAME = 10


class Guess(NamedTuple):
    words: Words
    heads: frozenset[int]
    """One place, or several where they are parts of one name, as in a date."""
    sentence: bool
    name: Name | None = None
    """The well-known name of several words that the head is part of."""
    name_at: range = range(0)

    def clause_at(self, at: int) -> range:
        return next(clause for clause in clauses(self.words) if at in clause)


@lru_cache(maxsize=4096)
def reduce(words: Words, question: Question) -> Guess:
    """`words` must not be empty."""
    found = list(_phrases(words)) or [range(len(words))]
    found = [phrase for phrase in found if not is_bracketed(words, phrase.start)] or found
    sentence = _is_sentence(words)
    phrase = _stated(words, found, question) if sentence else _first(words, found, question)
    heads = _heads(words, phrase, question)
    for span in _spans_round(words, max(heads)):
        if name := known_name(key_of(words[span.start : span.stop])):
            if not question.wants_a_series:
                heads = _heads_of_name(words, span, name) or heads
            return Guess(words, heads, sentence, name, span)
    return Guess(words, heads, sentence)


def is_bracketed(words: Words, at: int) -> bool:
    gaps = "".join(word.gap for word in words[: at + 1])
    return sum(map(gaps.count, "([{")) > sum(map(gaps.count, ")]}"))


def breaks_before(words: Words, at: int) -> bool:
    """Whether punctuation parts a word from the one before. `J. S. Bach` and a date are whole."""
    before, word = words[at - 1], words[at]
    a_month = any(each.text in english.MONTHS for each in words[max(at - 2, 0) : at])
    if word.gap == "," and word.number and a_month:
        return False
    full_stop = "." in word.gap and len(before.text) > 2 and before.text not in english.HONORIFICS
    return bool(_BREAK.search(word.gap)) or (full_stop and not word.gap.endswith("-"))


@lru_cache(maxsize=4096)
def clauses(words: Words) -> tuple[range, ...]:
    """The stretches between punctuation marks, `and`s and `or`s."""
    starts = [
        at
        for at, word in enumerate(words)
        if at == 0 or breaks_before(words, at) or word.text == "and" or word.text in english.HEDGES
    ]
    return tuple(range(*ends) for ends in pairwise((*starts, len(words))))


def is_function_word(words: Words, at: int) -> bool:
    """A word that names nothing. A title may be made of such: `It (novel)`, `Where You Are`."""
    word = words[at]
    if word.glue or word.text not in english.FUNCTION_WORDS or word.text == "a":
        return word.glue or _is_verb(words, at)
    if at == 0:
        glossed = len(words) > 1 and ("(" in words[1].gap or words[1].text == "by")
        return not (glossed and word.capital and len(word.text) <= 3)
    titled = word.capital and not word.gap and word.text not in english.HEDGES
    lead_in = word.text in english.FILLERS and words[at - 1].text in english.FUNCTION_WORDS
    return lead_in or not titled


def _is_verb(words: Words, at: int) -> bool:
    """By its ending and its place: `composed`, `marries Andy`, `measures the`."""
    word = words[at]
    if word.capital or word.gap == "-" or not 0 < at < len(words) - 1:
        return False
    following = words[at + 1]
    an_object = not following.gap and (following.capital or following.text in english.ARTICLES)
    present = an_object and word.text.endswith("s") and not word.possessive
    regular = len(word.text) > 4 and (present or word.text.endswith("ed"))
    return (regular and not words[at - 1].glue) or word.text in english.IRREGULAR_PASTS


def _is_sentence(words: Words) -> bool:
    outside = [at for at in range(1, len(words) - 1) if not is_bracketed(words, at)]
    return any(
        not words[at].capital and (words[at].text in english.VERBS or _is_verb(words, at))
        for at in outside
    ) or (len(words) > 6 and sum(not word.capital for word in words) > 4 and words[0].capital)


def _phrases(words: Words) -> Iterator[range]:
    """The runs of words that name something."""
    for clause in clauses(words):
        for function, run in groupby(clause, lambda at: is_function_word(words, at)):
            if not function:
                places = list(run)
                yield range(places[0], places[-1] + 1)


def _adds_nothing(word: Word, question: Question) -> bool:
    return is_generic(word) or question.mentions(word)


def _only_leads_up(lead: list[Word], question: Question) -> bool:
    """It restates the question. A rival that a long question mentions in passing does not."""
    if not all(_adds_nothing(word, question) for word in lead):
        return False
    kinds = kinds_of(lead)
    if kinds and question.kinds and not question.brief:
        return not related(kinds, question.kinds) or all(map(is_generic, lead))
    return question.brief or any(map(is_generic, lead))


def _first(words: Words, found: list[range], question: Question) -> range:
    """The first phrase that does not just lead up to a later one."""
    for phrase, following in pairwise(found):
        last, between = words[phrase[-1]], words[phrase.stop : following.start]
        owner = any(words[at].possessive for at in phrase)
        owner = owner and [word.text in english.ARTICLES for word in between] == [True]
        kind = [word.text for word in between[:1]] == ["of"] and _adds_nothing(last, question)
        kind = kind and not all(is_generic(words[at]) for at in following)
        owner = owner or _is_its_author(words, phrase, following, question)
        if not (owner or kind or _precedes_a_colon(words, phrase, question)):
            return phrase
    return found[-1]


def _is_its_author(words: Words, phrase: range, following: range, question: Question) -> bool:
    """A work is wanted, and a well-known person stands before a title: `Austen, Emma`."""
    kinds = kinds_of(words[phrase.start : phrase.stop])
    a_person = has_person(kinds) and kinds.isdisjoint(english.CHARACTER_NOUNS)
    titled = words[phrase.stop].gap in (",", "—") and words[following.start].capital
    return question.wants_a_work and a_person and titled and not related(kinds, question.kinds)


def _precedes_a_colon(words: Words, phrase: range, question: Question) -> bool:
    """The answer follows a label (`Capital:`, `n =`), and a subtitle says more than its series."""
    for at in range(phrase.stop, len(words)):
        if not set(":=").isdisjoint(words[at].gap) and not is_bracketed(words, at):
            lead = [words[each] for each in range(at) if not is_function_word(words, each)]
            label = all(len(word.text) == 1 for word in lead) or _only_leads_up(lead, question)
            titled = words[at].capital and question.wants_a_work and not question.wants_a_series
            return label or titled
    return False


def _stated(words: Words, found: list[range], question: Question) -> range:
    """In a sentence, the first phrase with something new: a number or a name, if it has any."""

    def first_with(wanted: set[int]) -> range | None:
        return next((phrase for phrase in found if not wanted.isdisjoint(phrase)), None)

    new = {at for each in found for at in each if not _adds_nothing(words[at], question)}
    opening = [words[at] for at in found[0]]
    if new.isdisjoint(found[0]) and not _only_leads_up(opening, question):
        return found[0]
    numbers = {at for at in new if words[at].number}
    names = {at for at in new if words[at].capital and not (at == 0 and is_common(words[at]))}
    verb = next((at for at, word in enumerate(words) if word.text in english.VERBS), len(words))
    # `The skyline in the photo is`, unlike `Photosynthesis is`, only leads up to the answer.
    said = {at for at in new if at > verb} if words[0].text in english.FUNCTION_WORDS else set()
    stated = any(word.text == "answer" for word in words[:verb])
    return (
        first_with(numbers if question.wants_a_number else set())
        or first_with(new & {0})
        or first_with(set() if stated else names)
        or first_with(said)
        or first_with(new)
        or first_with({at for at, word in enumerate(words) if not question.mentions(word)})
        or found[0]
    )


def _heads(words: Words, phrase: range, question: Question) -> frozenset[int]:
    """The last word of the phrase, less those that number it or say what it is."""
    places = list(phrase)
    if date := _date(words, phrase):
        return date
    named = [at for at in places if words[at].capital and not _adds_nothing(words[at], question)]
    if question.wants_a_series and named:  # Any member will do: `Metal Gear Solid`.
        owner = max((at for at in places[:-1] if words[at].possessive), default=-1)
        own = [at for at in named if at > owner] or named
        return frozenset([min(own, key=lambda at: is_common(words[at]))])
    while len(places) > 1 and _trails(words, places, question):
        places.pop()
    if len(places) < len(phrase) and named and not is_common(words[named[-1]]):
        places = [at for at in places if at <= named[-1]] or places  # `Voyager space probes`.
    names = [at for at in places if not is_generic(words[at])]
    full_name = len(names) == 2 and question.wants_a_person and _is_full_name(words, names)
    return frozenset(names if full_name else places[-1:])


def _date(words: Words, phrase: range) -> frozenset[int]:
    """The places of one month, with at most one day and one year."""
    months = [at for at in phrase if words[at].text in english.MONTHS]
    numbers = [at for at in phrase if words[at].number]
    distinct = len({len(words[at].number) > 2 for at in numbers}) == len(numbers)
    return frozenset(months + numbers if len(months) == 1 and numbers and distinct else ())


def _trails(words: Words, places: list[int], question: Question) -> bool:
    """Whether the last of these words only follows the name: `2`, `Jr.`, `River`, `gas`."""
    *front, last = (words[at] for at in places)
    if last.number:
        return not all(_adds_nothing(word, question) for word in front)
    if question.mentions(last) and not all(map(question.mentions, front)):
        return True
    before = front[-1]
    if before.possessive and last.capital:
        return False  # `Miller's Crucible`.
    named = before.capital and not (is_common(before) or is_nationality(before))
    if last.text in english.UNITS and before.number:
        return True
    a_surname = last.capital and (usage(last.text).person or question.wants_a_person)
    if a_surname and is_given_name(front[0].text) and last.text not in english.HONORIFICS:
        return False  # `Stephen King`.
    if is_generic(last):
        a_thing = known_name(last.text) and not before.capital  # `barrier islands`.
        return kind_of(last) in kinds_of(front) or not (a_thing or all(map(is_generic, front)))
    if before.number or before.text in english.PARTICLES:
        return before.text[0].isdigit() and bool(kind_of(last))
    named = named and not (is_given_name(before.text) and last.capital)
    if kind := kind_of(last):
        return named or kind in kinds_of([before])
    # A word that is never an answer says something about the name in front of it.
    idle = is_common(last) and not known_name(last.text)
    return idle and ((named and not last.capital) or bool(len(front) > 1 and kinds_of(front)))


def _is_full_name(words: Words, places: list[int]) -> bool:
    """A given name, then a surname that is no answer by itself. Either names the person."""
    given, surname = (words[at].text for at in places)
    plausible = usage(surname).proper or not (usage(surname).known or known_name(given))
    return is_given_name(given) and plausible and not known_name(surname)


def _spans_round(words: Words, head: int) -> Iterator[range]:
    """The stretches of several words with this one in them, the longest first."""
    inside = is_bracketed(words, head)
    places = [at for at, w in enumerate(words) if not w.glue and is_bracketed(words, at) == inside]
    middle = places.index(head) if head in places else 0
    for length in range(min(len(places), _LONGEST_NAME), 1, -1):
        for start in range(max(middle - length + 1, 0), min(middle, len(places) - length) + 1):
            span = range(places[start], places[start + length - 1] + 1)
            if not any(words[at].text == "and" for at in span) or words[span[-1]].capital:
                yield span


def _heads_of_name(words: Words, span: range, name: Name) -> frozenset[int]:
    """The last telling word of each part that editors take for the name."""
    heads = set()
    for part in name.enough:
        places = [at for at in span if spelling(words[at]) in part]
        telling = [at for at in places if not (words[at].number or is_generic(words[at]))]
        heads.update((telling or places)[-1:])
    return frozenset(heads)
