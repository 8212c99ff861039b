"""The phrases of a guess that stand apart from its answer: glosses, addresses, descriptions."""

from itertools import pairwise

from podium.quizbowl.answers import english
from podium.quizbowl.answers.context import Context
from podium.quizbowl.answers.english import FILLERS, KINDS, MONTHS, VERBS
from podium.quizbowl.answers.modifiers import LONGEST_ATTRIBUTION, credits, wants_a_series
from podium.quizbowl.answers.places import spelling
from podium.quizbowl.answers.question import is_person_noun
from podium.quizbowl.answers.sorts import (
    PLACES,
    Sort,
    is_adjective,
    is_class_noun,
    is_year,
    sort_of,
)
from podium.quizbowl.answers.words import Words, content, initials

_LONGEST_GLOSS = 8
_SMALL_TALK = FILLERS | VERBS | english.HEDGES


def may_lead(context: Context, start: int) -> bool:
    """Whether the words before the answer's phrase leave it the first candidate."""
    words = context.guess[:start]
    new = _new(context, words)
    if not new:
        return True
    gap = context.guess[start].gap
    if words[-1].text == "answer" and len(words) <= 3:  # A label, such as `Best answer:`.
        return True
    if not context.strangers(0, start):  # Even the question's own words can be a list.
        return _is_a_date(new) or (context.is_sentence and not all(w.capital for w in new))
    if gap == ",":  # `Jane Austen, Persuasion`.
        work = context.proper and "book" in context.question.kinds
        return work and sort_of(words) is Sort.PERSON and context.sort is not Sort.PERSON
    if gap == ":":  # A game goes by its series, and then its own title.
        game = context.proper and "game" in context.question.asks_for
        return game and not (wants_a_series(context) or any(w.gap.strip("-.") for w in words[1:]))
    formula = len(new) > 1 and all(len(w.text) <= 2 or w.text in ("plus", "minus") for w in new)
    return "(" in gap and formula and not any(len(w.text) <= 2 or w.number for w in context.said)


def may_follow(context: Context, breaks: list[int]) -> bool:
    """Whether the phrases after the answer's, which start at `breaks`, only explain it."""
    guess = context.guess
    gaps = "".join(word.gap for word in guess[: min(breaks, default=0)])
    bracketed, glosses, explained = gaps.count("(") > gaps.count(")"), 0, 0
    for start, end in pairwise((*breaks, len(guess))):
        gap, words = guess[start].gap, guess[start:end]
        bracketed = "(" in gap or "[" in gap or (bracketed and ")" not in gap and "]" not in gap)
        if not _new(context, words):
            continue
        if words[0].text in english.INTRODUCERS or spelling(words[:2]) in ("eg", "ie"):
            rest = context.strangers(start + 1, len(guess))
            return bracketed and len(rest) <= _LONGEST_GLOSS and not context.is_rival(rest)
        if _places_it(context, start, end):
            continue
        if not (_is_gloss if bracketed else _describes)(context, start, end):
            return False
        strangers = context.strangers(start, end)
        # A slash parts wordings of one gloss, whereas anything else starts another.
        reworded = gap == "/" and not any(word.capital for word in strangers)
        glosses += not (reworded or all(word.number for word in _new(context, words)))
        explained += len(strangers)
    return glosses <= 1 and explained <= _LONGEST_GLOSS


def _new(context: Context, words: Words) -> Words:
    return content(w for w in words if not (context.in_line(w) or w.text in _SMALL_TALK))


def _is_a_date(words: Words) -> bool:
    return any(w.text in MONTHS for w in words) or all(w.number for w in words)


def _places_it(context: Context, start: int, end: int) -> bool:
    """An address, which goes from the smaller place to the larger, or an author."""
    words = context.guess[start:end]
    if credits(words):
        return len(_new(context, words)) <= LONGEST_ATTRIBUTION
    sort = sort_of(words)
    if sort not in PLACES or words[0].text == "and" or not set(words[0].gap) <= set(".,()"):
        return False
    earlier = (sort_of(context.guess[at:start]) for at in range(max(start - 3, 0), start))
    if any(s in PLACES and PLACES.index(s) >= PLACES.index(sort) for s in (context.sort, *earlier)):
        return False
    if context.sort is Sort.STATE and spelling(words) not in ("us", "unitedstates", "canada"):
        return False
    question = context.question
    # Few cities are in the table, so an unknown name before one is taken for another.
    a_city = "city" in question.kinds or "capital" in question.asks_for or not question.asks_for
    if sort is Sort.CITY and a_city and not any(w.text in KINDS for w in context.guess[:start]):
        return False
    return context.proper and context.sort is not Sort.PERSON


def _describes(context: Context, start: int, end: int) -> bool:
    """Outside brackets a phrase must say what the answer is: `Ovid, the Roman poet`."""
    words = context.guess[start:end]
    new = _new(context, words)
    if not context.strangers(start, end) and _is_a_date(new):
        return True
    if words[0].gap == ":" and wants_a_series(context):  # The title of one of its members.
        return True
    if words[0].text == "and" or not set(words[0].gap) <= set(".,:—)"):
        return False
    noun = next((at for at, w in enumerate(words) if is_class_noun(w) and not w.capital), None)
    if noun is None or any(word.glue for word in words[1:noun]):
        return False
    # `The Amazon river` and `the city of Quito` name something else.
    front = content(words[:noun])
    named = any(w.capital and len(w.text) > 2 and not is_adjective(w) for w in front)
    if named or context.is_rival(context.strangers(start + noun + 1, end)):
        return False
    if words[0].text in english.ARTICLES:
        return context.proper or words[0].text != "the"
    # With no article it could be an answer itself, unless it is a calling or what was asked for.
    text = words[noun].text
    calling = is_person_noun(text) or text in english.TITLES
    return context.proper and (calling or text in context.question.asks_for)


def _is_gloss(context: Context, start: int, end: int) -> bool:
    """Brackets explain what they follow, unless they hold a second answer of the same shape."""
    said = context.said or context.required
    gloss, strangers = content(context.guess[start:end]), context.strangers(start, end)
    if not strangers:
        return not context.is_rival(_new(context, gloss)) or _is_a_date(gloss)
    if len(gloss) == 1 and gloss[0].text == initials(said):
        return True
    if all(map(is_year, strangers)):
        return not any(map(is_year, said))
    if any(w.number for w in strangers) and any(w.number for w in said):
        return False
    if context.is_rival(strangers) or context.is_rival(gloss):
        return False
    if len(strangers) < len(gloss) and not all(word.capital for word in gloss):
        return True  # Some of it is vouched for.
    if any(context.in_line(word) for word in gloss) or gloss[0].text[:3] == said[0].text[:3]:
        return True
    if len(gloss[0].text) <= 2 < len(said[-1].text):  # A symbol, a unit or initials.
        return True
    return _differs_in_shape(context, said, gloss)


def _differs_in_shape(context: Context, said: Words, gloss: Words) -> bool:
    one_for_several = len(gloss) == 1 < len(said)
    if not (context.proper and said[0].capital):
        return one_for_several or len(gloss) > len(said) + 1
    if not all(word.capital for word in gloss):  # A description, after a name.
        return True
    # A bare name is a second try, unless it can be the answer's author or site.
    return context.sort is not Sort.PERSON and (one_for_several or sort_of(gloss) is Sort.PERSON)
