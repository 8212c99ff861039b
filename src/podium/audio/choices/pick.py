"""Which choice a prediction picks out, if any."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from podium.audio.choices.denials import denied, negated, refuses, ruled_out
from podium.audio.choices.grammar import RECITAL
from podium.audio.choices.mentions import (
    ANY,
    ARTICLES,
    BARE,
    BECAUSE,
    TEXT,
    Mention,
    Outline,
    outline_of,
    wordings,
)
from podium.audio.choices.statements import Statement, last_statement
from podium.audio.choices.text import CLOSE, keys, readable

_CAPTION = re.compile(
    rf"[)\].:,\-–— ]*+(?!{BECAUSE})([^.,;:\n{CLOSE}]*+)(?<!!)(?![,:])", re.IGNORECASE
)
# A few words after a letter are a remark, and not its caption, if they have one of these.
_REMARK = re.compile(
    rf"{ANY}|\?|\b(?:is|are|was|it|i|this|that|not?|in|for|here|then|instead|after|thanks?|you"
    r"|sure|final|correct|right|best|answer|option|fits|matches|seems|sounds|explanation"
    r"|reason(?:ing)?|confidence|\w+ly)\b"
    r"|正[确確]|符合|合[适適理]|无疑|無疑|^[对對最更是的]|[吧哦呢了]$",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Pick:
    """The text of the choice that was picked, or None, and why."""

    choice: str | None
    reason: str


_NO_CHOICE = Pick(None, "names no choice")
_SEVERAL = Pick(None, "names several choices")
_NEGATED = Pick(None, "negates the choice")
_DISAGREES = Pick(None, "has a letter that disagrees with its text")


def pick_choice(prediction: str, choices: Sequence[str]) -> Pick:
    """Read a prediction as a choice's text or letter, then by the last answer that it states, and
    then as words that hold one choice.
    """
    choices = [choice.strip() for choice in choices]
    if prediction.strip() and prediction.strip() in choices:
        return Pick(prediction.strip(), "is the choice's text")
    text = readable(prediction)
    if not any(character.isprintable() and not character.isspace() for character in text):
        return Pick(None, "gives no answer")
    outline = outline_of(text, choices).without(RECITAL)
    if len(outline.mentions) == 1 and not keys(outline.text):
        return _named(outline.mentions.values(), "is the choice's text")
    if statement := last_statement(outline):
        return _stated(outline, statement, choices)
    return _held(outline, choices)


def _stated(outline: Outline, statement: Statement, choices: Sequence[str]) -> Pick:
    if statement.is_prose:
        return _held(outline.part(statement.start, statement.end), choices)
    offered = outline.within(statement.start, statement.end)
    pick = _named(offered.values(), "states the choice")
    if pick.choice is not None and negated(outline.text, statement.start, statement.end):
        return _NEGATED
    return _checked(pick, outline, offered, choices)


def _held(outline: Outline, choices: Sequence[str]) -> Pick:
    """The one choice that the words hold, leaving aside any others that they rule out."""
    text = outline.text
    found = {at: m for at, m in outline.mentions.items() if m.kind != BARE or at == 0}
    if not any(mention.whole for mention in found.values()):
        return _NO_CHOICE
    if len({mention.choices for mention in found.values()}) > 1:
        found = {at: m for at, m in found.items() if not ruled_out(text, at)} or found
    pick = _named(found.values(), "holds the choice")
    if pick.choice is None:
        return pick
    if not any(mention.whole for mention in found.values()):
        return _NO_CHOICE
    if refuses(text, max(found)):
        return Pick(None, "refuses to answer")
    own = (at for at, m in outline.mentions.items() if m.kind != BARE or at in found)
    if any(denied(text, at) for at in own if pick.choice in outline.mentions[at].choices):
        return _NEGATED
    return _checked(pick, outline, found, choices)


def _named(mentions: Collection[Mention], reason: str) -> Pick:
    """The choice that all these mentions name."""
    by_letter = {choice for m in mentions if m.kind != TEXT for choice in m.choices}
    by_text = {choice for m in mentions if m.kind == TEXT for choice in m.choices}
    if len(by_letter) > 1 or len(by_text) > 1:
        return _SEVERAL
    if by_letter and by_text and by_letter != by_text:
        return _DISAGREES
    if not (choice := (by_letter or by_text).pop()):
        return _NO_CHOICE
    letter = next((m.letter for m in mentions if m.letter), None)
    return Pick(choice, f"gives the letter {letter}" if letter else reason)


def _checked(
    pick: Pick, outline: Outline, mentions: dict[int, Mention], choices: Sequence[str]
) -> Pick:
    """The pick, unless its letter has a caption that is no choice, as in "C. A trombone"."""
    if pick.choice is None or any(mention.kind == TEXT for mention in mentions.values()):
        return pick
    found = _CAPTION.match(outline.text, max(mentions) + 1)
    if not found or _REMARK.search(found[1]) or found[1].isascii() != pick.choice.isascii():
        return pick
    caption, own = (
        {key.removesuffix("s") for key in keys(text) if key not in ARTICLES}
        for text in (found[1], wordings(choices)[pick.choice])
    )
    is_explanation = len(caption) > len(own) + 1
    return pick if is_explanation or caption <= own or own <= caption else _DISAGREES
