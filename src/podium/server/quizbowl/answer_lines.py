"""Answer lines as HTML."""

import re

from django.utils.html import escape
from django.utils.safestring import mark_safe


def answer_line_html(line: str) -> str:
    """As text, but for its underlining and bold, which say what a player must say."""
    html, open_tags = [], set[str]()
    for index, piece in enumerate(re.split(r"<(/?(?:b|u|i|em|strong))>", line or "")):
        if index % 2 and piece.startswith("/"):
            open_tags.discard(piece[1:])
        elif index % 2:
            open_tags.add(piece)
        elif piece:
            # Each stretch opens and closes its own tags, since real lines leave theirs unclosed.
            tags = sorted(open_tags)
            html += [*(f"<{t}>" for t in tags), escape(piece), *(f"</{t}>" for t in reversed(tags))]
    return mark_safe("".join(html))
