"""A prediction's text: its markup, its words, and what it negates."""

import re
import unicodedata
from typing import NamedTuple

_THOUGHT_END = re.compile(r"</think(?:ing)?>", re.IGNORECASE)
_THOUGHT_START = re.compile(r"<think(?:ing)?>", re.IGNORECASE)
_MARKED = re.compile(
    r"<(?:final_)?answer>((?:[^<]|<(?!/?(?:final_)?answer>))*+)"
    r"|\\boxed\{((?:[^{}]|\{[^{}]*+\})*+)\}",
    re.IGNORECASE,
)
_MARKUP = re.compile(r"</?[a-z_]{2,20}>|</?[biup]>|<\|\w{1,20}\|>|\\text(?:bf)?|[*`{}]|\b__?|__?\b")
_SIGNS = str.maketrans({"’": "'", "‘": "'", "−": "-", "♯": "#", "♭": "b", "。": "."})
_SPELLED_NOTE = re.compile(r"\b(?:([A-Ga-g])[ -](?i:sharp)|([A-G]|[b-g])[ -](?i:flat))\b")

# These scripts put no spaces between words, so each character stands alone.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LETTER = rf"[^\W{_UNSPACED}]"
_TOKEN = re.compile(
    rf"(?:(?<![\w-])[-.])?\d+(?:[.,:/]\d+)*{_LETTER}*"  # -3, 1.5, 3/4, 2nd
    rf"|{_LETTER}+(?:'t\b|[#+]+)?"  # flute, isn't, C#
    r"|\S"
)

_REACH = 200
_CLAUSE_END = re.compile(
    r"[,;!?\n—]|\.(?!\d)|\s-\s|而是|\b(?:(?<!anything )but|because|since|so|therefore|thus)\b",
    re.IGNORECASE,
)
_NOT = r"(?:\b(?:not|cannot|never)\b|n't\b)"
_DOUBT = re.compile(
    rf"{_NOT} (?:\w+ )?(?:think|believe|say|seem|appear|sound|true|likely)"
    r"|(?<!no )(?<!without )(?<!without a )\bdoubt\b|\bunlikely\b|\bno way\b",
    re.IGNORECASE,
)
_DENIAL = re.compile(
    rf"(?:{_NOT}(?! only)|[不没沒]|并非|\bnon-$"
    r"|\b(?:no|without)\b(?! (?:a )?(?:doubt|question))"
    r"|\b(?:neither|nor|except|rules? out|instead of|(?:rather|other) than|anything but)\b)"
    # A new verb starts a new claim: "the one who does not laugh is the host".
    r"(?!.*\b(?:is|are|was|were)\b)",
    re.IGNORECASE,
)
_DENIED_AFTER = re.compile(
    r"""["'”)\]]*(?:\?\s*no\b|\s(?:is|are|was|were|would be|can|could)"""
    r"(?:n?'t|\s?not\b|\s(?:wrong|incorrect|absent|unlikely|ruled out)\b))",
    re.IGNORECASE,
)


class Word(NamedTuple):
    text: str
    start: int
    end: int


def final_answer(prediction: str) -> str:
    """What a prediction gives as its answer, without the thinking or markup around it."""
    text = _THOUGHT_START.split(_THOUGHT_END.split(prediction)[-1])[0]
    marked = [tagged or boxed for tagged, boxed in _MARKED.findall(text)]
    return plain("\n".join(marked).replace("\\boxed", "") if marked else text)


def plain(text: str) -> str:
    """One spelling for quotes, widths, sharps and flats, and no markup."""
    text = _MARKUP.sub("", unicodedata.normalize("NFKC", text).translate(_SIGNS))
    text = _SPELLED_NOTE.sub(lambda note: f"{note[1]}#" if note[1] else f"{note[2]}b", text)
    return re.sub(r"\s+", lambda gap: "\n" if "\n" in gap[0] else " ", text).strip()


def words(text: str) -> list[Word]:
    """Words, numbers and symbols, in order. Punctuation carries no meaning and is left out."""
    return [
        Word(token[0], *token.span())
        for token in _TOKEN.finditer(text)
        if len(token[0]) > 1 or token[0] in "#%" or unicodedata.category(token[0])[0] not in "PC"
    ]


def negated(text: str, start: int, end: int) -> bool:
    """Whether the clause around `text[start:end]` denies it."""
    before = _CLAUSE_END.split(text[max(0, start - _REACH) : start])[-1]
    return bool(_DENIAL.search(before) or _DOUBT.search(before) or _DENIED_AFTER.match(text, end))
