"""How much of an answer is enough when its line marks nothing: a surname, or the distinctive part.

`readings` gives the parts that could be enough. Which of them is depends on the question.
"""

from collections.abc import Iterator

from podium.quizbowl.answers import english
from podium.quizbowl.answers.alignment import Fit
from podium.quizbowl.answers.line import Alternative
from podium.quizbowl.answers.phrases import require
from podium.quizbowl.answers.places import country_names, is_nationality, is_region
from podium.quizbowl.answers.question import Question
from podium.quizbowl.answers.tables import (
    Kinds,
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
from podium.quizbowl.answers.words import Word, Words, content, is_year, read_words

_LONGEST_NAME = 5


def readings(whole: Alternative) -> Iterator[Alternative]:
    """The whole of an unmarked phrase, then each part of it that may be enough."""
    words = whole.words
    yield whole._replace(inferred=True)
    if len(whole.required) < 2:
        return
    bracketed = {at for at, word in enumerate(words) if not word.stem}
    if (at := _surname(words)) is not None:
        optional = set(range(len(words))) - {at}
        yield whole._replace(words=require(words, optional=optional), inferred=True, name=True)
        if len(words) == 2 and at == 1:
            yield whole._replace(words=require(words, optional={1}), inferred=True, name=True)
    for optional in (
        *_as_editors_mark(words),
        *_halves(words),
        *_descriptions(words),
        *_pair(words),
    ):
        yield whole._replace(words=require(words, optional=optional | bracketed), inferred=True)


def is_second_name(aside: str, answer: str) -> bool:
    """`Ringo Starr (Richard Starkey)` gives a second name; `Mercury (planet)` does not."""
    words = read_words(aside)
    if _are_unlike(kinds_of(words), kinds_of(read_words(answer))):
        return False
    named = all(word.capital or word.glue for word in words) and not all(map(is_generic, words))
    return 0 < len(words) <= _LONGEST_NAME and len(aside) > 2 and named and not is_region(words)


def says_which(answer: Alternative, question: Question) -> bool:
    """The name in brackets is the author of the work that is wanted, or a character's work."""
    kinds = kinds_of(answer.words)
    a_work = any(usage(kind).work for kind in kinds)
    its_source = (question.wants_a_work and not a_work) or (question.wants_a_person and a_work)
    return its_source and _are_unlike(kinds, question.kinds)


def _are_unlike(kinds: Kinds, others: Kinds) -> bool:
    return bool(kinds and others) and not related(kinds, others)


def _as_editors_mark(words: Words) -> Iterator[set[int]]:
    """What other lines with this answer leave unmarked, and the style of a country."""
    name = known_name(key_of(words))
    parts = list(name.enough) if name else []
    if words[-1].capital:
        parts += [frozenset(map(spelling, read_words(short))) for short in country_names(words)[:1]]
    for part in parts:
        kept = tuple(word for word in words if spelling(word) in part)
        dropped = [word for word in content(words) if word not in kept]
        telling = not all(map(is_common, kept)) or all(map(kind_of, dropped))
        if kept and dropped and telling and not _is_another_place(kept, words):
            yield {at for at, word in enumerate(words) if word not in kept}


def _is_another_place(part: Words, whole: Words) -> bool:
    """Mexico is not Mexico City, though Chile is the Republic of Chile."""
    return whole[-1].text == "city" and bool(country_names(part))


def _halves(words: Words) -> Iterator[set[int]]:
    """A title may go without its subtitle or its series, and a place without its region."""
    for at, word in enumerate(words[1:], 1):
        front, back = set(range(at)), set(range(at, len(words)))
        rest = words[at + word.glue :]
        if word.gap == ":" and not word.number:
            yield from (front, back)
        elif _is_a_remark(words[at - 1], word, rest):
            yield back
        elif word.gap == "," and len(words) == 2 and not known_name(key_of(words)):
            yield from (front, back) if all(map(is_common, words)) else (back,)


def _is_a_remark(before: Word, opening: Word, rest: Words) -> bool:
    """`by Jane Austen`, `, Texas`, `in Augusta, Georgia`, `of Spain` after a ruler, `, who won`."""
    if opening.text == "by":
        return _surname(rest) is not None
    if opening.text in ("who", "which"):
        return opening.gap == ","
    placed = "," in opening.gap or opening.text == "in" or (opening.text == "of" and before.number)
    commas = [at for at, word in enumerate(rest) if at and word.gap == ","]
    region = rest[commas[-1] :] if commas and opening.text == "in" else rest
    return bool(placed and rest and rest[-1].capital) and is_region(region)


def _descriptions(words: Words) -> Iterator[set[int]]:
    """The words round a name that only say what it is: `Battle of`, `River`, `the poet`."""
    places = [at for at, word in enumerate(words) if word.stem]
    first, last = words[places[0]], words[places[-1]]
    if first.text in english.APPROXIMATIONS and words[places[1]].number:
        yield {places[0]}
    # `La Traviata`, and the namesake of what is well known without it: `Gödel's incompleteness`.
    named = first.possessive or (usage(first.text).proper and not is_nationality(first))
    term = [words[at] for at in places[1:]]
    known = len(term) > 1 and kinds_of(term) and not (term[0].capital or term[0].number)
    if first.text in english.ARTICLES or (named and known):
        yield {places[0]}
    if last.text in english.UNITS and words[places[-2]].number:
        yield {places[-1]}
    for count, at in enumerate(places[:-1], 1):
        apposed = not (words[at].capital or words[at].number or words[at + 1].glue)
        opens = (count == 1 and is_generic(words[at])) or (apposed and words[-1].capital)
        rest = [words[place] for place in places[count:]]
        if opens and rest[0].capital and _is_distinctive(rest):
            yield set(places[:count])
    rest = [words[at] for at in places[:-1]]
    a_surname = last.capital and (is_given_name(first.text) or usage(last.text).person)
    if is_generic(last) and _is_distinctive(rest) and not a_surname:
        yield from () if _is_another_place(tuple(rest), words) else [{places[-1]}]


def _is_distinctive(words: list[Word]) -> bool:
    named = [word for word in words if word.capital and not word.number]
    return any(not is_common(word) for word in named) or len(named) > 1


def _pair(words: Words) -> Iterator[set[int]]:
    """Two people may both go by their surnames."""
    for at, word in enumerate(words):
        if word.text == "and" and is_given_name(words[0].text):
            one, other = _surname(words[:at]), _surname(words[at + 1 :])
            if one is not None and other is not None:
                yield set(range(len(words))) - {one, at + 1 + other}


def _surname(words: Words) -> int | None:
    """Where the surname is, if the phrase has the shape of a person's name."""
    places = [
        at for at, w in enumerate(words) if w.text not in english.HONORIFICS and "(" not in w.gap
    ]
    name = [words[at] for at in places]
    if not 2 <= len(name) <= _LONGEST_NAME:
        return None
    first, last = name[0], name[-1]
    if len(name) == 3 and name[1].text == "of":  # `Thales of Miletus` has no other name.
        unusual = not (is_common(first) or is_given_name(first.text))
        return places[0] if first.capital and unusual else None
    shaped = (
        all(word.capital or word.text in english.PARTICLES for word in name)
        and not any(w.glue or w.possessive or set(w.gap) & set(",:;/!?") for w in name)
        and not (last.number or len(last.text) < 2 or last.gap == "-" or first.text[0].isdigit())
    )
    a_word = first.text in english.FUNCTION_WORDS or (is_common(first) and is_generic(last))
    a_word = first.text in english.QUALIFIERS or (a_word and not is_given_name(first.text))
    return places[-1] if shaped and not a_word else None


def suits(answer: Alternative, omitted: Words, question: Question) -> bool:
    """A thing, such as a film, has no surname, and the `Island` of a title is no island."""
    if not (answer.inferred and content(omitted)):
        return True
    if not answer.name:
        dropped = [kind_of(word) for word in content(omitted)]
        a_kind = len(dropped) == 1 and dropped[0] and ":" not in {w.gap for w in answer.words}
        wrong = a_kind and not (usage(dropped[0]).work or dropped[0] in question.kinds)
        return not (wrong and question.wants_a_work and not question.wants_a_series)
    if len(answer.words) == 2 and answer.words[0].stem:
        return not (
            question.kinds.isdisjoint(english.CHARACTER_NOUNS) or is_generic(answer.words[0])
        )
    kinds = question.kinds or kinds_of(answer.words)
    if has_person(kinds) or "team" in kinds:
        return True
    if is_sure(answer) or answer.words[0] not in omitted:
        return not any(usage(kind).work for kind in kinds)
    first, last = answer.words[0], answer.words[-1]
    a_thing = is_common(first) or is_generic(last) or is_nationality(first)
    return not (kinds or a_thing or is_region(answer.words))


def is_sure(answer: Alternative) -> bool:
    """A surname after a given name or an initial needs no review."""
    first = next(
        word.text for word in answer.words if word.text not in english.HONORIFICS or word.stem
    )
    return answer.name and not answer.words[0].stem and (len(first) == 1 or is_given_name(first))


def excused(fit: Fit, question: Question) -> Fit:
    """The fit, less a missing word that the question makes needless."""
    required, missing = fit.alternative.required, fit.missing
    dated = len(required) <= 3 and any(word.text in english.MONTHS for word in required)
    if dated and is_year(required[-1]) and required[-1] not in missing:
        redated = any(word.text in english.MONTHS or word.number for word in fit.extra)
        needless = not redated and question.kinds.isdisjoint(("date", "day", "month"))
    elif question.wants_a_number and required[0].number and missing == required[1:]:
        needless = not (fit.extra or any(word.number or word.capital for word in missing))
    elif any(word.number or word.text in english.QUALIFIERS for word in missing) or fit.extra:
        needless = False
    else:
        given = missing in (required[:1], required[-1:]) and question.mentions(missing[0])
        given = given and not all(map(question.mentions, required))
        given = given and (is_common(missing[0]) or not missing[0].capital)
        # Three words in lower case are a description, and two neighbours carry most of it.
        gist = len(required) > 2 and missing in (required[:1], required[-1:])
        gist = gist and not (any(w.capital for w in required) or known_name(key_of(required)))
        needless = given or gist
    return fit._replace(missing=(), omitted=(*fit.omitted, *missing)) if needless else fit
