"""Where a prediction states its answer."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from podium.audio.choices import grammar
from podium.audio.choices.denials import clause_before, negated, ruled_out
from podium.audio.choices.mentions import BARE, LABEL, TEXT, Outline


class Statement(NamedTuple):
    """The stretch of an outline that is given as the answer."""

    start: int
    end: int
    lead: int
    """Where the words that introduce it begin."""
    is_prose: bool = False
    """Whether it is words that may hold a choice, and not letters and choices alone."""


def last_statement(outline: Outline) -> Statement | None:
    """The statement that decides, if there is one.

    "The answer is C" is explicit. "So, C", a first line `C` and "It is C" only imply an answer,
    each less than the one before. A weaker one overrules a stronger only after a correction.
    """
    decides = None
    for statements in (_explicit, _concluded, _opening, _claimed):
        if (found := _last(outline, statements(outline))) and (
            decides is None or grammar.CORRECTED.search(outline.text, decides.end, found.start)
        ):
            decides = found
    return decides or _empty_mark(outline)


def _last(outline: Outline, statements: Iterator[Statement]) -> Statement | None:
    """The last that is meant. One that denies a choice counts only against that choice."""
    text = outline.text
    denials: dict[frozenset[str], Statement] = {}
    for statement in sorted(statements, key=lambda s: (s.end, -s.start), reverse=True):
        before = text[max(0, statement.lead - 200) : statement.lead]
        if grammar.SUPPOSED.search(clause_before(text, statement.lead)) or grammar.CONDITION.search(
            before
        ):
            continue
        if alternative := grammar.ALTERNATIVE.search(before):
            return statement._replace(start=statement.lead - len(alternative[0]))
        if statement.is_prose:
            return statement
        choices = outline.mentions[statement.start].choices
        if not negated(text, statement.start, statement.end):
            return denials.get(choices, statement)
        denials.setdefault(choices, statement)
    return None


def _explicit(outline: Outline) -> Iterator[Statement]:
    text = outline.text
    stated = [_offered(found) for found in grammar.STATED.finditer(text)]
    yield from (statement for statement in stated if not _recites(outline, statement))
    called_right = [found for found in grammar.CALLED_RIGHT.finditer(text) if found["verdict"]]
    for found in called_right:
        first = called_right[0] if found["also"] else found
        yield Statement(first.start("offer"), found.end("offer"), first.start())
    yield from (line for line in _closing_line(outline) if outline.mentions[line.start].letter)
    covered = {at for statement in stated for at in range(statement.lead, statement.end)}
    for found in (*grammar.MARKED.finditer(text), *grammar.SENTENCE.finditer(text)):
        if covered.isdisjoint(range(*found.span())) and _is_the_answer(outline, found):
            yield _prose(found)


def _recites(outline: Outline, statement: Statement) -> bool:
    """Whether "each answer:" or the like only leads to the choices in turn, from A on."""
    if outline.mentions[statement.start].letter != "A":
        return False
    offered = [m.kind for m in outline.within(statement.start, statement.end).values()]
    if offered[:6] == [LABEL, TEXT] * 3:
        return True
    start = outline.text.rfind("\n", 0, statement.start) + 1
    return start > statement.lead and _starts_a_list(outline, start)


def _is_the_answer(outline: Outline, found: re.Match[str]) -> bool:
    """Whether a box or the words after "Answer:" give one, be it a choice or not."""
    if found.re is grammar.MARKED:
        return bool(grammar.MENTION.search(found["said"]) or grammar.NO_CHOICE.match(found["said"]))
    if found["final"]:
        return bool(
            grammar.MENTION.search(found["said"])
            or not grammar.MENTION.search(outline.text, found.end())
        )
    return bool(grammar.NO_CHOICE.match(found["said"]))


def _concluded(outline: Outline) -> Iterator[Statement]:
    text = outline.text
    yield from (_offered(found) for found in grammar.CONCLUDED.finditer(text))
    yield from _closing_line(outline)
    for found in grammar.SENTENCE.finditer(text):
        named = [at for at, m in outline.within(*found.span("said")).items() if m.kind != BARE]
        if not all(ruled_out(text, at) for at in named):
            yield _prose(found)


def _opening(outline: Outline) -> Iterator[Statement]:
    if (found := grammar.OPENING.match(outline.text)) and not _starts_a_list(outline):
        first = outline.mentions[found.start("offer")]
        is_yes_or_no = {choice.strip(".").lower() for choice in first.choices} <= {"yes", "no"}
        if found["comma"] is None or first.letter or is_yes_or_no:
            yield _offered(found)


def _claimed(outline: Outline) -> Iterator[Statement]:
    """Each "it is C", unless they differ: "It may be a harp. It may be a banjo." picks neither."""
    text = outline.text
    claims = [_offered(found) for found in grammar.CLAIMED.finditer(text)]
    meant = [claim for claim in claims if not negated(text, claim.start, claim.end)]
    if len({outline.mentions[claim.start].choices for claim in meant}) == 1:
        yield from claims


def _empty_mark(outline: Outline) -> Statement | None:
    """A box or tag that holds no choice. Where nothing else is stated, it is the answer."""
    marks = [_prose(found) for found in grammar.MARKED.finditer(outline.text)]
    return marks[-1] if marks else None


def _offered(found: re.Match[str]) -> Statement:
    return Statement(*found.span("offer"), found.start())


def _prose(found: re.Match[str]) -> Statement:
    return Statement(*found.span("said"), found.start(), is_prose=True)


def _closing_line(outline: Outline) -> Iterator[Statement]:
    """A last line that is a choice and no more, unless it only ends a list of choices."""
    *earlier, last = lines = list(_lines(outline))
    if not (earlier and last and last["alone"] is not None):
        return
    named = [outline.mentions[line.start("offer")].choices for line in lines if line]
    after_whole_list = len(set(named)) > 1 and named[-1] in named[:-1]
    if after_whole_list or not _are_listed(outline, earlier[-1], last):
        yield _offered(last)


def _starts_a_list(outline: Outline, start: int = 0) -> bool:
    first_two = islice(_lines(outline, start), 2)
    return any(_are_listed(outline, *pair) for pair in pairwise(first_two))


def _lines(outline: Outline, start: int = 0) -> Iterator[re.Match[str] | None]:
    """For each line, the choice with which it starts."""
    for line in re.compile(r"^.*$", re.MULTILINE).finditer(outline.text, start):
        yield grammar.LINE.match(outline.text, *line.span())


def _are_listed(outline: Outline, upper: re.Match[str] | None, lower: re.Match[str] | None) -> bool:
    if not (upper and lower):
        return False
    first, second = (outline.mentions[line.start("offer")] for line in (upper, lower))
    if upper["alone"] is None:
        return "" < first.letter < second.letter
    return lower["alone"] is not None and first.choices != second.choices
