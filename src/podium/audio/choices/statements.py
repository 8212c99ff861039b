"""Where a prediction states its answer. Every pattern here reads an outline."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from podium.audio.choices.denials import clause_before, negated, ruled_out
from podium.audio.choices.mentions import ANY, BARE, BECAUSE, LABEL, TEXT, Outline
from podium.audio.choices.text import CLOSE, OPEN

# What is offered as the answer: a letter, a text or both, and any alternatives that follow.
_LETTER = f"[{LABEL}{BARE}]"
_QUOTES = rf"[\"'()\[\]<>{OPEN}{CLOSE}]"
_GAP = rf"(?:{_QUOTES}| ){{0,8}}+"
_ARTICLE = r"(?:(?:an?|the) )?"
_STOP = rf"{_GAP}(?:[.!\n]|$)"
_END = rf"(?:{_QUOTES}{{0,3}}{CLOSE}|{_GAP}(?:[.!\n,;–—]|- |$|{BECAUSE}|or\b)| \()"
_AND = rf"{_GAP}(?:,? ?(?:and|as well as|plus)\b|[,/&+、和与與及]|(?={ANY})){_GAP}{_ARTICLE}"
_VERB = (
    r"(?:(?:is|are|was|were|would|could|can|cannot|does|do|did|has|have|will|might|lacks?|seems?"
    r"|sounds|being)(?:n?'t)?\b|[是不都也则則会會])"
)
# In "C, and a harp would ring", the harp starts a new claim.
_NO_SUBJECT = rf"(?!(?:{_AND}{ANY}){{0,12}}+{_GAP}(?:both |all )?{_VERB})"
_CAPTION = (
    rf"{_GAP}(?:(?:[:=–—即-]|,? ?(?:which is|that is|i\.e\.,?)){_GAP})?"
    rf"{_ARTICLE}{TEXT}{_NO_SUBJECT}"
    rf"|{_GAP}[.,\n]{_GAP}{_ARTICLE}{TEXT}{_NO_SUBJECT}(?={_END}|:| {_LETTER})"
)
_ITEM = rf"(?>{_LETTER}(?:{_CAPTION})?|{TEXT}(?: ?\(?{LABEL}(?!\W{{0,2}}{TEXT}))?)"
_MAYBE = r"(?:(?:maybe|perhaps|possibly|else|also|even|it (?:is|(?:could|might|may) be)) ){0,3}"
_OR = (
    rf"{_GAP}[,.;\n]?{_GAP}(?:(?:and/)?or\b,?|maybe|perhaps|possibly|或者?是?|[还還]是){_GAP}{_MAYBE}"
    rf"{_GAP}{_ARTICLE}"
)
_OFFER = (
    rf"(?P<offer>{_ITEM}(?:{_OR}{_ITEM}|{_AND}(?={ANY}{_NO_SUBJECT}){_ITEM}"
    rf"|[\"')\]]?(?:\. |\.?\n){_ITEM}(?={_STOP})(?!(?<={_LETTER})\. {TEXT})){{0,30}}+)"
)

# What introduces an offer.
_ADVERBS = (
    r"(?:(?:\w+ly|most|therefore|thus|then|here|indeed|still|now|instead|either|both|just|again"
    r"|of course|perhaps|maybe|in fact),? ){0,3}"
)
_IS = (
    r"(?:\b(?:is|are|remains|becomes|(?:would|should|must|will|might|may|could|can only|has to"
    rf"|(?:seems|appears)(?: not)? to) (?:not )?{_ADVERBS}be)\b|'s\b)(?:n't)?"
)
_BEST = (
    r"(?:correct|right|best|final|closest|only|true|actual|selected|chosen|revised|my|our"
    rf"|most \w+|likely|{TEXT})"
)
_THING = r"(?:answer|option|choice|guess|response|selection|pick|match|fit|one|conclusion)"
_ANSWER = (
    rf"(?:(?<![a-z])answers?(?:_\w{{1,20}})?|\b{_BEST} (?:\w+ )?{_THING}|\bthe (?:option|choice)"
    r"|(?:^|(?<=[\n\"']))(?:option|choice|conclusion|prediction|verdict|ans|final|result)"
    r"(?=[\"']?[:=])|\b(?:correction|antwort|r[ée]ponse|respuesta|resposta|risposta))\b"
)
# It may quote the whole question, choices and all: "the answer to 'Who? (A) …' is".
_WHICH = (
    r"(?:[^.!?\n\"']{0,40}[\"'](?s:.{0,600}?)[\"'](?: \w+){0,6}?"
    r"|(?:,| (?:to|of|for|that|which|from|among|based|given|in|out)\b)[^.!\n]{0,160}?"
    r"|(?: \w+){0,3}?),? ?"
)
_CHOOSES = (
    r"\b(?:choose|choosing|pick|select|(?:go|going|stick) (?:with|for)|opt for|settle on"
    r"|lean(?:ing)? towards?|(?:i|i'd|i'll|would|will) (?:say|guess|answer)|make that"
    r"|(?:answer|mind|choice|switch|switching|change) to(?= \S{1,2}(?:[.!\n]|$)))\b"
)
_ANSWER_IN_CHINESE = (
    r"(?:答案|[选選][项項择擇]|[结結][论論]|正[确確]的|回答|答|正解|答え|정답)"
    r"[应應该該当當就可能最终終仍然不并並改]{0,4}(?:[是为為:は은]|[选選][择擇]?)|[选選][择擇]?|改[为為成]"
)
_FILLER = (
    rf"(?:[:=,→–—\n-]|\.\.\.|{_QUOTES}| ){{0,12}}+{_ADVERBS}"
    rf"(?:not {_ARTICLE}{_ITEM}[,;]? (?:but|it is|it's) {_ADVERBS}|{_ITEM},? ?而是|not )?"
    rf"(?:the (?:option|choice|sound of) )?{_GAP}{_ARTICLE}{_GAP}"
)
_STATED = re.compile(
    rf"(?:{_ANSWER}(?:[\"']? ?[:=→–—\n-]| ?(?={_LETTER}{_NO_SUBJECT})|{_WHICH}{_IS})"
    rf"|{_CHOOSES}(?: is)?|{_ANSWER_IN_CHINESE}|{OPEN})"
    rf"{_FILLER}(?!{ANY} [wc]ould){_OFFER}(?! only if)",
    re.IGNORECASE,
)
_CALLED_RIGHT = re.compile(
    rf"(?P<offer>{_ITEM}(?:(?:{_OR}|{_AND}){_ITEM}){{0,30}}+)"
    rf"(?P<verdict>{_GAP}(?:{_ADVERBS}{_IS} (?P<also>also )?{_ADVERBS}"
    rf"(?:(?:correct|right|best)(?={_END}| here)"
    rf"|(?:the|my) (?:answer|{_BEST} (?:\w+ )?{_THING})\b)|(?:as )?(?:the|my) (?:{_BEST} )?answer"
    rf"(?={_END})|(?:fits|matches) best|best (?:fits|matches|describes)|[✓✔✅]"
    rf"|(?:[:–—-] ?)?correct(?={_END})|才?[是为為]?最?(?:正[确確]|符合|合[适適]|答案)))?",
    re.IGNORECASE,
)
# These may introduce a whole sentence in place of an offer, or an answer that is no choice.
_MARKED = re.compile(rf"{OPEN}(?P<said>[^{OPEN}{CLOSE}]*)")
_SENTENCE = re.compile(
    rf"\b(?P<final>final )?answer(?:\"?:| is\b:?)\s?(?P<said>[^.!?\n{OPEN}]{{1,300}}+)",
    re.IGNORECASE,
)
_MENTION = re.compile(f"[{TEXT}{LABEL}]")
_NO_CHOICE = re.compile(
    r"\W*(?:(?:none|neither|unknown|unclear|n/a|no answer)\b|an? \w+(?: \w+)?\W*$)", re.IGNORECASE
)

_CORRECTION = (
    r"(?:\b(?:actually|wait|correction|sorry|i mean[t]?|on (?:a )?(?:second|closer|\W) \w+"
    r"|on reflection|scratch that|no(?=,)|mistake|reconsider\w*|listening again)\b"
    r"|不[对對]|等等|更正|其[实實])"
)
_CORRECTED = re.compile(_CORRECTION, re.IGNORECASE)
_IT_IS = rf"(?:it|this|that|the \w+(?: \w+)?) ?{_ADVERBS}(?:{_IS}|sounds like)"
_CLAUSE = rf"{_FILLER}{_OFFER}{_NO_SUBJECT}(?={_END}| instead| after all)"
_CONCLUDED = re.compile(
    rf"(?:(?:\b(?:so|therefore|thus|hence|in conclusion|overall|i (?:think|believe))\b"
    rf"|{_CORRECTION}|所以|因此|故)[,:]? ?(?:that )?(?:{_IT_IS}|[应應]?[该該]?是)?"
    rf"|\b(?:leaves|leaving|points to)\b|[应應][该該]是|而是|\b(?:is|be):){_CLAUSE}",
    re.IGNORECASE,
)
_CLAIMED = re.compile(
    rf"(?:\bit ?(?:{_IS}|sounds like)|(?={LABEL}\W{{1,2}}{TEXT})"
    rf"|(?<!so )(?<!as )(?:{_IS}|是)(?={_GAP}(?:{LABEL}|{BARE}(?:\W{{0,3}}$|\W{{1,3}}{TEXT})))"
    rf"|\w[,.:!](?= {_LETTER}\.?$)){_CLAUSE}",
    re.IGNORECASE,
)
_OPENING = re.compile(
    rf"{_GAP}{_ADVERBS}{_ARTICLE}{_OFFER}(?:(?={_STOP}|,? {BECAUSE})|(?P<comma>(?={_END})))",
    re.IGNORECASE,
)
_LINE = re.compile(rf"{_GAP}{_ARTICLE}(?P<offer>{_ITEM})(?P<alone>{_GAP}[.!]?$)?", re.IGNORECASE)

_SUPPOSED = re.compile(
    r"\b(?:if|whether|unless|suppose|assuming|(?:might|may|could) (?:think|say|be tempted)"
    r"|some|wrong|incorrect|tempting|another|other|(?:first|second|next|initial|previous)(?= ?$)"
    r"|least|example|format|(?:please|you|to) ?$)\b|如果|假[设設如]|若|是否|[错錯][误誤]",
    re.IGNORECASE,
)
_CONDITION = re.compile(r"\bif\b[^.!?\n]*\b(?:were|had|was)\b[^.!?\n]*$", re.IGNORECASE)
_ALTERNATIVE = re.compile(
    rf"{ANY}{_GAP}[,.]? ?(?:or|或者?) ?{_MAYBE}(?:the |i |my )?$", re.IGNORECASE
)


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
            decides is None or _CORRECTED.search(outline.text, decides.end, found.start)
        ):
            decides = found
    return decides or _empty_mark(outline)


def _last(outline: Outline, statements: Iterator[Statement]) -> Statement | None:
    """The last that is meant. One that denies a choice counts only against that choice."""
    text = outline.text
    denials: dict[frozenset[str], Statement] = {}
    for statement in sorted(statements, key=lambda s: (s.end, -s.start), reverse=True):
        before = text[max(0, statement.lead - 200) : statement.lead]
        if _SUPPOSED.search(clause_before(text, statement.lead)) or _CONDITION.search(before):
            continue
        if alternative := _ALTERNATIVE.search(before):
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
    stated = [_offered(found) for found in _STATED.finditer(text)]
    yield from stated
    called_right = [found for found in _CALLED_RIGHT.finditer(text) if found["verdict"]]
    for found in called_right:
        first = called_right[0] if found["also"] else found
        yield Statement(first.start("offer"), found.end("offer"), first.start())
    yield from (line for line in _closing_line(outline) if outline.mentions[line.start].letter)
    covered = {at for statement in stated for at in range(statement.lead, statement.end)}
    for found in (*_MARKED.finditer(text), *_SENTENCE.finditer(text)):
        if covered.isdisjoint(range(*found.span())) and _is_the_answer(outline, found):
            yield _prose(found)


def _is_the_answer(outline: Outline, found: re.Match[str]) -> bool:
    """Whether a box or the words after "Answer:" give one, be it a choice or not."""
    if found.re is _MARKED:
        return bool(_MENTION.search(found["said"]) or _NO_CHOICE.match(found["said"]))
    if found["final"]:
        return bool(
            _MENTION.search(found["said"]) or not _MENTION.search(outline.text, found.end())
        )
    return bool(_NO_CHOICE.match(found["said"]))


def _concluded(outline: Outline) -> Iterator[Statement]:
    text = outline.text
    yield from (_offered(found) for found in _CONCLUDED.finditer(text))
    yield from _closing_line(outline)
    for found in _SENTENCE.finditer(text):
        named = [at for at, m in outline.within(*found.span("said")).items() if m.kind != BARE]
        if not all(ruled_out(text, at) for at in named):
            yield _prose(found)


def _opening(outline: Outline) -> Iterator[Statement]:
    if (found := _OPENING.match(outline.text)) and not _starts_a_list(outline):
        first = outline.mentions[found.start("offer")]
        is_yes_or_no = {choice.strip(".").lower() for choice in first.choices} <= {"yes", "no"}
        if found["comma"] is None or first.letter or is_yes_or_no:
            yield _offered(found)


def _claimed(outline: Outline) -> Iterator[Statement]:
    """Each "it is C", unless they differ: "It may be a harp. It may be a banjo." picks neither."""
    text = outline.text
    claims = [_offered(found) for found in _CLAIMED.finditer(text)]
    meant = [claim for claim in claims if not negated(text, claim.start, claim.end)]
    if len({outline.mentions[claim.start].choices for claim in meant}) == 1:
        yield from claims


def _empty_mark(outline: Outline) -> Statement | None:
    """A box or tag that holds no choice. Where nothing else is stated, it is the answer."""
    marks = [_prose(found) for found in _MARKED.finditer(outline.text)]
    return marks[-1] if marks else None


def _offered(found: re.Match[str]) -> Statement:
    return Statement(*found.span("offer"), found.start())


def _prose(found: re.Match[str]) -> Statement:
    return Statement(*found.span("said"), found.start(), is_prose=True)


def _closing_line(outline: Outline) -> Iterator[Statement]:
    """A last line that is a choice and no more, unless it only ends a list of choices."""
    *earlier, last = lines = _lines(outline)
    if not (earlier and last and last["alone"] is not None):
        return
    named = [outline.mentions[line.start("offer")].choices for line in lines if line]
    after_whole_list = len(set(named)) > 1 and named[-1] in named[:-1]
    if after_whole_list or not _are_listed(outline, earlier[-1], last):
        yield _offered(last)


def _starts_a_list(outline: Outline) -> bool:
    return any(_are_listed(outline, *pair) for pair in pairwise(_lines(outline)[:2]))


def _lines(outline: Outline) -> list[re.Match[str] | None]:
    """For each line, the choice with which it starts."""
    lines = re.finditer(r"^.*$", outline.text, re.MULTILINE)
    return [_LINE.match(outline.text, *line.span()) for line in lines]


def _are_listed(outline: Outline, upper: re.Match[str] | None, lower: re.Match[str] | None) -> bool:
    if not (upper and lower):
        return False
    first, second = (outline.mentions[line.start("offer")] for line in (upper, lower))
    both_alone = upper["alone"] is not None and lower["alone"] is not None
    return first.choices != second.choices and (both_alone or "" < first.letter < second.letter)
