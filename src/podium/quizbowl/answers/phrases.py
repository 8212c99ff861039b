"""From one phrase of an answer line to the words that a player must say."""

import re
from collections.abc import Iterator
from itertools import combinations, groupby, pairwise

from podium.quizbowl.answers.directives import answer_in
from podium.quizbowl.answers.english import ARTICLES, PARTICLES, PREPOSITIONS, QUALIFIERS
from podium.quizbowl.answers.line import Alternative
from podium.quizbowl.answers.markup import BOLD, QUOTED, UNDERLINE, Styled
from podium.quizbowl.answers.places import is_region
from podium.quizbowl.answers.words import Words, content, read_marked_words, read_words

MAX_WORDS = 40

_OR = re.compile(r"\b(?:and/or|or|OR|as well as)\b")
_COMMA = re.compile(r",(?: and\b)?(?!\d)")
_SLASH = re.compile(r"/")
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_GUIDE = re.compile(r"""\W*(?:["“]|pron|rhymes)|.*(?:[a-z]-[A-Z]{2}|[A-Z]{2}-[a-z])""")
_SUFFIXES = ("jr", "sr", "inc", "ltd")


def is_pronunciation_guide(text: Styled) -> bool:
    return not text.marked and _GUIDE.match(text.text[:100]) is not None


def main_answers(text: Styled) -> list[Styled]:
    """The main answer whole, then each of the answers that it may be a list of."""
    found = [text]
    pieces = text.split(_OR)
    if _OR.match(text.text) or (text.marked and not all(piece.marked for piece in pieces)):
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
        listed = not any(tail[0].number or tail[0].text in _SUFFIXES for tail in tails if tail)
    return pieces if listed and (text.marked or not _is_an_address(pieces)) else [text]


def _is_an_address(pieces: list[Styled]) -> bool:
    place, *tails = (read_words(piece.text) for piece in pieces)
    named = bool(place and tails) and all(tail and tail[0].capital for tail in tails)
    return named and all(map(is_region, tails)) and (len(tails) == 1 or not is_region(place))


def _across_slashes(text: Styled) -> list[Styled]:
    """`Mumbai/Bombay` and `inductance/L` are two answers; `AC/DC` and `9/11` are one."""
    pieces = text.split(_SLASH)
    if text.marked:
        listed = all(piece.marked for piece in pieces)
    else:
        letters = [sum(map(str.isalpha, piece.text)) for piece in pieces]
        listed = max(letters, default=0) >= 4 and min(letters) >= 1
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
    if any(words[0].text in ("and", *_SUFFIXES) or words[0].number for words in readings[1:]):
        return False
    alike = any(a[:4] == b[:4] or a[-5:] == b[-5:] for a, b in combinations(spellings[:8], 2))
    # Three or more in lower case may be the items of one list, but then an `and` joins the last.
    synonyms = not any(words[0].capital or words[0].glue for words in readings[1:])
    synonyms = synonyms and all(len(words) <= 3 for words in readings)
    # A system seldom says half of a title, so names of several words are taken as a list.
    names = all(len(words) > 1 and words[0].capital and words[-1].capital for words in readings)
    return (alike or synonyms or names) and not _is_an_address(pieces)


def read_phrase(phrase: Styled) -> Alternative:
    """With nothing marked, every word outside brackets is required."""
    phrase = _without_guides(phrase)
    words = read_marked_words(phrase)[:MAX_WORDS]
    text = " ".join(phrase.text.split())
    if any(word.stem for word in words):
        words = _loosen_glue(words)
        return Alternative(text, words, name=_has_given_names(words))
    return Alternative(text, require(words, optional=_bracketed(phrase.text, words)))


def in_full(alternative: Alternative) -> Alternative:
    return alternative._replace(words=require(alternative.words, optional=set()), name=False)


def each_part(phrase: Styled) -> Iterator[Alternative]:
    """What `accept either` allows: each marked part, or each word if there are no such parts."""
    style = UNDERLINE if phrase.has(UNDERLINE) else BOLD
    marks = groupby(range(len(phrase.text)), lambda at: phrase.styles[at] & style)
    parts = [set(run) for marked, run in marks if marked]
    if len(parts) > 1:
        for part in parts[:MAX_WORDS]:
            styles = bytes(mark if at in part else 0 for at, mark in enumerate(phrase.styles))
            reading = read_phrase(Styled(phrase.text, styles))
            if sum(len(word.stem) for word in reading.words) > 1:
                yield reading
        return
    whole = read_phrase(phrase)
    places = [at for at, word in enumerate(whole.words) if word.stem and not word.number]
    for at in (places[0], places[-1]) if 2 <= len(places) <= 3 else ():
        others = set(range(len(whole.words))) - {at}
        yield whole._replace(words=require(whole.words, optional=others))


def _without_guides(phrase: Styled) -> Styled:
    for found in reversed(list(_BRACKETED.finditer(phrase.text))):
        inside = phrase[found.start() + 1 : found.end() - 1]
        if inside.text in ("s", "es") or is_pronunciation_guide(inside):
            phrase = phrase[: found.start()] + phrase[found.end() :]
    return phrase


def require(words: Words, *, optional: set[int]) -> Words:
    """The words, all required but for those at these places."""
    if all(at in optional or word.glue for at, word in enumerate(words)):
        optional = set()
    return _loosen_glue(
        tuple(w._replace(stem="" if at in optional else w.text) for at, w in enumerate(words))
    )


def _loosen_glue(words: Words) -> Words:
    """Glue is optional, except where it opens a title: `On the Road` is not `The Road`."""
    if all(word.glue for word in words if word.stem):
        return tuple(word._replace(glue=False) if word.stem else word for word in words)
    dated = len(words) > 1 and bool(words[1].number)
    return tuple(
        word._replace(stem="")
        if word.glue and (at or dated or not word.capital or word.text in ARTICLES)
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


def _has_given_names(words: Words) -> bool:
    return any(
        not given.stem
        and (given.capital or given.text in PARTICLES)
        and not (given.glue or given.text in QUALIFIERS or given.text in ARTICLES)
        and surname.stem == surname.text
        and surname.capital
        for given, surname in pairwise(words)
    )
