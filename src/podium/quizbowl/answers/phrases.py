"""From one phrase of an answer line to the words that a player must say."""

import re
from collections.abc import Iterator
from itertools import combinations, groupby, pairwise

from podium.quizbowl.answers.directives import answer_in
from podium.quizbowl.answers.english import (
    APPROXIMATIONS,
    ARTICLES,
    GIVEN_NAMES,
    KINDS,
    PARTICLES,
    PREPOSITIONS,
    QUALIFIERS,
    TITLES,
    table,
)
from podium.quizbowl.answers.line import Alternative
from podium.quizbowl.answers.markup import QUOTED, Styled
from podium.quizbowl.answers.places import is_region
from podium.quizbowl.answers.sorts import PLACES, sort_of
from podium.quizbowl.answers.words import Word, Words, content, read_marked_words, read_words

MAX_WORDS = 40

_OR = re.compile(r"\b(?:and/or|or|OR|as well as)\b")
_COMMA = re.compile(r",(?: and\b)?(?!\d)")
_SLASH = re.compile(r"/")
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_GUIDE = re.compile(r"""\W*(?:["“]|pron|rhymes)|.*(?:[a-z]-[A-Z]{2}|[A-Z]{2}-[a-z])""")
_NOT_A_GIVEN_NAME = QUALIFIERS | ARTICLES | table("los las san santa united holy big black white")


def is_pronunciation_guide(text: Styled) -> bool:
    return not text.marked and _GUIDE.match(text.text[:100]) is not None


def main_answers(text: Styled) -> list[Styled]:
    """The main answer whole, then each of the answers that it may be a list of."""
    found = [text]
    pieces = text.split(_OR)
    if text.marked and not all(piece.marked for piece in pieces):
        pieces = [text]
    for piece in pieces:
        variants = piece.split(_COMMA)
        for variant in variants if len(variants) > 1 and _are_variants(variants) else [piece]:
            found += _across_slashes(variant)
    return list(dict.fromkeys(found))


def listed_answers(text: Styled) -> Iterator[Styled]:
    """The answers of one clause."""
    marked = text.marked
    for item in text.split(_OR):
        for piece in _across_commas(item):
            answer = answer_in(piece)
            if answer is None:
                continue
            if answer.marked:
                yield from _across_slashes(answer)
            elif answer.has(QUOTED):
                yield from answer.quotations() or [answer]
            elif not marked:  # In `red or green <u>apples</u>`, `red` is no answer.
                yield from _across_slashes(answer)


def _across_commas(text: Styled) -> list[Styled]:
    pieces = text.split(_COMMA)
    tails = [read_words(piece.text) for piece in pieces[1:]]
    if text.marked:
        listed = sum(piece.marked for piece in pieces) > 1
    else:
        listed = not any(tail[0].number or tail[0].text in ("jr", "inc") for tail in tails if tail)
    an_address = len(pieces) == 2 and is_region(tails[0])
    return pieces if listed and not an_address else [text]


def _across_slashes(text: Styled) -> list[Styled]:
    """`Mumbai/Bombay` is two answers; `AC/DC` and `9/11` are one."""
    pieces = text.split(_SLASH)
    if text.marked:
        listed = all(piece.marked for piece in pieces)
    else:
        listed = all(sum(map(str.isalpha, piece.text)) >= 4 for piece in pieces)
    if not (listed and len(pieces) > 1):
        return [text]
    # In `<u>pact</u>/<u>deal</u> with the <u>Devil</u>`, the ending belongs to both.
    word, joint, _ = pieces[-1].text.partition(" ")
    ending = pieces[-1][len(word) :]
    if joint and ending.marked and ending.text.split()[0] in PREPOSITIONS and not ending.styles[1]:
        return [*(piece + ending for piece in pieces[:-1]), pieces[-1]]
    return pieces


def _are_variants(pieces: list[Styled]) -> bool:
    """Whether commas part wordings of one answer, rather than the phrases of one title."""
    readings = [read_words(piece.text) for piece in pieces]
    spellings = ["".join(word.text for word in content(words)) for words in readings]
    if len({piece.text.lower() for piece in pieces}) < len(pieces) or not all(readings):
        return False
    if any(piece.marked != pieces[0].marked for piece in pieces):
        return False
    alike = any(a[:4] == b[:4] or a[-5:] == b[-5:] for a, b in combinations(spellings[:8], 2))
    # A system seldom says half of a title, so names of several words are taken as a list.
    names = all(
        len(words) > 1 and words[0].capital and words[-1].capital and len(spelling) > 4
        for words, spelling in zip(readings, spellings, strict=True)
    )
    return alike or (names and sort_of(readings[-1]) not in PLACES)


def read_phrase(phrase: Styled, *, infer: bool) -> Alternative:
    """With `infer`, an unmarked name needs only its distinctive part."""
    phrase = _without_guides(phrase)
    words = read_marked_words(phrase)[:MAX_WORDS]
    text = " ".join(phrase.text.split())
    if any(word.stem for word in words):
        words = _loosen_glue(words)
        return Alternative(text, words, name=_has_given_names(words))
    optional = _bracketed(phrase.text, words)
    kept = _require(words, optional | (_kind_words(words) if infer else set()))
    return Alternative(text, kept, inferred=infer)


def in_full(alternative: Alternative) -> Alternative:
    return alternative._replace(words=_require(alternative.words, set()), name=False)


def by_surname(alternative: Alternative) -> Alternative | None:
    """The reading of an unmarked phrase as a person's name, if it has the shape of one."""
    words = [word for word in alternative.words if word.text not in ("jr", "sr")]
    while len(words) > 2 and words[0].text in TITLES:
        del words[0]
    if not 2 <= len(words) <= 5:
        return None
    first, last = words[0], words[-1]
    if not (
        all(word.capital or word.text in PARTICLES for word in words)
        and not any(w.glue or w.possessive or set(w.gap) & set(",:;/!?") for w in words)
        and not (last.number or len(last.text) < 2 or last.gap == "-" or first.text[0].isdigit())
        and (first.text in GIVEN_NAMES or _may_be_a_name(words))
    ):
        return None
    surname = tuple(w._replace(stem=w.text if w is last else "") for w in alternative.words)
    return alternative._replace(words=surname, name=True)


def _may_be_a_name(words: list[Word]) -> bool:
    return not (
        words[0].text in _NOT_A_GIVEN_NAME
        or words[0].text.endswith(("ican", "ish", "ese", "ing", "ical", "onal"))
        or (words[0].number and len(words[0].text) > 1)
        or any(word.text in KINDS for word in words)
        or is_region(words)
    )


def halves(alternative: Alternative) -> Iterator[Alternative]:
    """An unmarked title may go without its subtitle, or without its series."""
    words = alternative.words
    colons = [at for at, word in enumerate(words) if at and word.gap == ":" and not word.number]
    if len(colons) == 1:
        for optional in (range(colons[0]), range(colons[0], len(words))):
            yield alternative._replace(words=_require(words, set(optional)))


def each_marked_part(alternative: Alternative) -> Iterator[Alternative]:
    """What `accept either underlined part` allows."""
    words = alternative.words
    for marked, run in groupby(range(len(words)), lambda at: bool(words[at].stem)):
        if marked:
            part = set(run)
            kept = (w if at in part else w._replace(stem="") for at, w in enumerate(words))
            yield alternative._replace(words=tuple(kept))


def _without_guides(phrase: Styled) -> Styled:
    for found in reversed(list(_BRACKETED.finditer(phrase.text))):
        inside = phrase[found.start() + 1 : found.end() - 1]
        if inside.text in ("s", "es") or is_pronunciation_guide(inside):
            phrase = phrase[: found.start()] + phrase[found.end() :]
    return phrase


def _require(words: Words, optional: set[int]) -> Words:
    if all(at in optional or word.glue for at, word in enumerate(words)):
        optional = set()
    return _loosen_glue(
        tuple(w._replace(stem="" if at in optional else w.text) for at, w in enumerate(words))
    )


def _loosen_glue(words: Words) -> Words:
    """Glue is optional, except where it opens a title: `On the Road` is not `The Road`."""
    if all(word.glue for word in words if word.stem):
        return tuple(word._replace(glue=False) if word.stem else word for word in words)
    return tuple(
        word._replace(stem="")
        if word.glue and (at or not word.capital or word.text in ARTICLES)
        else word._replace(glue=False)
        for at, word in enumerate(words)
    )


def _bracketed(text: str, words: Words) -> set[int]:
    if " (" not in text and not text.startswith("("):
        return set()
    inside, optional = False, set()
    for at, word in enumerate(words):
        inside = "(" in word.gap or (inside and ")" not in word.gap)
        if inside:
            optional.add(at)
    return optional


def _kind_words(words: Words) -> set[int]:
    """The words round a name that only say what it is: `Battle of`, `River`, `, Florida`."""
    places = [at for at, word in enumerate(words) if not word.glue]
    if len(places) < 2:
        return set()
    for at in places[1:]:
        after_a_ruler = words[at - 1].text == "of" and at > 1 and words[at - 2].number
        if ("," in words[at].gap or after_a_ruler) and is_region(words[at:]):
            return set(range(at, len(words)))
    first, second, last = places[0], places[1], places[-1]
    if words[first].text in APPROXIMATIONS and words[second].number:
        return {first}
    if words[first].text in KINDS or words[first].text in TITLES:
        optional, rest = first, [words[at] for at in places[1:]]
    elif words[last].text in KINDS:
        optional, rest = last, [words[at] for at in places[:-1]]
    else:
        return set()
    distinctive = any(
        word.capital and not (word.text in KINDS or word.text in _NOT_A_GIVEN_NAME or word.number)
        for word in rest
    )
    # Mexico is not Mexico City, though Chile is the Republic of Chile.
    another_place = len(rest) == 1 and is_region(rest) and words[optional].text == "city"
    return {optional} if distinctive and not another_place else set()


def _has_given_names(words: Words) -> bool:
    return any(
        not given.stem
        and (given.capital or given.text in PARTICLES)
        and not (given.glue or given.text in KINDS or given.text in _NOT_A_GIVEN_NAME)
        and surname.stem == surname.text
        and surname.capital
        for given, surname in pairwise(words)
    )
