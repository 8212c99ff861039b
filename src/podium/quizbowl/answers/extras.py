"""Whether the words that a guess adds to an answer describe it, or offer something else.

A word that nothing vouches for, a stranger, is let through only where it could not have earned
the points itself: as a given name in front, an author behind, or a gloss in brackets.
"""

from collections.abc import Iterator
from enum import StrEnum
from itertools import pairwise

from podium.quizbowl.answers import english
from podium.quizbowl.answers.context import Context, is_verb, is_year
from podium.quizbowl.answers.english import FILLERS, GIVEN_NAMES, KINDS, MONTHS, TITLES, VERBS
from podium.quizbowl.answers.places import is_region
from podium.quizbowl.answers.words import Word, Words, content, initials

_BREAKS = frozenset(",;:/|\\()[]{}?!<>=")
_ADJECTIVE_ENDINGS = ("al", "ar", "ic", "ed", "an", "ive", "ous", "ish", "ese", "ary")
_ATTRIBUTIONS = english.table("by in of from at")
_SMALL_TALK = FILLERS | VERBS
_LONGEST_ATTRIBUTION = 4
_LONGEST_GLOSS = 8
_WIDEST_GAP = 2


class Objection(StrEnum):
    NEGATED = "It denies the answer that it names."
    SEVERAL = "It names more than one candidate."
    DIFFERENT = "It has the required words, but its other words make it something else."


def objection(context: Context) -> Objection | None:
    fit, guess = context.fit, context.guess
    if any(_negates(context, word) for word in fit.extra):
        return Objection.NEGATED
    hedges = [at for at, word in enumerate(guess) if word.text in english.HEDGES]
    if not all(at in fit.heard or context.is_quoted(at) for at in hedges):
        synonyms = all(w.text in english.HEDGES or context.in_line(w) for w in fit.extra)
        splits_it = any(min(fit.heard) < at < max(fit.heard) for at in hedges)
        return None if synonyms and not splits_it else Objection.SEVERAL

    heard = [place for place in fit.heard if not guess[place].glue] or fit.heard
    first, last = min(heard), max(heard)
    if _is_the_subject(context, first, last):
        return None
    breaks = list(_breaks(context))
    start = max((at for at in breaks if at <= first), default=0)
    end = min((at for at in breaks if at > last), default=len(guess))
    if any(first < at <= last for at in breaks) and context.strangers(first, last):
        return Objection.SEVERAL
    for begin, finish in pairwise((0, *breaks, len(guess))):
        if (finish <= start or begin >= end) and not _is_aside(context, begin, finish, end):
            return Objection.SEVERAL
    fits = (
        _fits_before(context, start, first)
        and _fits_within(context, first, last)
        and _fits_after(context, last + 1, end)
    )
    return None if fits else Objection.DIFFERENT


def _negates(context: Context, word: Word) -> bool:
    """`Wrong` denies nothing where the question asks which one is wrong."""
    denial = word.text in english.DENIALS and not context.question.mentions(word)
    return denial or word.text in english.NEGATIONS


def _is_the_subject(context: Context, first: int, last: int) -> bool:
    """Whether the guess opens with the answer, and goes on to say the question of it."""
    guess = context.guess
    verb = next((at for at in range(last + 1, len(guess)) if is_verb(guess[at])), None)
    return (
        verb is not None
        and context.is_sentence
        and not context.strangers(0, last + 1)
        and not any(word.capital or word.text == "and" for word in guess[last + 1 : verb])
        and (verb == last + 1 or "," in guess[verb].gap or not context.strangers(last, verb))
        and not any(word.text in english.DOUBTS for word in guess[verb:])
        and first <= 2
    )


def _breaks(context: Context) -> Iterator[int]:
    """The places at which a new phrase starts."""
    for at, (before, word) in enumerate(pairwise(context.guess), 1):
        full_stop = "." in word.gap and len(before.text) > 3
        joined = word.text == "and" and not (at in context.fit.heard or context.is_quoted(at))
        if full_stop or joined or not _BREAKS.isdisjoint(word.gap):
            yield at


def _fits_before(context: Context, start: int, first: int) -> bool:
    strangers = context.strangers(start, first)
    if not strangers:
        return True
    answer, nearest, head = context.fit.alternative, strangers[-1], context.guess[first]
    if any(w.text in english.QUALIFIERS or (w.number and len(w.text) > 1) for w in strangers):
        return False
    if nearest.possessive:  # The author of a work.
        return context.proper and len(strangers) <= 3 and not is_region(context.required)
    if context.guess[first - 1] is not nearest:  # A fuller title, of which the line gives part.
        optional = any(word.text == head.text and not word.stem for word in answer.words)
        return optional and len(strangers) == 1 and context.guess[first - 1].text == "of"
    if answer.name or is_region(context.required) or context.required[0].number:
        return False
    return not content(context.fit.omitted) and (
        _are_given_names(context, strangers, head)
        or (len(strangers) == 1 and _is_modifier(context, nearest, head))
    )


def _are_given_names(context: Context, strangers: list[Word], surname: Word) -> bool:
    """Where the line has only a surname, nothing says that a given name is the wrong one."""
    named = any(a.name and a.required[-1].text == surname.text for a in context.line.alternatives)
    if named or not context.proper or len(context.said) > 1:
        return False
    names = [word.text for word in strangers if len(word.text) > 1]
    if len(names) == 1 and context.question.wants_a_person:
        return True
    return GIVEN_NAMES.issuperset(names) and len(names) <= (1 if surname.text in GIVEN_NAMES else 2)


def _is_modifier(context: Context, word: Word, head: Word) -> bool:
    """Two words with one ending are more likely a list than an adjective and its noun."""
    if word.text in GIVEN_NAMES or word.text[-2:] == head.text[-2:] or is_region([word]):
        return False
    if word.text.endswith(_ADJECTIVE_ENDINGS):
        return not head.text.endswith(_ADJECTIVE_ENDINGS)
    # Where a class of things is wanted, a noun in front picks out a member: tea cups.
    wanted = context.required[0].text
    plural = wanted.endswith("s") and not wanted.endswith(("ss", "us", "is", "ics"))
    common = not (context.proper or head.capital)
    return plural and common and len(context.said) == 1 and not word.text.endswith("s")


def _fits_within(context: Context, first: int, last: int) -> bool:
    """A person may have a middle name that the line leaves out."""
    fit = context.fit
    if last - first > len(fit.alternative.words) + _WIDEST_GAP:
        return False
    strangers = context.strangers(first, last)
    names = [word for word in strangers if len(word.text) > 1]
    return not strangers or (
        fit.alternative.name
        and not (fit.omitted or fit.reordered)
        and len(names) <= 1
        and not any(word.number for word in names)
    )


def _fits_after(context: Context, start: int, end: int) -> bool:
    for at in range(start, end):
        word = context.guess[at]
        if word.text in VERBS:  # What a sentence says about its subject is not a guess.
            said_next = context.strangers(at, min(at + 2, end))
            return all(map(is_verb, said_next)) and not context.strangers(0, at)
        if _credits(context.guess[at:end]) or word.text in _ATTRIBUTIONS:
            return _is_attribution(context, word, context.strangers(at, end))
        if context.strangers(at, at + 1) and not _is_instalment(context, word):
            return False
    return True


def _credits(words: Words) -> bool:
    """`by` or `written by`."""
    participle = words[0].text.endswith(("ed", "en", "wn", "ung")) and not words[0].capital
    return any(word.text == "by" for word in words[participle : participle + 1])


def _is_attribution(context: Context, preposition: Word, strangers: list[Word]) -> bool:
    """`Emma by Jane Austen` is Emma, but `Henry of Navarre` is not just any Henry."""
    answer, required = context.fit.alternative, context.required
    if strangers and preposition.text == "of":
        person = answer.name or required[-1].number or required[-1].text in TITLES
        placed = any(word.text == "of" for word in answer.words)
        return bool(person) and not placed and is_region(strangers)
    rival = any(map(is_year, strangers)) and any(map(is_year, required))
    return len(strangers) <= _LONGEST_ATTRIBUTION and not rival


def _is_instalment(context: Context, word: Word) -> bool:
    """Where a series is wanted, one of its members will do, by number or description."""
    nouns = context.question.asks_for | {w.text for w in context.fit.alternative.words}
    if not (context.proper and any(KINDS.get(noun) == "series" for noun in nouns)):
        return False
    if word.number:
        return sum(bool(w.number) for w in context.guess) == 1
    named = all(w.capital for w in context.said[:1]) and not context.guess[-1].capital
    return named and len(context.fit.extra) <= 2


def _is_aside(context: Context, start: int, end: int, answer_end: int) -> bool:
    """Whether a phrase apart from the answer only explains it."""
    words = context.guess[start:end]
    new = content(w for w in words if not (context.in_line(w) or w.text in _SMALL_TALK))
    if not new:
        return True
    if start >= answer_end and any(word.text in english.DOUBTS for word in words):
        return False
    bracketed = "(" in words[0].gap
    if not context.strangers(start, end):
        # Even the question's own words can be a list of candidates: `mitosis, meiosis`.
        a_name = all(w.capital for w in new) and sum(w.text != "and" for w in words) <= 2
        clause = context.is_sentence and not a_name
        apposition = words[0].text in english.ARTICLES and words[0].gap == "," and len(new) == 1
        a_date = any(w.text in MONTHS for w in new) or all(w.number for w in new)
        return bracketed or clause or (apposition and new[0].text in KINDS) or a_date
    if start < answer_end:
        return False
    if all(map(is_year, new)):
        return len(new) == 1 and bracketed and not any(w.number for w in context.required)
    if _credits(words):
        return len(new) <= _LONGEST_ATTRIBUTION
    if is_region(words):
        return start == answer_end and _is_address(context, words[0])
    return bracketed and start == answer_end and not _is_rival(context, content(words))


def _is_address(context: Context, region: Word) -> bool:
    question = context.question
    a_person = context.fit.alternative.name or (
        question.wants_a_person and question.asks_for.isdisjoint(("city", "town", "capital"))
    )
    a_place = context.proper and len(context.said) <= 3 and not a_person
    joined = region.gap.lstrip(".") in (",", "(") and region.text != "and"
    return a_place and joined and not is_region(context.required)


def _is_rival(context: Context, gloss: Words) -> bool:
    """A gloss in brackets is a second guess when it has the shape of the first."""
    said = context.said or context.required
    if len(gloss) == 1 and gloss[0].text == initials(said):
        return False
    if all(word.capital for word in gloss):  # A bare name is a gloss only as a work's author.
        a_person = any(a.name for a in context.line.alternatives) or said[0].text in GIVEN_NAMES
        return a_person or len(gloss) == 1 or gloss[0].text not in GIVEN_NAMES
    numbered = any(word.number for word in said) and any(word.number for word in gloss)
    return numbered or len(gloss) == len(said) == 1 or len(gloss) > _LONGEST_GLOSS
