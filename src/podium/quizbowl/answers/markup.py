"""An answer line's markup, turned into plain text that remembers the style of each character."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import unescape

UNDERLINE, ITALIC, QUOTED = 1, 2, 4
# Two bits, because `**x**` inside `<b>` must not switch the tag off.
_BOLD_TAG, _BOLD_STARS = 8, 16
BOLD = _BOLD_TAG | _BOLD_STARS

_TAGS = {"u": UNDERLINE, "b": _BOLD_TAG, "strong": _BOLD_TAG, "i": ITALIC, "em": ITALIC}
_TOGGLES = {"_": UNDERLINE, "__": UNDERLINE, "**": _BOLD_STARS}
_MARKUP = re.compile(
    r"<(?P<end>/?)(?P<tag>[a-zA-Z]+) ?/?>|<[/ ]?[a-zA-Z][^<>]{0,100}>|\(\*\)|__?|\*\*|[{}]"
)
_PAGE_TITLE = re.compile(r"[A-Z0-9][^ _]*(?:_[^ _]+)+")  # Wikipedia writes `_` for a space.
_MISREAD = re.compile(r"[ÂÃ][\x80-\xbf]|â€.|(?<=\w)Â(?= )")
_QUOTATION = re.compile(r'["“][^"“”]{1,200}["”]')


@dataclass(frozen=True, slots=True)
class Styled:
    text: str
    styles: bytes

    def __getitem__(self, span: slice) -> "Styled":
        return Styled(self.text[span], self.styles[span])

    def __add__(self, other: "Styled") -> "Styled":
        return Styled(self.text + other.text, self.styles + other.styles)

    def strip(self, characters: str = " ,;:") -> "Styled":
        start = len(self.text) - len(self.text.lstrip(characters))
        return self[start : len(self.text.rstrip(characters))]

    def has(self, style: int) -> bool:
        """Whether any letter or digit is in this style."""
        return any(self.styles) and any(
            mark & style and character.isalnum()
            for character, mark in zip(self.text, self.styles, strict=True)
        )

    @property
    def marked(self) -> bool:
        return self.has(UNDERLINE | BOLD)

    def find(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """The matches that are the editor's own words, outside any answer, title or quotation."""
        for found in pattern.finditer(self.text):
            lead = len(found[0]) - len(found[0].lstrip())
            if not self.styles[min(found.start() + lead, found.end() - 1)]:
                yield found

    def split(self, pattern: re.Pattern[str]) -> list["Styled"]:
        pieces, start = [], 0
        for found in self.find(pattern):
            pieces.append(self[start : found.start()].strip())
            start = found.end()
        return [piece for piece in (*pieces, self[start:].strip()) if piece.text]

    def quotations(self) -> list["Styled"]:
        return [self[q.start() + 1 : q.end() - 1] for q in _QUOTATION.finditer(self.text)]


def unstyled(text: str) -> Styled:
    return Styled(text, bytes(len(text)))


def read_markup(line: str) -> Styled:
    """Styles are switched on and off, never nested, so tags in the wrong order do no harm."""
    line = " ".join(_MISREAD.sub(_reread, unescape(line)).split())
    if _PAGE_TITLE.fullmatch(line):
        line = line.replace("_", " ")
    text, styles, style, start = "", bytearray(), 0, 0
    for found in _MARKUP.finditer(line):
        text += line[start : found.start()]
        styles += bytes([style]) * (found.start() - start)
        style, start = _restyle(style, found, line), found.end()
    text += line[start:]
    styles += bytes([style]) * (len(line) - start)

    # A line that is bold from end to end singles nothing out.
    everywhere = BOLD
    for mark in {mark for letter, mark in zip(text, styles, strict=True) if letter.isalnum()}:
        everywhere &= mark
    styles = bytearray(mark & ~everywhere for mark in styles)
    for quotation in _QUOTATION.finditer(text):
        for index in range(*quotation.span()):
            styles[index] |= QUOTED
    return Styled(text, bytes(styles)).strip()


def _reread(found: re.Match[str]) -> str:
    """Mend UTF-8 that a spreadsheet took for Windows-1252."""
    return found[0].encode("cp1252", "ignore").decode("utf-8", "ignore")


def _restyle(style: int, found: re.Match[str], line: str) -> int:
    if found["tag"]:
        flag = _TAGS.get(found["tag"].lower(), 0)
        return style & ~flag if found["end"] else style | flag
    if flag := _TOGGLES.get(found[0], 0):
        closed = style & flag or line.find(found[0][0], found.end()) >= 0
        return style ^ flag if closed else style
    return {"{": style | UNDERLINE, "}": style & ~UNDERLINE}.get(found[0], style)
