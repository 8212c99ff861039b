"""Whether the words that a guess adds to an answer describe it, or offer something else.

A word that nothing vouches for, a stranger, is let through only where it could not have earned
the points itself: as a modifier in front, a description behind, or a gloss in brackets. So a
guess that hides two candidates still has only one chance.
"""

from collections.abc import Iterator
from enum import StrEnum
from itertools import pairwise

from podium.quizbowl.answers import english
from podium.quizbowl.answers.asides import may_follow, may_lead
from podium.quizbowl.answers.context import Context
from podium.quizbowl.answers.english import KINDS
from podium.quizbowl.answers.modifiers import fits_after, fits_before, fits_within
from podium.quizbowl.answers.sorts import PLACES, Sort, is_adjective, is_verb, is_year, sort_of
from podium.quizbowl.answers.words import Word

_BREAKS = frozenset(",;:—/|\\()[]{}?!<>=")


class Objection(StrEnum):
    NEGATED = "It denies the answer that it names."
    SEVERAL = "It names more than one candidate."
    DIFFERENT = "It has the required words, but its other words make it something else."


def objection(context: Context) -> Objection | None:
    fit, guess = context.fit, context.guess
    if any(_negates(context, word) for word in fit.extra):
        return Objection.NEGATED
    first, last = _span(context)
    if _hedges(context, first, last) or _names_another_of_its_kind(context):
        return Objection.SEVERAL

    breaks = list(_breaks(context))
    start = max((at for at in breaks if at <= first), default=0)
    end = min((at for at in breaks if at > last), default=len(guess))
    if _is_stated(context, first, last, end):
        return None
    if any(first < at <= last for at in breaks) and context.strangers(first, last):
        return Objection.SEVERAL
    if not (may_lead(context, start) and may_follow(context, [at for at in breaks if at >= end])):
        return Objection.SEVERAL
    fits = (
        fits_before(context, start, first)
        and fits_within(context, first, last)
        and fits_after(context, last + 1, end)
    )
    return None if fits else Objection.DIFFERENT


def _span(context: Context) -> tuple[int, int]:
    """Where the answer starts and ends. An optional noun for its kind is no part of it."""
    heard, guess = context.fit.heard, context.guess
    optional = {w.text for w in context.fit.alternative.words if not w.stem and w.text in KINDS}
    named = [
        at for at in heard if not (guess[at].glue or guess[at].text.removesuffix("s") in optional)
    ]
    return min([at for at in heard if not guess[at].glue] or heard), max(named or heard)


def _negates(context: Context, word: Word) -> bool:
    """`Wrong` denies nothing where the question asks which one is wrong."""
    denial = word.text in english.DENIALS and not context.question.mentions(word)
    return denial or word.text in english.NEGATIONS


def _hedges(context: Context, first: int, last: int) -> bool:
    """An `or` or a `maybe` offers a choice, unless it is between names that the line accepts."""
    for at, word in enumerate(context.guess):
        if at in context.fit.heard or context.is_quoted(at):
            continue
        if word.text in english.DOUBTS and at > last and context.strangers(at, len(context.guess)):
            return True
        if word.text in english.HEDGES:
            others = (w for w in context.fit.extra if w.text not in english.HEDGES)
            return first < at < last or not all(map(context.in_line, others))
    return False


def _names_another_of_its_kind(context: Context) -> bool:
    """Two empires are two answers, whatever stands between them."""
    guess = context.guess
    nouns = [(at, KINDS[word.text]) for at, word in enumerate(guess) if word.text in KINDS]
    own = {kind for at, kind in nouns if not context.fit.heard.isdisjoint((at - 1, at, at + 2))}
    return not context.is_sentence and any(
        kind in own - {"series", "book"}
        and context.fit.heard.isdisjoint((at - 1, at, at + 2))
        and (context.is_strange(at - 1) or context.is_strange(at + 2))
        for at, kind in nouns
    )


def _breaks(context: Context) -> Iterator[int]:
    """The places at which a new phrase starts."""
    for at, (before, word) in enumerate(pairwise(context.guess), 1):
        full_stop = "." in word.gap and len(before.text) > 3 and not word.gap.endswith("-")
        joined = word.text == "and" and not (at in context.fit.heard or context.is_quoted(at))
        hedged = word.text in english.HEDGES and at not in context.fit.heard
        if full_stop or joined or hedged or not _BREAKS.isdisjoint(word.gap):
            yield at


def _is_stated(context: Context, first: int, last: int, end: int) -> bool:
    """Whether a sentence gives the answer as its first new name, and sets no rival beside it."""
    guess = context.guess
    if not context.is_sentence or guess[last].possessive or context.strangers(first, last):
        return False
    before = [at for at in range(first) if context.is_strange(at)]
    # Capitals single out names. Among common nouns one more word is usual in any sentence.
    allowed = 0 if context.proper or context.sort else 1
    if sum(_could_answer(context, at) for at in before) > allowed:
        return False
    if first - 1 in before and not guess[first].gap and not is_verb(guess[first - 1]):
        return fits_before(context, first - 1, first)
    if last + 1 < end and context.is_strange(last + 1) and _could_answer(context, last + 1):
        return fits_after(context, last + 1, last + 2)
    listed = next((at for at in range(end, len(guess)) if not guess[at].glue), None)
    if end == last + 1 and listed and guess[end].text not in english.ARTICLES:
        sort = sort_of(guess[listed : listed + 1])
        address = sort in PLACES and sort is not context.sort
        if context.is_strange(listed) and _could_answer(context, listed) and not address:
            return False
    later = context.strangers(last + 1, len(guess))
    return not (context.sort in PLACES and context.is_rival(later))


def _could_answer(context: Context, at: int) -> bool:
    """In a sentence, only a name can rival a name, and only a number a number."""
    word = context.guess[at]
    if context.sort in (Sort.YEAR, Sort.NUMBER) or any(map(is_year, context.required)):
        return bool(word.number) and is_year(word) == any(map(is_year, context.required))
    if context.proper and all(w.capital for w in context.said):
        # `Marie Curie` is no new name where the question says `Marie`.
        known = at > 0 and context.guess[at - 1].capital and context.restates(context.guess[at - 1])
        continues = known and not word.gap and not context.guess[at - 1].glue
        return word.capital and not (continues or is_adjective(word))
    return not (is_verb(word) or is_adjective(word))
