"""A prediction's text without its markup, and its words."""

import json
import re
import unicodedata
from contextlib import suppress
from typing import NamedTuple

# Private-use characters, which are taken out of a prediction before these are put in.
OPEN, CLOSE = "\ue000", "\ue001"
"""They stand around what a box or a tag marks as the answer."""

# A model stuck in a loop writes without end. It gives its answer first or last.
_READ_AT_EACH_END = 5_000

_PRIVATE = re.compile("[\ue000-\ue00f]")
_THOUGHT_END = re.compile(r"</think(?:ing)?>", re.IGNORECASE)
_THOUGHT_START = re.compile(r"<think(?:ing)?>", re.IGNORECASE)
_ANSWER_TAG = re.compile(r"<(/?)(?:(?:final[_ ])?answer|response|conclusion)>", re.IGNORECASE)
# A writer that did not escape its JSON turns `\b` into a backspace, and `\t` and `\f` likewise.
_BOX_OR_BRACE = re.compile(
    r"(?P<box>(?:(?:\\|\b)boxed|\\fbox|\x08oxed) ?\{|<\|begin_of_box\|>)|\{|\}|<\|end_of_box\|>"
)
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\\{2,}", r"\\"),
        (r"(?:\\[dt]?f|\f)rac ?(?:\{([^{}]{1,40})\}|(\d))(?:\{([^{}]{1,40})\}|(\d))", r"\1\2/\3\4"),
        (r"\$\$|\\[()\[\]!]", ""),
        (r"(?<!\\)\$([^$\n]{1,300})(?<!\\)\$(?!\d)", r"\1"),
        (r"\^?\{?\\sharp\b|\\#", "#"),
        (r"\^?\{?\\flat\b", "b"),
        (r"\^\{?\\circ\b", "°"),
        (r"\\times\b", "×"),
        (r"\\(?:text)?color\{\w{1,20}\}|~~[^~\n]{1,100}~~", ""),
        (r"\\[,;: ]|\\q?quad\b|\\n(?![a-z])", " "),
        (r"\\[a-zA-Z]+|\text(?:bf)?(?=\{)|\\", ""),
        (r"</?(?:[biu]|em|strong)>|[*`{}\u200b\ufeff]|\b__?|__?\b", ""),
        (r"</?[A-Za-z_]{1,20}>|<\|\w{1,20}\|>", "\n"),
        (r"\b([A-Ga-g])[ -](?i:sharp)\b", r"\1#"),
        (r"\b([A-G]|[b-g])[ -](?i:flat)\b", r"\1b"),
        (r"(?<=\d)(?=(?i:db|k?hz|bpm|ms|[ck]m|kg)\b)", " "),
        (r"[^\S\n]+", " "),
        (r" ?\n\s*", "\n"),
        (r"(?m)^(?:[-•]|#+) ", ""),
    )
]
_LIST_NUMBER = re.compile(r"^\d{1,2}[.)] ", re.MULTILINE)
_SIGNS = str.maketrans("’‘“”「」『』【】〔〕−♯♭。", '\'\'""""""[][]-#b.')

# These scripts put no spaces between words, so each character stands alone.
UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
LETTER = rf"[^\W_{UNSPACED}]"
_TOKEN = re.compile(
    rf"(?:(?<![\w-])[-.])?\d+(?:[.,:/]\d+)*{LETTER}*"  # -3, 1.5, 3/4, 2nd
    rf"|{LETTER}+(?:'t\b|[#+]+)?"  # flute, isn't, C#
    r"|\S"
)


class Word(NamedTuple):
    key: str
    """Its text, case-folded."""
    start: int
    end: int


def readable(prediction: str) -> str:
    """A prediction in plain text, less its thinking, with each marked answer in OPEN and CLOSE."""
    text = _THOUGHT_START.split(_THOUGHT_END.split(prediction)[-1])[0]
    if len(text) > 2 * _READ_AT_EACH_END:
        text = f"{text[:_READ_AT_EACH_END]}\n{text[-_READ_AT_EACH_END:]}"
    if "\\u" in text:
        with suppress(ValueError, RecursionError):
            text = json.dumps(json.loads(text), ensure_ascii=False)
    text = _mark_boxes(_PRIVATE.sub("", text))
    text = plain(_ANSWER_TAG.sub(lambda tag: CLOSE if tag[1] else OPEN, text))
    # The numbers of a list would be taken for choices that are numbers.
    unnumbered, count = _LIST_NUMBER.subn("", text)
    return unnumbered if count > 1 else text


def plain(text: str) -> str:
    """One spelling for quotes, widths, sharps and flats, and no Markdown, LaTeX or tags."""
    text = unicodedata.normalize("NFKC", text).translate(_SIGNS)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text.strip()


def words(text: str) -> list[Word]:
    """Words, numbers and symbols, in order. Punctuation carries no meaning and is left out."""
    return [
        Word(token[0].casefold(), *token.span())
        for token in _TOKEN.finditer(text)
        if len(token[0]) > 1 or token[0] in "#%" or unicodedata.category(token[0])[0] not in "PC"
    ]


def keys(text: str) -> list[str]:
    return [word.key for word in words(text)]


def _mark_boxes(text: str) -> str:
    closers: list[str] = []

    def mark(found: re.Match[str]) -> str:
        if found["box"] or found[0] == "{":
            closers.append(CLOSE if found["box"] else "}")
            return OPEN if found["box"] else "{"
        return closers.pop() if closers else ""

    return _BOX_OR_BRACE.sub(mark, text)
