"""Strangers in the same phrase as the answer: in front of it, inside it and behind it."""

from podium.quizbowl.answers import english
from podium.quizbowl.answers.context import Context
from podium.quizbowl.answers.english import GIVEN_NAMES, KINDS, PARTICLES, TITLES, VERBS
from podium.quizbowl.answers.sorts import (
    PLACES,
    Sort,
    is_adjective,
    is_class_noun,
    is_verb,
    is_year,
    sort_of,
)
from podium.quizbowl.answers.words import Word, Words, content

LONGEST_ATTRIBUTION = 4

_ATTRIBUTIONS = english.table("by in of from at")
_MOST_MODIFIERS = 3
_WIDEST_GAP = 2


def fits_before(context: Context, start: int, first: int) -> bool:
    guess = context.guess
    start = _after_lead_in(context, start, first)
    strangers = context.strangers(start, first)
    if not strangers:
        return True
    nearest, head = strangers[-1], guess[first]
    if len(strangers) > _MOST_MODIFIERS or any(map(_changes_it, strangers)):
        return False
    if nearest.possessive:  # The author of a work.
        titled = context.proper or len(context.said) > 1 or is_year(head)
        return titled and context.sort not in PLACES
    between = content(guess[max(at for at in range(first) if context.is_strange(at)) + 1 : first])
    if context.proper and any(is_class_noun(w) and not w.capital for w in between):
        return all(map(is_adjective, strangers))  # `Roman poet Ovid`.
    if between and not all(map(is_adjective, between)):
        return False
    if guess[first - 1].glue:  # A fuller title, of which the line gives part.
        optional = any(w.text == head.text and not w.stem for w in context.fit.alternative.words)
        return optional and len(strangers) == 1 and guess[first - 1].text == "of"
    if content(context.fit.omitted) or context.required[0].number:
        return False
    if context.sort is Sort.PERSON and len(context.said) > 1:
        return False
    return _are_given_names(context, strangers, head) or _are_modifiers(context, strangers, head)


def _after_lead_in(context: Context, start: int, first: int) -> int:
    """Pass over `The building in the picture is`, which names nothing."""
    verbs = [at for at in range(start, first) if context.guess[at].text in VERBS]
    if not (verbs and context.guess[start].text in english.OPENERS):
        return start
    strangers = context.strangers(start, verbs[-1])
    return start if any(w.capital or context.is_rival([w]) for w in strangers) else verbs[-1]


def _changes_it(word: Word) -> bool:
    return word.text in english.QUALIFIERS or (
        bool(word.number) and len(word.text) > 1 and not is_year(word)
    )


def _are_given_names(context: Context, strangers: list[Word], surname: Word) -> bool:
    """Where the line has only a surname, nothing says that a given name is the wrong one."""
    named = any(a.name and a.required[-1].text == surname.text for a in context.line.alternatives)
    if named or not context.proper or len(context.said) > 1 or context.sort in PLACES:
        return False
    names = [word.text for word in strangers if len(word.text) > 1]
    if len(names) == 1 and context.question.wants_a_person:
        return True
    return not names or (names[0] in GIVEN_NAMES and len(names) <= 1 + (context.sort is None))


def _are_modifiers(context: Context, strangers: list[Word], head: Word) -> bool:
    """Two words with one ending are more likely a list than an adjective and its noun."""
    nearest = strangers[-1]
    if context.sort in (Sort.PERSON, *PLACES):
        return all(word.text in english.ADJECTIVES for word in strangers)
    if nearest.text[-2:] == head.text[-2:] or context.is_rival(strangers):
        return False
    joined = len(strangers) == 2 and nearest.gap == "-"  # `long-haired` is one modifier.
    if all(map(is_adjective, strangers[joined:])):
        return head is not context.guess[-1] or not is_adjective(head)
    # Where a class of things is wanted, a noun in front picks out a member: tea cups.
    wanted = context.required[-1].text
    plural = wanted.endswith("s") and not wanted.endswith(("ss", "us", "is", "ics"))
    member = len(strangers) == 1 + joined and nearest.text not in GIVEN_NAMES
    common = not (context.proper or head.capital or nearest.text.endswith("s"))
    return member and common and (plural or joined)


def fits_within(context: Context, first: int, last: int) -> bool:
    """A person may have a middle name that the line leaves out, and a thing an adjective."""
    fit = context.fit
    if last - first > len(fit.alternative.words) + _WIDEST_GAP:
        return False
    strangers = context.strangers(first, last)
    names = [word for word in strangers if len(word.text) > 1]
    if not strangers:
        return True
    if content(fit.omitted) or fit.reordered or len(names) > 1 or any(map(_changes_it, names)):
        return False
    return fit.alternative.name or (bool(names) and is_adjective(names[0]))


def fits_after(context: Context, start: int, end: int) -> bool:
    guess = context.guess
    for at in range(start, end):
        word = guess[at]
        if word.text in VERBS:  # What a sentence says about its subject is not a guess.
            said_next = context.strangers(at, min(at + 2, end))
            return all(map(is_verb, said_next)) and not context.strangers(0, at)
        if credits(guess[at:end]) or word.text in _ATTRIBUTIONS:
            return _is_attribution(context, word, context.strangers(at, end))
        joins = (word.text == "the" or word.text in PARTICLES) and not word.capital
        joins = joins and context.proper and context.sort not in PLACES
        if at == start and joins and not content(context.fit.omitted):
            rest = context.strangers(at + 1, end)  # `Orion the Hunter`, `Rembrandt van Rijn`.
            return len(rest) <= 1 and not (context.is_rival(rest) or any(w.number for w in rest))
        if context.is_strange(at):
            return _is_instalment(context, at, end) or _is_description(context, at, end)
    return True


def credits(words: Words) -> bool:
    """`by` or `written by`."""
    participle = words[0].text.endswith(("ed", "en", "wn", "ung")) and not words[0].capital
    return any(word.text == "by" for word in words[participle : participle + 1])


def _is_attribution(context: Context, preposition: Word, strangers: list[Word]) -> bool:
    """`Emma by Jane Austen` is Emma, but `Henry of Navarre` is not just any Henry."""
    answer, required = context.fit.alternative, context.required
    if any(map(is_year, strangers)) and any(map(is_year, required)):
        return False
    if strangers and preposition.text == "of":
        mains = (main for main in context.line.alternatives if main.main or main is answer)
        if any(word.text == "of" for main in mains for word in main.words):
            return False
        whole = answer.name or len(context.said) > 1 or required[-1].text in TITLES
        named = context.proper and context.sort is None and context.question.wants_a_person
        placed = sort_of(strangers) in PLACES and not context.is_rival(strangers)
        return (whole and placed) or (named and len(strangers) == 1)
    same_place = context.sort in PLACES and context.is_rival(strangers)
    return len(strangers) <= LONGEST_ATTRIBUTION and not same_place


def wants_a_series(context: Context) -> bool:
    kinds = context.question.kinds | {KINDS.get(w.text) for w in context.fit.alternative.words}
    return context.proper and "series" in kinds


def _is_instalment(context: Context, at: int, end: int) -> bool:
    """Where a series is wanted, one of its members will do."""
    numbers = [word for word in context.guess[:end] if word.number]
    alone = numbers == [context.guess[at]] and not context.strangers(at + 1, end)
    return alone and wants_a_series(context)


def _is_description(context: Context, at: int, end: int) -> bool:
    """A name may go on to say what it is: `Voyager space probes`, `Delta Air Lines`."""
    guess = context.guess
    strangers, noun = context.strangers(at, end), guess[end - 1]
    if len(strangers) > 2 or any(w.number or _changes_it(w) for w in strangers):
        return False
    if not context.proper or context.sort not in (None, Sort.NATIONALITY):
        return False
    if context.is_rival(strangers) or not guess[at - 1].capital or is_class_noun(guess[at - 1]):
        return False
    if wants_a_series(context):
        return not noun.capital
    if content(context.fit.omitted) or context.is_strange(end - 1) or not is_class_noun(noun):
        return False
    return all(w.capital == noun.capital and (is_adjective(w) or not w.capital) for w in strangers)
