"""Answer lines as HTML."""

from itertools import groupby
from operator import itemgetter

from django.utils.html import escape
from django.utils.safestring import mark_safe

from podium.quizbowl.answers.markup import BOLD, ITALIC, UNDERLINE, read_markup

_TAGS = {"b": BOLD, "i": ITALIC, "u": UNDERLINE}


def answer_line_html(line: str) -> str:
    """The line as the matcher reads it, with the underlining and bold that say what to say."""
    styled = read_markup(line or "")
    tags = ([tag for tag, flag in _TAGS.items() if style & flag] for style in styled.styles)
    html = []
    for names, letters in groupby(zip(tags, styled.text, strict=True), itemgetter(0)):
        html += [f"<{name}>" for name in names]
        html.append(escape("".join(letter for _, letter in letters)))
        html += [f"</{name}>" for name in reversed(names)]
    return mark_safe("".join(html))
