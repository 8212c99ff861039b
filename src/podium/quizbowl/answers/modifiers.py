"""Whether the words that a guess joins to its answer make it something else: `New Guinea`."""

from podium.quizbowl.answers import english, places
from podium.quizbowl.answers.rest import Rest
from podium.quizbowl.answers.tables import (
    has_person,
    is_common,
    is_generic,
    is_given_name,
    kind_of,
    kinds_of,
    related,
    spelling,
    usage,
)
from podium.quizbowl.answers.words import Word, Words, content, is_year, singular

_MOST_MODIFIERS = 3


def change_it(rest: Rest) -> bool:
    return _is_another_name(rest) or _inside(rest) or _in_front(rest) or _behind(rest)


def _is_another_name(rest: Rest) -> bool:
    """The words are part of a well-known name, and too little of it: `West Virginia`."""
    name, added = rest.guess.name, rest.added(rest.guess.name_at)
    if not (name and added) or _any_member_will_do(rest):
        return False
    told = rest.question.kinds or rest.is_a_place or not (rest.proper and has_person(name.kinds))
    if told and name.kinds and rest.kinds and not related(name.kinds, rest.kinds):
        describing = (kind_of(word) or places.is_nationality(word) for word in added)
        return not (all(describing) and all(map(rest.question.mentions, added)))
    wanted = rest.fit.alternative.required[-1].text
    if not rest.proper and singular(wanted) != wanted:
        return False  # Where a class of things is wanted, a member will do.
    if _is_its_last_name(rest) and not any(map(_always_changes, added)):
        return False
    # `Franz Joseph I` and `Franz Joseph` are one man, as there was no other.
    telling = (w for w in added if w.text != "i" and kind_of(w) not in rest.question.kinds)
    needed = set(map(spelling, telling))
    return bool(name.enough) and not any(needed.isdisjoint(part) for part in name.enough)


def _is_its_last_name(rest: Rest) -> bool:
    """The line gives only a surname or a nickname, and the guess has the rest in front of it."""
    alone = len(content(rest.fit.alternative.words)) == 1
    named = rest.is_a_person or (rest.proper and not (rest.is_a_place or is_common(rest.answer[0])))
    return alone and named and rest.guess.name_at.stop == rest.span.stop


def _any_member_will_do(rest: Rest) -> bool:
    return rest.proper and rest.question.wants_a_series


def _is_another_kind(rest: Rest, noun: Word) -> bool:
    """`Hudson River` is not Hudson Bay, nor `Lincoln Park` the president."""
    if not kind_of(noun) or rest.says_what_it_is(noun) or rest.question.mentions(noun):
        return False
    if not rest.proper:
        return bool(kinds_of([noun]) and (kinds_of(rest.answer) or not rest.question.kinds))
    stated = any(map(is_generic, rest.fit.omitted))
    return (rest.is_a_person and noun.capital) or rest.is_a_place or stated


def _always_changes(word: Word) -> bool:
    numbered = bool(word.number) and len(word.text) > 1 and not is_year(word)
    return numbered or word.text in english.QUALIFIERS


def _inside(rest: Rest) -> bool:
    """Only a person may have more words in the middle, and only a thing more in front.

    Were both allowed, `sulfuric nitric acid` would be right for two acids.
    """
    strangers = [word for word in rest.strangers(rest.span) if len(word.text) > 1]
    if not strangers:
        return False
    if any(map(_always_changes, strangers)) or any(w.capital for w in content(rest.fit.omitted)):
        return True
    if rest.fit.alternative.joined:  # `James Watson and Francis Crick`.
        return not (rest.proper and all(word.capital for word in strangers) and len(strangers) <= 2)
    parted = rest.fit.reordered or rest.span[-1] not in rest.guess.clause_at(rest.span.start)
    return parted or not rest.is_a_person or len(strangers) > 2


def _in_front(rest: Rest) -> bool:
    words, start = rest.words, rest.phrase.start
    if start > 1 and words[start - 1].text == "of" and not rest.guess.sentence:
        nouns = rest.strangers(range(start - 2, start - 1))  # `Gulf of Mexico`.
        if any(_is_another_kind(rest, noun) for noun in nouns):
            return True
    if words[rest.span.start].gap == "-" and is_common(rest.answer[0]) and rest.span.start > start:
        return True  # A compound is a word of its own: `bass-baritone`, `Post-Impressionism`.
    owners = [at for at in range(start, rest.span.start) if words[at].possessive]
    front = rest.strangers(range(owners[-1] + 1 if owners else start, rest.span.start))
    # `the Roman poet Ovid` describes him, but `Lake Victoria` is no queen.
    if rest.proper and (titles := [at for at, word in enumerate(front) if is_generic(word)]):
        named = any(map(_is_a_name, front[: titles[-1]]))  # `Nile River Danube`.
        if named or _is_another_kind(rest, front[titles[-1]]):
            return True
        front = front[titles[-1] + 1 :]
    if rest.guess.sentence:
        front = [word for word in front if not rest.question.mentions(word)]
    return bool(front) and _modifiers_change_it(rest, front)


def _modifiers_change_it(rest: Rest, front: list[Word]) -> bool:
    answer = rest.fit.alternative
    if len(front) > _MOST_MODIFIERS or any(map(_always_changes, front)):
        return True
    if not (front := [word for word in front if not places.is_nationality(word)]):
        return False
    a_full_name = rest.is_a_person and not answer.joined and len(_names(rest.answer)) > 1
    if a_full_name or (rest.fit.reordered and not answer.joined):
        return True
    replaced = content(_omitted(rest, behind=False))
    given = any(is_given_name(word.text) or not is_generic(word) for word in replaced)
    if replaced and (answer.inferred or (answer.name and given)):
        return True  # Emily is not Charlotte.
    if len(front[-1].text) == 1 or is_given_name(front[0].text):  # `T cell`, `Peter Rabbit`.
        return rest.is_a_place or not (rest.proper or rest.answer[0].number)
    # Things that are answers themselves make a list, where adjectives would not.
    things = [kinds_of([word]) for word in front]
    same_kind = is_common(front[-1]) and related(things[-1], rest.kinds) and rest.proper
    same_kind = same_kind or not things[-1].isdisjoint(rest.kinds)
    return same_kind or (sum(map(bool, things)) > 1 and not rest.question.kinds)


def _is_a_name(word: Word) -> bool:
    return usage(word.text).proper and not places.is_nationality(word)


def _names(words: Words) -> list[Word]:
    return [word for word in words if not (is_generic(word) or word.number or word.gap == "-")]


def _behind(rest: Rest) -> bool:
    words, stop = rest.words, rest.phrase.stop
    behind = rest.strangers(range(rest.span.stop, stop))
    replaced = content(_omitted(rest, behind=True))
    if not behind:  # `Henry of Navarre` is not the Henry of some other place that the line gives.
        placed = replaced and stop < len(words) and words[stop].text == "of"
        return bool(placed and rest.strangers(range(stop, rest.guess.clause_at(stop).stop)))
    if numbers := [word for word in behind if word.number and not is_year(word)]:
        series = not rest.kinds.isdisjoint(english.SERIES_NOUNS)
        numbered = any(word.number for word in rest.fit.alternative.words)
        return numbered or not (series or [word.text for word in numbers] == ["i"])
    units = {word.text for word in (*behind, *replaced) if word.text in english.UNITS.values()}
    if any(map(_always_changes, behind)) or (len(units) > 1 and rest.answer[-1].number):
        return True
    last = words[stop - 1]
    if _any_member_will_do(rest) or last not in behind:
        return False
    renamed = any(word.capital and not is_generic(word) for word in replaced)
    return _is_another_kind(rest, last) or (renamed and not is_generic(last))


def _omitted(rest: Rest, *, behind: bool) -> Words:
    """The line's optional words on one side of the required ones that the guess lacks."""
    words = rest.fit.alternative.words
    required = [at for at, word in enumerate(words) if word.stem]
    side = words[required[-1] + 1 :] if behind else words[: required[0]]
    return tuple(word for word in side if word in rest.fit.omitted)
