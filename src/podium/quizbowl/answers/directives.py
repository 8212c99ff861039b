"""The grammar of an answer line: a main answer, then `accept`, `prompt` and `reject` clauses."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from podium.quizbowl.answers.markup import QUOTED, UNDERLINE, Styled, unstyled
from podium.quizbowl.answers.ruling import Verdict

_MOST_MARKERS = 5
_REJECT = (
    r"(?:do not|don['’]?t|never) (?:accept|prompt|take|allow)(?: n?or (?:prompt|accept))?|reject"
)
_ANTI_PROMPT = r"(?:anti|reverse)[- ]?prompt"
_KEYWORD = re.compile(
    rf"\b(?:(?P<reject>{_REJECT})|{_ANTI_PROMPT}|(?P<prompt>prompt)|accept)(?: on)?\b:?", re.I
)
_OPENING = re.compile(r"(?:or|also|a\.?k\.?a\.?)\b", re.I)
_BRACKET = re.compile(r"[\[\]()]")
_SEMICOLON = re.compile(r";")
_ASIDE = re.compile(r",? ?\(?but do not (?:otherwise )?reveal\)?,?", re.I)
_FOLLOW_UP = re.compile(r"\b(?:by asking|by saying|with(?: the question)? ?(?=[\"“]))")
_READ = r"(?:read|mention(?:ed)?|said|given|named|stated)"
_TIMING = re.compile(
    rf"\b(?:until\b|(?:before|prior to|(?P<after>after|once))\b"
    rf"(?= [\"“]|.{{0,60}}\b(?:{_READ}|end|giveaway)\b)|if not yet\b|early$)"
)
_NOT_A_MARKER = re.compile(
    rf"\b(?:{_READ}|it|its|they|them|is|are|has|have|been|being|each|either|respectively|the|word"
    r"|name|names|both|those|that|this|of)\b"
)
_SWAP = re.compile(r"\b(?:(?P<plain>in (?:the )?place of|instead of|in lieu of)|for)\b")
_STAND_INS = re.compile(
    r"(?:\w+ )?(?:equivalents|synonyms) (?:for|of|to) (.{1,60}?),? (?:such as|like|including) "
)
_EXAMPLES = re.compile(r"\b(?:such as|like|including|e\.g\.|for example)[ ,]")
_DESCRIPTION = re.compile(
    r"(?:(?:any|all|other|more|less|obvious|reasonable|clear|knowledge|close|just|only|an?|partial"
    r"|specific|general|descriptive|similar|equivalent|either|both|word|the)[ -]){0,4}"
    r"(?:answers?|anything|descriptions?|equivalents?|synonyms?|(?<=word )forms?|types|kinds"
    r"|(?:type|kind)(?= of)|examples?|similar|partial|either|both|underlined|names|etc|variants?"
    r"|mentions?)\b(?: (?:that|which|of|to|about"
    r"|(?:indicat|mention|describ|involv|contain|refer|suggest)\w*)\b)*"
)
_AFTERWARDS = re.compile(r"[ ,;]*(?:it|them)? ?(?:(?:there)?after(?:wards?)?|later)(?: that)?\W*$")
_ALONE = re.compile(r"^(?:just|only|simply) | (?:alone|by itself|on its own)$")


class Clause(NamedTuple):
    verdict: Verdict
    answers: Styled
    until: tuple[str, ...] | None = None
    """The markers that end it; with none named, each answer is its own."""
    after: bool = False
    then_prompt: bool = False
    """Once it no longer counts, it earns a prompt."""
    replaces: Styled | None = None
    """The Y of `X in place of Y`."""
    may_replace: Styled | None = None
    """The whole of `X for Y`, which may as well be one answer that has `for` in it."""


class Segment(NamedTuple):
    text: Styled
    bracket: str
    """The bracket that opened it, if any."""


def segments(line: Styled) -> Iterator[Segment]:
    """The line cut at its outermost brackets. One that is never closed runs to the end."""
    start, depth, opener = 0, 0, ""
    for found in _BRACKET.finditer(line.text):
        at, bracket = found.start(), found[0]
        if bracket in "[(":
            if depth == 0 and not _inside_an_answer(line, at):
                yield Segment(line[start:at], "")
                start, depth, opener = at + 1, 1, bracket
            elif depth:
                depth += 1
        elif depth == 1 or (depth and bracket == "]" and opener == "["):
            yield Segment(line[start:at], opener)
            start, depth, opener = at + 1, 0, ""
        elif depth:
            depth -= 1
    yield Segment(line[start:], opener)


def _inside_an_answer(line: Styled, at: int) -> bool:
    """As in `SU(3)`, `War(s)` or an underlined title."""
    if is_directive(line[at + 1 : at + 40]):
        return False
    attached = at > 0 and line.text[at - 1].isalnum() and line.text[at] == "("
    return attached or all(mark & (UNDERLINE | QUOTED) for mark in line.styles[at : at + 2])


def is_directive(text: Styled) -> bool:
    text = text.strip()
    return bool(_OPENING.match(text.text) or _KEYWORD.match(text.text) or any(text.find(_KEYWORD)))


def split_off_directives(text: Styled) -> tuple[Styled, Styled]:
    """Part an answer from the directives that follow it without brackets."""
    for found in text.find(_KEYWORD):
        before = text.text[: found.start()].rstrip()
        if before and (found[0].islower() or before[-1] in ",;."):
            cut = next((semi.start() for semi in text[: found.start()].find(_SEMICOLON)), None)
            cut = found.start() if cut is None else cut
            return text[:cut], text[cut:]
    for found in text.find(_SEMICOLON):
        return text[: found.start()], text[found.end() :]
    return text, text[:0]


def clauses(directives: Styled) -> list[Clause]:
    found: list[Clause] = []
    for clause in _clauses(directives):
        if clause.verdict is Verdict.PROMPT and found and _AFTERWARDS.match(clause.answers.text):
            found[-1] = found[-1]._replace(then_prompt=True)
        else:
            found.append(clause)
    return found


def _clauses(directives: Styled) -> Iterator[Clause]:
    """A clause that names no verdict keeps the one before it."""
    verdict = Verdict.ACCEPT
    for sentence in _sentences(_without(directives, _ASIDE)):
        start = 0
        if opening := _OPENING.match(sentence.text):
            start = opening.end()
        keywords = list(sentence.find(_KEYWORD))
        for keyword in keywords:
            before = sentence[start : keyword.start()]
            if start or before.marked:
                yield _clause(verdict, before)
            verdict = Verdict(keyword.lastgroup or "accept")
            start = keyword.end()
        yield _clause(verdict, sentence[start:])


def _sentences(text: Styled) -> Iterator[Styled]:
    """Editors put the semicolon inside a closing quotation mark as often as outside."""
    start = 0
    for found in _SEMICOLON.finditer(text.text):
        closes = text.text[found.end() : found.end() + 1] in ("”", '"')
        starts_anew = is_directive(text[found.end() : found.end() + 20])
        if closes or starts_anew or not text.styles[found.start()]:
            yield text[start : found.end() + closes].strip()
            start = found.end() + closes
    yield text[start:].strip()


def _clause(verdict: Verdict, text: Styled) -> Clause:
    for follow_up in text.find(_FOLLOW_UP) if verdict is Verdict.PROMPT else ():
        text = text[: follow_up.start()]
        break
    clause = Clause(verdict, text.strip())
    if timing := next(text.find(_TIMING), None):
        markers = _markers(text[timing.end() :])
        clause = Clause(verdict, text[: timing.start()].strip(), markers, bool(timing["after"]))
    if stand_ins := _STAND_INS.match(clause.answers.text):
        return clause._replace(
            answers=clause.answers[stand_ins.end() :],
            replaces=clause.answers[slice(*stand_ins.span(1))],
            may_replace=clause.answers[stand_ins.end() :],
        )
    if swaps := list(clause.answers.find(_SWAP)):
        swap, whole = next((s for s in swaps if s["plain"]), swaps[-1]), clause.answers
        return clause._replace(
            answers=whole[: swap.start()].strip(),
            replaces=whole[swap.end() :].strip(),
            may_replace=None if swap["plain"] else whole,
        )
    return clause


def _markers(text: Styled) -> tuple[str, ...]:
    if quotations := text.quotations():
        return tuple(quotation.text for quotation in quotations[:_MOST_MARKERS])
    named = _NOT_A_MARKER.sub("", re.split(r",| and | then | but ", text.text)[0]).strip(" .()")
    return (named,) if named else ()


def answer_in(piece: Styled) -> Styled | None:
    """The answer in one item of a clause, less the editor's talk; None if it is all talk."""
    piece = _without(piece, _ALONE).strip()
    described = _DESCRIPTION.match(piece.text)
    if not described or piece[: described.end()].marked:
        return piece
    if examples := next(piece.find(_EXAMPLES), None):
        return piece[examples.end() :].strip()
    rest = piece[described.end() :].strip()
    return rest if rest.marked or rest.has(QUOTED) else None


def _without(text: Styled, pattern: re.Pattern[str]) -> Styled:
    for found in reversed(list(text.find(pattern))):
        text = text[: found.start()] + unstyled(" ") + text[found.end() :]
    return text
