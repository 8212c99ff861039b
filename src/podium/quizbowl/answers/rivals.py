"""Whether the rest of a guess denies its answer, or offers a second one."""

from collections.abc import Iterator
from itertools import pairwise, takewhile

from podium.quizbowl.answers import english, places
from podium.quizbowl.answers.guess import clauses, is_bracketed, is_function_word
from podium.quizbowl.answers.rest import Rest
from podium.quizbowl.answers.tables import (
    has_person,
    is_common,
    is_generic,
    is_given_name,
    kind_of,
    kinds_of,
    related,
)
from podium.quizbowl.answers.words import Word, Words, content, is_year, root

_LONGEST_RIVAL = 6


def denies(rest: Rest) -> bool:
    """`not Oslo` and `Oslo is wrong` deny it. `Oslo, not Bergen` does not."""
    stop = min(rest.guess.clause_at(rest.span[-1]).stop, rest.phrase.stop + 2)
    said = [rest.words[at] for at in range(stop) if at not in rest.fit.heard]
    # `Wrong` denies nothing where the question asks which one is wrong.
    return any(
        (word.text in english.NEGATIONS and not word.glue)
        or (word.text in english.DENIALS and not rest.question.mentions(word))
        for word in said
    )


def offers_another(rest: Rest) -> bool:
    return _hedges(rest) or _names_a_rival(rest) or _goes_on_as_a_list(rest)


def _hedges(rest: Rest) -> bool:
    """An `or` or a `maybe` offers a choice, unless it is between names of the one answer."""
    for at, word in enumerate(rest.words):
        doubt = word.text in english.DOUBTS and at >= rest.span.stop
        as_well = word.text == "well" and rest.words[at - 1].text == "as"
        if at not in rest.fit.heard and (doubt or as_well or word.text in english.HEDGES):
            offered = rest.strangers(range(at, rest.guess.clause_at(at).stop))
            near = rest.span.start - 2 <= at <= rest.phrase.stop + 1
            if at in rest.span or (offered and (near or not rest.guess.sentence)):
                return True
    return False


def _names_a_rival(rest: Rest) -> bool:
    """Another thing of the answer's kind stands beside it."""
    words, stop = rest.words, rest.phrase.stop
    before, after = range(rest.span.start), range(rest.span.stop, len(words))
    if rest.guess.sentence:  # It may mention others in passing, but not right next to its answer.
        next_to_it = stop < len(words) and (
            rest.guess.clause_at(stop).start == stop or words[stop].text == "is"
        )
        after = after[: stop - rest.span.stop + 3 * next_to_it]
        before = before if len(content(words[: before.stop])) <= 2 else range(0)
    parts = (
        range(max(clause.start, side.start), min(clause.stop, side.stop))
        for side in (before, after)
        for clause in clauses(words)
        if not _explains(rest, clause)
    )
    return any(part and _has_a_rival(rest, part) for part in parts)


def _explains(rest: Rest, clause: range) -> bool:
    """It gives examples or rules something out: `(e.g. pines, firs)`, `not Bergen`."""
    opening = [word.text for word in rest.words[clause.start : clause.start + 2]]
    if opening[0] in english.INTRODUCERS | english.NEGATIONS or opening == ["e", "g"]:
        return True
    goes_on = clause.start > rest.span.stop and is_bracketed(rest.words, clause.start - 1)
    return goes_on and _explains(rest, rest.guess.clause_at(clause.start - 1))


def _has_a_rival(rest: Rest, part: range) -> bool:
    strangers = rest.strangers(part)
    if all(word.number for word in rest.answer):
        numbers = (word for word in strangers if word.number)
        if any(is_year(number) == is_year(rest.answer[-1]) for number in numbers):
            return True
    if rest.is_a_place and len(strangers) == 1 and _is_an_unknown_name(strangers[0]):
        return True  # Most places are too small for the table.
    said = content(rest.words[part.start : part.stop])
    return any(
        _is_a_rival(rest, name)
        for name in _known_names(said)
        if any(
            word in strangers and not (is_generic(word) or _is_a_symbol(word, rest))
            for word in name
        )
    )


def _is_a_symbol(word: Word, rest: Rest) -> bool:
    """The `S` of `entropy (S)`. Only a letter has a letter for a rival."""
    return (
        len(word.text) == 1
        and word.text.isalpha()
        and not (len(rest.answer[-1].text) == 1 and rest.answer[-1].text.isalpha())
    )


def _is_an_unknown_name(word: Word) -> bool:
    known = is_common(word) or word.number or kinds_of([word]) or places.sizes((word,))
    return not (known or places.is_nationality(word))


def _known_names(words: Words) -> Iterator[Words]:
    """The longest first. An everyday word among others is not there as a name."""
    taken: set[int] = set()
    for length in range(min(len(words), _LONGEST_RIVAL), 0, -1):
        for start in range(len(words) - length + 1):
            name, at = words[start : start + length], range(start, start + length)
            everyday = length == 1 < len(words) and is_common(name[0])
            if taken.isdisjoint(at) and not everyday and kinds_of(name):
                taken.update(at)
                yield name


def _is_a_rival(rest: Rest, name: Words) -> bool:
    kinds = kinds_of(name)
    says_it_again = root(rest.words[max(rest.guess.heads)]) in map(root, name)
    its_series = not kinds.isdisjoint(english.SERIES_NOUNS) and not rest.question.wants_a_series
    its_nation = places.is_nationality(name[0]) and len(name) == 1 and "language" not in rest.kinds
    its_given_name = rest.is_a_person and len(name) == 1 and is_given_name(name[0].text)
    in_front = name[-1] in rest.words[rest.phrase.start : rest.span.start]
    if in_front and its_given_name:
        return False
    # With not even a comma between them, a like kind is enough.
    joined = in_front and not (kind_of(name[-1]) or name[-1].possessive)
    alike = related(kinds, rest.kinds) if joined else not kinds.isdisjoint(rest.kinds)
    if says_it_again or its_series or its_nation or not alike:
        return False
    return not _lies_in(rest, [name])


def _goes_on_as_a_list(rest: Rest) -> bool:
    """Outside brackets, what follows a comma or the like must be an address or a description."""
    address: list[Words] = []
    for clause in clauses(rest.words):
        if clause.start < rest.span.stop or not rest.strangers(clause):
            continue
        said = content(rest.words[clause.start : clause.stop])
        placed = rest.proper and not rest.is_a_person and rest.words[clause.start].text != "and"
        if placed and places.sizes(said):
            address.append(said)
            if not _lies_in(rest, address):
                return True
        elif not is_bracketed(rest.words, clause.start):
            listed = clause.start == rest.phrase.stop and said[0] in rest.strangers(clause)
            in_passing = rest.guess.sentence and (not listed or rest.question.mentions(said[0]))
            return not (in_passing or _describes(rest, clause))
    return False


def _lies_in(rest: Rest, address: list[Words]) -> bool:
    """Whether these places, from the smallest to the largest, can hold the answer."""
    own = places.sizes(rest.answer)
    asked = {places.PLACE_NOUNS.get(kind, 0) for kind in rest.question.kinds} - {0}
    size = min(own or asked, default=0)
    for place in address:
        if not (larger := [each for each in places.sizes(place) if each > size]):
            return False
        size = min(larger)
    # The line may say which one it means: `Springfield, Illinois`.
    words = rest.fit.alternative.words
    region = words[next((at for at, w in enumerate(words) if "," in w.gap), len(words)) :]
    if places.is_region(region) and region[0] in rest.fit.omitted:
        wider = places.country_names(address[0]) and not places.country_names(region)
        return bool(wider) and places.may_lie_in(region, address[0])
    inner = [rest.answer] if own == {places.REGION} else []
    return all(places.may_lie_in(*pair) for pair in pairwise([*inner, *address]))


def _describes(rest: Rest, clause: range) -> bool:
    said, strangers = rest.words[clause.start : clause.stop], rest.strangers(clause)
    if said[0].text == "and":  # In `by Gilbert and Sullivan`, it goes on with the credit.
        return "by" in (word.text for word in rest.words[rest.span.stop : clause.start])
    if not set("/|").isdisjoint(said[0].gap):
        return False
    if any(word.text in english.VERBS or word.text == "by" for word in said):
        return said[0].text in english.FUNCTION_WORDS or is_function_word(rest.words, clause.start)
    a_member = ":" in said[0].gap and rest.question.wants_a_series
    a_person = is_given_name(strangers[0].text) or has_person(kinds_of(said))
    its_author = a_person and rest.question.wants_a_work and not _has_a_rival(rest, clause)
    if _explains(rest, clause) or all(map(is_year, strangers)) or a_member or its_author:
        return True
    # A description opens with everyday words, and says what the answer is before it names a thing.
    opening = list(takewhile(lambda word: not _is_a_name(word), content(said)))
    a_phrase = said[0].glue and len(said) > 2 and any(not word.capital for word in opening)
    a_kind = any(kind_of(word) and rest.says_what_it_is(word) for word in opening)
    # After a name with its capital, `the god of war` in lower case is not the title of a game.
    lowered = a_kind and rest.answer[-1].capital and not any(word.capital for word in said)
    a_name = len(content(said)) > 1 and kinds_of(said) and not lowered
    return not a_name and (a_phrase or (a_kind and rest.proper))


def _is_a_name(word: Word) -> bool:
    return word.capital and not (is_generic(word) or places.is_nationality(word))
