"""How numbers, times and answer lines are shown."""

import re
from datetime import UTC, datetime
from typing import Any

from django import template
from django.conf import settings
from django.utils.html import escape, format_html
from django.utils.safestring import mark_safe

from podium.report.terminal import size_text
from podium.server.kinds import kind_of
from podium.server.kinds.interface import Kind
from podium.server.models import Phase

register = template.Library()

_FORMATS = {
    "score": "{:.4f}",
    "share": "{:.1%}",
    "change": "{:+z.1%}",
    "points": "{:.2f}",
    "bound": "{:.3f}",
}


@register.filter
def figure(value: float | None, format: str = "score") -> str:
    if format == "size":
        return size_text(None if value is None else int(value))
    return "" if value is None else _FORMATS[format].format(float(value))


@register.filter
def moment(value: datetime) -> str:
    """In UTC. The site's script adds the reader's own time beside it."""
    utc = value.astimezone(UTC)
    stamp, text = utc.isoformat(timespec="seconds"), f"{utc:%Y-%m-%d %H:%M:%S} UTC"
    return format_html('<time datetime="{}">{}</time>', stamp, text)


@register.filter
def answer_line(line: str) -> str:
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


@register.filter
def with_code(text: str) -> str:
    return mark_safe(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text)))


@register.filter
def kind(phase: Phase) -> Kind[Any, Any]:
    return kind_of(phase)


@register.simple_tag
def site_title() -> str:
    return str(settings.SITE_TITLE)
